//! Compares two outputs line by line. Only CRLF, trailing spaces and trailing
//! blank lines are forgiven.

/// How many bytes of a token or line are shown.
const WIDTH: usize = 48;

/// Where `found` first departs from `expected`, in words.
pub fn difference(expected: &[u8], found: &[u8]) -> Option<String> {
    let (line, expected, found) = first_unequal(lines(expected), lines(found))?;
    let (Some(expected), Some(found)) = (expected, found) else {
        let [expected, found] = [expected, found]
            .map(|line| line.map_or("the end of the output".into(), |l| show(l, 0)));
        return Some(format!("line {line}: expected {expected}, found {found}"));
    };
    let is_space = |byte: &u8| *byte == b' ';
    let (token, wanted, given) = first_unequal(expected.split(is_space), found.split(is_space))?;
    let [wanted, given] = show_both(wanted.unwrap_or_default(), given.unwrap_or_default());
    let [expected, found] = show_both(expected, found);
    Some(format!(
        "line {line}, token {token}: expected {wanted}, found {given}\nexpected {expected}\nfound    {found}"
    ))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trim(line: &[u8]) -> &[u8] {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        &line[..line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
    }
    let all = text.split(|&byte| byte == b'\n').map(trim);
    let blank = all.clone().rev().take_while(|line| line.is_empty()).count();
    all.clone().take(all.count() - blank)
}

/// The first pair that differs, with its number counted from 1.
fn first_unequal<T: PartialEq>(
    mut a: impl Iterator<Item = T>,
    mut b: impl Iterator<Item = T>,
) -> Option<(usize, Option<T>, Option<T>)> {
    let pairs = (1..).map(|number| (number, a.next(), b.next()));
    pairs.take_while(|(_, x, y)| x.is_some() || y.is_some()).find(|(_, x, y)| x != y)
}

/// Both, from a little before they part.
fn show_both(a: &[u8], b: &[u8]) -> [String; 2] {
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    [a, b].map(|text| show(text, shared.saturating_sub(WIDTH / 2)))
}

/// Some of `text` in quotes, with nothing invisible.
fn show(text: &[u8], start: usize) -> String {
    if text.is_empty() {
        return "nothing".into();
    }
    let end = text.len().min(start + WIDTH);
    let pieces = text[start..end]
        .utf8_chunks()
        .map(|piece| format!("{}{}", piece.valid().escape_debug(), piece.invalid().escape_ascii()));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}\"{}\"{}", dots(start > 0), String::from_iter(pieces), dots(end < text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headline(expected: &str, found: &str) -> Option<String> {
        difference(expected.as_bytes(), found.as_bytes())?.lines().next().map(String::from)
    }

    #[test]
    fn forgives_line_ends_and_trailing_blanks() {
        for found in ["1 2\n3", "1 2 \r\n3  \r\n", "1 2\n3\n\n \n"] {
            assert_eq!(headline("1 2\n3\n", found), None);
        }
        assert_eq!(headline("", "\n"), None);
    }

    #[test]
    fn forgives_nothing_else() {
        for (found, message) in [
            ("1 5\n3", r#"line 1, token 2: expected "2", found "5""#),
            ("1  2\n3", r#"line 1, token 2: expected "2", found nothing"#),
            (" 1 2\n3", r#"line 1, token 1: expected "1", found nothing"#),
            ("1 2\t\n3", r#"line 1, token 2: expected "2", found "2\t""#),
            ("1\u{a0}2\n3", r#"line 1, token 1: expected "1", found "1\u{a0}2""#),
            ("1 2\n\n3", r#"line 2, token 1: expected "3", found nothing"#),
            ("1 2", r#"line 2: expected "3", found the end of the output"#),
            ("1 2\n3\n4", r#"line 3: expected the end of the output, found "4""#),
        ] {
            assert_eq!(headline("1 2\n3\n", found).as_deref(), Some(message));
        }
    }

    #[test]
    fn cuts_long_lines_around_the_difference() {
        let with = |middle| format!("{0}{middle}{0}", "7".repeat(10_000));
        let message = difference(with("a").as_bytes(), with("b").as_bytes()).unwrap();
        assert!(message.len() < 300 && message.contains("77a77") && message.contains("77b77"));
    }
}
