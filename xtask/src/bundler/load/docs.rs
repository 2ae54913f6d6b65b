//! Removes documentation: `/// Adds. fn add()` becomes `fn add()`. In the user's own libraries, the
//! lines that give credit stay.

use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::credits;
use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::shapes::{arguments_of, rules_of, templates};
use crate::bundler::syntax::tree::Node;

/// Which docs are removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    All,
    /// All but the lines that give credit, such as `/// Author: ...`.
    AllButCredits,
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
            let kept = if docs == Docs::AllButCredits {
                credits_of(&group.inner[at..end])
            } else {
                Vec::new()
            };
            let count = kept.len();
            group.replace(at..end, kept);
            at += count;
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

/// Turns the credits in the comments that open `module` and each module inside it into its docs. As
/// comments they would go with its first item, which may be unused.
pub fn pin_opening_credits(module: &mut Node) {
    let bodies: Vec<usize> = items(&module.inner).iter().filter_map(Item::module_body).collect();
    for body in bodies {
        pin_opening_credits(&mut module.inner[body]);
    }

    let mut docs = Vec::new();
    let last = attributes::after_inner(&module.inner);
    for node in module.inner.iter_mut().take(last + 1) {
        let found = credits::in_space(&node.space);
        docs.extend(as_docs("//!", &found, node));
        let is_other = |line: &&str| {
            !found.iter().any(|credit| line.trim_start().starts_with("//") && line.contains(credit))
        };
        node.space = node.space.split_inclusive('\n').filter(is_other).collect();
    }
    module.inner.splice(0..0, docs);
}

/// A doc for each line of a `run` of docs that gives credit.
fn credits_of(run: &[Node]) -> Vec<Node> {
    let mut kept = Vec::new();
    for (marker, is_inner) in [("//!", true), ("///", false)] {
        let docs = run
            .iter()
            .filter(|node| node.kind == Kind::Doc && node.text[2..].starts_with('!') == is_inner);
        kept.extend(as_docs(marker, &credits::among(docs.map(|doc| doc.text.as_str())), &run[0]));
    }
    kept
}

/// The `lines` as docs with this `marker`, indented like the node that they are `beside`.
fn as_docs(marker: &str, lines: &[&str], beside: &Node) -> Vec<Node> {
    let last_line = beside.space.rsplit('\n').next().unwrap_or_default();
    let space = format!("\n{}", &last_line[..last_line.len() - last_line.trim_start().len()]);
    let doc =
        |line| Node::new(Kind::Doc, &format!("{marker} {line}"), &beside.place).spaced(&space);
    lines.iter().map(doc).collect()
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
    // Such an attribute only words an error, and an older rustc refuses it.
    let is_about_errors = docs != Docs::Included && attribute.is_only(&["diagnostic"]);
    let is_doc = attribute.is_only(&["doc"]) && (docs != Docs::Included || holds("include_str"));
    // A repetition such as `$(#[doc = $line])*` needs its variable.
    (is_doc || is_about_errors) && !holds("$")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::{print::plain, tree::sample};

    #[test]
    fn keeps_comments_and_what_macros_can_see() {
        let mut file = sample(
            "//! a\nuse b;\n\n/// c\n// d\n#[doc = \"e\"]\n#[diagnostic::do_not_recommend]\nfn f() { m!(/** g */); }",
        );
        strip(&mut file, Docs::All);
        assert_eq!(plain(&file.inner), "use b;\n\n// d\nfn f() { m!(/** g */); }");
    }
}
