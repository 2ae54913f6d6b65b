//! Removes documentation: `/// Adds. fn add()` becomes `fn add()`.

use crate::bundler::syntax::attributes::Attribute;
use crate::bundler::syntax::tree::{Node, arguments_of, rules_of, templates};

/// Removes docs that are included from a file, and if `all`, the others too.
///
/// A macro's arguments and patterns keep theirs: it may be matching on them.
pub fn strip(group: &mut Node, all: bool) {
    let mut at = 0;
    while at < group.inner.len() {
        // A whole run goes at once, since each removal shifts all that follows. A comment ends the run.
        let mut end = at;
        while let Some(attribute) =
            Attribute::at(&group.inner, end).filter(|doc| is_needless(doc, all))
            && (end == at || group.inner[end].space.trim().is_empty())
        {
            end = attribute.range.end;
        }
        if end > at {
            group.replace(at..end, Vec::new());
            continue;
        }
        let nodes = &group.inner;
        if rules_of(nodes, at).is_some() {
            templates(&mut group.inner[at]).for_each(|template| strip(template, all));
        } else if arguments_of(nodes, at).is_none() {
            strip(&mut group.inner[at], all);
        }
        at += 1;
    }
}

fn is_needless(attribute: &Attribute, all: bool) -> bool {
    let holds = |word| attribute.meta.iter().any(|node| node.holds(&[word]));
    // A repetition such as `$(#[doc = $line])*` needs its variable.
    attribute.is_only(&["doc"]) && (all || holds("include_str")) && !holds("$")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::{print::plain, tree::sample};

    #[test]
    fn keeps_comments_and_what_macros_can_see() {
        let mut file =
            sample("//! a\nuse b;\n\n/// c\n// d\n#[doc = \"e\"]\nfn f() { m!(/** g */); }");
        strip(&mut file, true);
        assert_eq!(plain(&file.inner), "use b;\n\n// d\nfn f() { m!(/** g */); }");
    }
}
