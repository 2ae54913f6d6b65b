//! Finds keys in the few TOML files that cargo does not read for us. It knows tables
//! and dotted keys, and looks at only the first line of a value.

/// Each key with its table, such as `build.rustc`, and all the text after its `=`.
pub fn entries(mut text: &str) -> Vec<(String, &str)> {
    let (mut entries, mut table) = (Vec::new(), String::new());
    let bare = |key: &str| key.replace([' ', '\t', '"', '\'', '[', ']', '\u{feff}'], "");
    while !text.is_empty() {
        let (line, below) = text.split_once('\n').unwrap_or((text, ""));
        let code = line.split('#').next().unwrap_or_default();
        match code.split_once('=') {
            Some((key, _)) => entries.push((table.clone() + &bare(key), &text[key.len() + 1..])),
            None if code.contains('[') => table = bare(code) + ".",
            None => {}
        }
        text = below;
    }
    entries
}

/// The text after the `=` of `key`.
pub fn after<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    entries(text).into_iter().find(|(own, _)| own == key).map(|(_, rest)| rest)
}

/// A number as it is written, or a string without its quotes.
pub fn value(text: &str, key: &str) -> Option<String> {
    let rest = after(text, key)?.trim_start();
    Some(match rest.chars().next()? {
        '"' => rest.split('"').nth(1)?.replace("\\\\", "\\"),
        '\'' => rest.split('\'').nth(1)?.into(),
        _ => rest.split(['#', '\n']).next()?.trim().into(),
    })
}
