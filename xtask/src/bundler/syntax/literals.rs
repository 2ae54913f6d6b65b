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
        let (letter, after) = escape.split_at_checked(1)?;
        let coded =
            |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        let c;
        (c, rest) = match letter {
            "\n" => (None, after.trim_ascii_start()),
            "n" => (Some('\n'), after),
            "r" => (Some('\r'), after),
            "t" => (Some('\t'), after),
            "0" => (Some('\0'), after),
            "x" => after.split_at_checked(2).map(|(digits, rest)| (coded(digits), rest))?,
            "u" => after
                .strip_prefix('{')?
                .split_once('}')
                .map(|(digits, rest)| (coded(digits), rest))?,
            _ => (letter.chars().next(), after),
        };
        value.extend(c);
    }
    Some(value + rest)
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
        let values = Vec::from_iter(file.inner.iter().map(value));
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
