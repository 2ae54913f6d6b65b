//! Recognises the usual mistakes in printing, from a wrong output and its answer.

/// The cure, if the first wrong line of `output` shows such a mistake.
pub fn for_printing(answer: &[u8], output: &[u8]) -> Option<&'static str> {
    let mut answer_lines = str::from_utf8(answer).ok()?.lines().map(str::trim_end);
    let output_lines = str::from_utf8(output).ok()?.lines().map(str::trim_end);
    let (found, expected) =
        output_lines.zip(&mut answer_lines).find(|(found, expected)| found != expected)?;
    if expected.is_empty() {
        return None;
    }

    let tokens: Vec<&str> = found.split(' ').collect();
    let as_bytes: Option<Vec<u8>> = tokens.iter().map(|token| token.parse().ok()).collect();
    let are_characters = tokens.iter().all(|token| token.chars().count() == 1);
    if tokens.len() > 1 && as_bytes.is_some_and(|bytes| bytes.starts_with(expected.as_bytes())) {
        Some("bytes print as numbers; write `output.println(Text(&row))` for each row")
    } else if are_characters
        && expected.chars().count() > 1
        && tokens.concat().starts_with(expected)
    {
        Some(
            "a `Vec<char>` prints with spaces; \
             write `output.println(row.iter().collect::<String>())`",
        )
    } else if found.starts_with(&format!("{expected} {}", answer_lines.next()?)) {
        Some("`println` puts everything on one line; write `output.lines(&rows)` for one on each")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_gets_its_own_cure() {
        for (answer, output, cure) in [
            ("YES\naa#b\n", "YES\n97 97 35 98\n", "Text(&row)"),
            ("a#\n#b\n", "97 35 35 98\n", "Text(&row)"),
            ("ab\n", "a b\n", "collect::<String>()"),
            ("1 2\n3 4\n", "1 2 3 4\n", "output.lines("),
            ("1\n2\n", "1 2\n", "output.lines("),
        ] {
            assert!(
                for_printing(answer.as_bytes(), output.as_bytes()).unwrap().contains(cure),
                "{output}"
            );
        }
    }

    #[test]
    fn a_plain_wrong_answer_gets_none() {
        for (answer, output) in [("1\n", "49\n"), ("1 2\n3 4\n", "1 2 5\n"), ("ab\n", "b a\n")] {
            assert_eq!(for_printing(answer.as_bytes(), output.as_bytes()), None);
        }
    }
}
