//! Tries every schedule.

use std::cmp::Reverse;

/// A cage as the tie-break sees it: a smaller `Pick` is preferred.
type Pick = (Reverse<usize>, usize);

pub fn answer(input: &str) -> String {
    let mut lines = input.lines();
    let prisoners = lines.next().unwrap().parse().unwrap();
    let names: Vec<&str> = lines.by_ref().take(prisoners).collect();
    let deadlines: Vec<u64> = lines.map(|line| line.parse().unwrap()).collect();

    let is_princess = |name: &str| name.split(' ').filter(|&w| w == "Princess").count() == 1;
    let runs = names.split(|name| !is_princess(name)).map(<[_]>::len);
    let sizes: Vec<usize> = runs.filter(|&size| size > 0).collect();
    assert_eq!(sizes.len(), deadlines.len());

    let best = best_ending(&sizes, &deadlines, Vec::new());
    best.iter().map(|(_, cage)| (cage + 1).to_string() + "\n").collect()
}

/// The best of all schedules that begin with `start`.
fn best_ending(sizes: &[usize], deadlines: &[u64], start: Vec<Pick>) -> Vec<Pick> {
    let minute = start.len() as u64 + 1;
    let mut schedules = vec![start.clone()];
    for cage in 0..sizes.len() {
        let pick = (Reverse(sizes[cage]), cage);
        if minute <= deadlines[cage] && !start.contains(&pick) {
            schedules.push(best_ending(sizes, deadlines, [&start[..], &[pick]].concat()));
        }
    }
    let wooed = |schedule: &[Pick]| schedule.iter().map(|(size, _)| size.0).sum::<usize>();
    let best = schedules.into_iter().min_by_key(|s| (Reverse(wooed(s)), s.clone()));
    best.unwrap()
}
