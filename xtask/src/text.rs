//! Filling in templates.

/// `template` with each placeholder replaced by its value. It takes one pass, so a value that
/// holds a placeholder stays as it is.
pub fn fill_in(mut template: &str, values: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let mut text = String::new();
    while let Some(next) = template.chars().next() {
        let (value, rest) = values
            .iter()
            .find_map(|(key, value)| Some((value.as_ref(), template.strip_prefix(key.as_ref())?)))
            .unwrap_or(template.split_at(next.len_utf8()));
        text += value;
        template = rest;
    }
    text
}
