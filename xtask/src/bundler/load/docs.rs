//! Removes documentation: `/// Adds. fn add()` becomes `fn add()`.

use crate::bundler::syntax::attributes::Attribute;
use crate::bundler::syntax::shapes::{arguments_of, rules_of, templates};
use crate::bundler::syntax::tree::Node;

/// Which docs are removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    All,
    /// Those that come from another file, as in `#[doc = include_str!("a.md")]`.
    Included,
}

/// Removes these `docs` from `group`. A macro's arguments and patterns keep theirs, since it may be
/// matching on them.
pub fn strip(group: &mut Node, docs: Docs) {
    let mut at = 0;
    while at < group.inner.len() {
        // A whole run goes at once, since each removal shifts all that follows.
        let end = end_of_run(&group.inner, at, docs);
        if end > at {
            group.replace(at..end, Vec::new());
            continue;
        }
        if rules_of(&group.inner, at).is_some() {
            for template in templates(&mut group.inner[at]) {
                strip(template, docs);
            }
        } else if arguments_of(&group.inner, at).is_none() {
            strip(&mut group.inner[at], docs);
        }
        at += 1;
    }
}

/// Where the run of needless docs ends that starts at `start`. A comment ends it, and so stays.
fn end_of_run(nodes: &[Node], start: usize, docs: Docs) -> usize {
    let mut end = start;
    while let Some(attribute) = Attribute::at(nodes, end) {
        let follows_comment = end > start && !nodes[end].space.trim().is_empty();
        if follows_comment || !is_needless(&attribute, docs) {
            break;
        }
        end = attribute.range.end;
    }
    end
}

/// Whether `attribute` is one of the `docs` to remove.
fn is_needless(attribute: &Attribute, docs: Docs) -> bool {
    let holds = |word| attribute.meta.iter().any(|node| node.holds(&[word]));
    // A repetition such as `$(#[doc = $line])*` needs its variable.
    attribute.is_only(&["doc"]) && (docs == Docs::All || holds("include_str")) && !holds("$")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::{print::plain, tree::sample};

    #[test]
    fn keeps_comments_and_what_macros_can_see() {
        let mut file =
            sample("//! a\nuse b;\n\n/// c\n// d\n#[doc = \"e\"]\nfn f() { m!(/** g */); }");
        strip(&mut file, Docs::All);
        assert_eq!(plain(&file.inner), "use b;\n\n// d\nfn f() { m!(/** g */); }");
    }
}
