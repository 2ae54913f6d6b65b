//! Adds a member to a workspace's manifest, and changes nothing else in it.

use crate::toml::Document;

/// `manifest` with `name` among its members, if their list can be found.
pub fn add(manifest: &str, name: &str) -> Option<String> {
    let list = Document::parse(manifest).span_of(&["workspace", "members"])?;
    let rest = manifest[list.start..].strip_prefix('[')?;
    let open = list.start + 1;
    let entry = format!("\"{name}\"");
    // In a list with one member a line, it goes before the first later name.
    let mut at = open;
    let mut indent = "    ";
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next()?;
    if !first.split('#').next()?.trim().is_empty() {
        return Some(format!("{}{entry}, {rest}", &manifest[..open]));
    }
    at += first.len();
    for line in lines {
        let member = line.trim();
        if member.starts_with('"') {
            indent = &line[..line.len() - line.trim_start().len()];
        }
        if !member.starts_with('"') || !member.ends_with("\",") || *member > *entry {
            break;
        }
        at += line.len();
    }
    let line_end = if first.ends_with("\r\n") { "\r\n" } else { "\n" };
    Some(format!("{}{indent}{entry},{line_end}{}", &manifest[..at], &manifest[at..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_layout_of_the_list() {
        for (before, after) in [
            ("[\n  \"a\",\n  \"z\",\n]", "[\n  \"a\",\n  \"m\",\n  \"z\",\n]"),
            ("[ # c\r\n\t\"a\"\r\n]", "[ # c\r\n\t\"m\",\r\n\t\"a\"\r\n]"),
            ("[\"a\"] # c", "[\"m\", \"a\"] # c"),
        ] {
            let manifest = |list| {
                format!("[workspace]\ndefault-members = []\n# members = []\nmembers = {list}\n")
            };
            assert_eq!(add(&manifest(before), "m"), Some(manifest(after)));
        }
        assert_eq!(add("[package.metadata]\nmembers = []\n", "m"), None);
    }
}
