//! Searches all strings for one that fits every hint.

pub fn answer(input: &str) -> String {
    let acronym = find_acronym(input).expect("no acronym fits the hints");
    let positions = (1..=acronym.len()).filter(|&i| acronym[i - 1] == b'B');
    positions.map(|i| i.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn find_acronym(input: &str) -> Option<Vec<u8>> {
    let parse = |line: &str| line.split(' ').map(|n| n.parse().unwrap()).collect();
    let rows: Vec<Vec<usize>> = input.lines().skip(1).map(parse).collect();
    complete(&rows, Vec::new())
}

fn complete(rows: &[Vec<usize>], start: Vec<u8>) -> Option<Vec<u8>> {
    let counts = |text: &[u8]| b"BOI".map(|letter| text.iter().filter(|&&c| c == letter).count());
    let most = |text: &[u8]| counts(text).into_iter().max().unwrap();
    if (0..start.len()).any(|i| most(&start[i..]) != rows[i][start.len() - 1 - i]) {
        return None;
    }
    if start.len() == rows.len() {
        let [b, o, i] = counts(&start);
        return (b > o && b > i).then_some(start);
    }
    b"BOI".iter().find_map(|&letter| complete(rows, [&start[..], &[letter]].concat()))
}
