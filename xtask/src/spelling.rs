//! Suggestions for what was mistyped.

use crate::error::Error;

/// The error for a word on the command line that is none of the `known` ones.
pub fn unknown<'a>(what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known = Vec::from_iter(known);
    let hint = hint(typed, known.iter().copied());
    Error::Usage(format!("no {what} `{typed}`{hint}\nthe {what}s are: {}", known.join(", ")))
}

/// "; did you mean `word`?", if one of the `known` words is near.
pub fn hint<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let bare = |word: &str| word.trim_start_matches('-').replace('_', "-").to_lowercase();
    let distance = |word: &&str| edit_distance(&bare(typed), &bare(word));
    let is_near = |word: &&str| {
        let (word_is_longer, typed_is_longer) =
            (bare(word).starts_with(&bare(typed)), bare(typed).starts_with(&bare(word)));
        distance(word) <= 2.max(word.len() / 3) || word_is_longer || typed_is_longer
    };
    let nearest = known.filter(is_near).min_by_key(distance);
    nearest.map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row = Vec::from_iter(0..=b.len());
    for x in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
