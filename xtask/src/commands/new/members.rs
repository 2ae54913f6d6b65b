//! Adds a member to a workspace's manifest, and changes nothing else in it.

use crate::toml::Document;

/// `manifest` with `name` among its members, if their list can be found.
pub fn add(manifest: &str, name: &str) -> Option<String> {
    let list = Document::parse(manifest).span_of(&["workspace", "members"])?;
    let rest = manifest[list.start..].strip_prefix('[')?;
    let before = &manifest[..=list.start];
    let entry = format!("\"{name}\"");

    let mut lines = rest.split_inclusive('\n');
    let first_line = lines.next()?;
    let has_one_on_each_line = first_line.split('#').next()?.trim().is_empty();
    if !has_one_on_each_line {
        return Some(format!("{before}{entry}, {rest}"));
    }

    // It gets a line like the others, before the first later name.
    let mut at = first_line.len();
    let mut indent = "    ";
    for line in lines {
        let member = line.trim();
        if member.starts_with('"') {
            indent = &line[..line.len() - line.trim_start().len()];
        }
        let comes_earlier = member.starts_with('"') && member.ends_with("\",") && *member <= *entry;
        if !comes_earlier {
            break;
        }
        at += line.len();
    }
    let line_end = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let (earlier, later) = rest.split_at(at);
    Some(format!("{before}{earlier}{indent}{entry},{line_end}{later}"))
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
