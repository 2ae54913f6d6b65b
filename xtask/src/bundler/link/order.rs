//! Puts the solution's own code before its modules, so that a reader starts at `main`.
//!
//! `mod a { .. } fn main() { .. }` becomes `fn main() { .. } mod a { .. }`.

use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::shapes::{names_in, rules_of};
use crate::bundler::syntax::tree::Node;
use std::ops::Range;

/// Moves the modules that were files of their own to the end of `root`.
pub fn modules_last(root: &mut Node) {
    let mut modules = Vec::new();
    for range in movable_modules(root) {
        let mut module = root.inner[range.clone()].to_vec();
        // The first line of its blanks ends the line above, and the rest holds its own comments.
        let space = &module[0].space;
        let comments = space.split_once('\n').map_or(space.as_str(), |(_, below)| below);
        module[0].space = format!("\n\n{}", comments.trim_start());
        root.remove(range);
        modules.splice(..0, module);
    }
    if let Some(first) = modules.first_mut() {
        let last_comments = std::mem::replace(&mut root.tail, "\n".into());
        first.space.insert_str(0, last_comments.trim_end());
    }
    root.inner.extend(modules);
}

/// Where those modules stand, from last to first. A macro is in scope only below its definition,
/// so a module that names one which is defined further down cannot move.
fn movable_modules(root: &Node) -> Vec<Range<usize>> {
    let mut later_macros = Vec::new();
    let mut movable = Vec::new();
    for item in items(&root.inner).into_iter().rev() {
        if item.kind != ItemKind::Module || item.leaks_macros() {
            later_macros.extend(names_in(item.nodes, rules_of));
        } else if let Some(body) = item.body() {
            let was_file = body.place.file != item.rest[0].place.file;
            if was_file && !body.holds(&later_macros) {
                movable.push(item.range);
            }
        }
    }
    movable
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::print::plain;
    use crate::bundler::syntax::tree::sample;
    use std::path::Path;

    #[test]
    fn moves_only_what_no_macro_pins() {
        let mut root = sample(
            "mod a {}\nmod b { m!(); }\n#[macro_use] mod c {}\nmacro_rules! m {}\nfn main() {}\n",
        );
        root.visit_mut(&mut |node| {
            if node.is("{") {
                node.place.file = Path::new("other.rs").into();
            }
        });
        modules_last(&mut root);
        assert_eq!(
            plain(&root.inner),
            "mod b { m!(); }\n#[macro_use] mod c {}\nmacro_rules! m {}\nfn main() {}\n\nmod a {}"
        );
    }
}
