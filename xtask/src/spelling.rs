//! Suggestions for what was mistyped.

use crate::error::Error;

/// The error for a word on the command line that is none of the `known` ones.
pub fn unknown<'a>(what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.collect();
    let hint = hint(typed, known.iter().copied());
    Error::Usage(format!("no {what} `{typed}`{hint}\nthe {what}s are: {}", known.join(", ")))
}

/// The words "; did you mean `word`?", if one of the `known` words is near to the `typed` one.
pub fn hint<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = bare(typed);
    let near = known.filter(|word| is_near(&typed, word));
    let nearest = near.min_by_key(|word| edit_distance(&typed, &bare(word)));
    nearest.map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

/// `word` without what people most often get wrong: its case, its dashes, and `_` for `-`.
fn bare(word: &str) -> String {
    word.trim_start_matches('-').replace('_', "-").to_lowercase()
}

/// Whether `typed` is a few edits from `word`, or one of them starts with the other.
fn is_near(typed: &str, word: &str) -> bool {
    // Something of the word must be left, or every letter would be near to every other.
    let max_edits = 2.max(word.len() / 3).min(word.len().saturating_sub(1));
    let word = bare(word);
    edit_distance(typed, &word) <= max_edits || word.starts_with(typed) || typed.starts_with(&word)
}

/// The fewest insertions, deletions and replacements of a byte that turn `a` into `b`.
fn edit_distance(a: &str, b: &str) -> usize {
    // The distances from the part of `a` so far to each prefix of `b`.
    let mut row: Vec<usize> = (0..=b.len()).collect();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_near_only_to_itself() {
        assert_eq!(hint("B", ["a", "b"].into_iter()), "; did you mean `b`?");
        assert_eq!(hint("c", ["a", "b"].into_iter()), "");
    }
}
