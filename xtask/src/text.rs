//! Fills in the placeholders of a template, such as the `{file}` in a `submit` command.

/// `template` with each placeholder replaced by its value. It takes one pass, so a value that
/// holds a placeholder stays as it is.
pub fn fill_in(mut template: &str, values: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let mut text = String::new();
    while let Some(next) = template.chars().next() {
        let placeholder = values.iter().find(|(key, _)| template.starts_with(key.as_ref()));
        if let Some((key, value)) = placeholder {
            text += value.as_ref();
            template = &template[key.as_ref().len()..];
        } else {
            text.push(next);
            template = &template[next.len_utf8()..];
        }
    }
    text
}
