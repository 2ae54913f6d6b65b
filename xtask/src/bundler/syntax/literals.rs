//! String literals, read and written.

use super::tree::Node;

/// The value of a string literal, plain or raw.
pub fn value(node: &Node) -> Option<String> {
    if let Some(raw) = node.text.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.to_string());
    }
    let mut rest = node.text.strip_prefix('"')?.strip_suffix('"')?;
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        value += plain;
        let (character, after) = read_escape(escape)?;
        value.extend(character);
        rest = after;
    }
    Some(value + rest)
}

/// Reads the escape that `text` has after a backslash. Gives its character, and the text after it.
/// A backslash at the end of a line stands for no character.
fn read_escape(text: &str) -> Option<(Option<char>, &str)> {
    let (letter, after) = text.split_at_checked(1)?;
    let (digits, after) = match letter {
        "\n" => return Some((None, after.trim_ascii_start())),
        "n" => return Some((Some('\n'), after)),
        "r" => return Some((Some('\r'), after)),
        "t" => return Some((Some('\t'), after)),
        "0" => return Some((Some('\0'), after)),
        "x" => after.split_at_checked(2)?,
        "u" => after.strip_prefix('{')?.split_once('}')?,
        _ => return Some((letter.chars().next(), after)),
    };
    let code = u32::from_str_radix(&digits.replace('_', ""), 16).ok();
    Some((code.and_then(char::from_u32), after))
}

/// An ASCII literal for `text`.
pub fn string(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

/// An ASCII literal for `bytes`.
pub fn bytes(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

#[cfg(test)]
mod tests {
    use super::super::tree::sample;
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_raw_and_continued_strings() {
        let file = sample("r#\"a\\\"b\"# \"\\x41\\\n   b\\u{6_e}\" b\"c\"");
        let values: Vec<_> = file.inner.iter().map(value).collect();
        assert_eq!(values, [Some("a\\\"b".into()), Some("Abn".into()), None]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn reads_what_it_writes(text in "(?s).*") {
            prop_assert_eq!(value(&sample(&string(&text)).inner[0]), Some(text));
        }
    }
}
