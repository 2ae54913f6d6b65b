//! Puts the solution's own code before its modules, so that a reader starts at `main`.
//!
//! `mod a { .. } fn main() { .. }` becomes `fn main() { .. } mod a { .. }`.

use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::tree::{Node, names_in, rules_of};

/// Moves the modules that were files of their own to the end. Macros are in
/// scope only below their definition, so nothing moves past one that it names.
pub fn modules_last(root: &mut Node) {
    let all = items(&root.inner);
    let (mut later_macros, mut moved) = (Vec::new(), Vec::new());
    for item in all.iter().rev() {
        let file = item.body().filter(|body| {
            item.kind == ItemKind::Module && body.place.file != item.rest[0].place.file
        });
        if item.kind != ItemKind::Module || item.leaks_macros() {
            later_macros.extend(names_in(item.nodes, rules_of));
        } else if file.is_some_and(|body| !body.holds(&later_macros)) {
            moved.push(item.range.clone());
        }
    }
    let mut modules = Vec::new();
    for range in moved {
        let mut module = root.inner[range.clone()].to_vec();
        let comments =
            module[0].space.split_once('\n').map_or(&*module[0].space, |(_, below)| below);
        module[0].space = format!("\n\n{}", comments.trim_start());
        root.remove(range);
        modules.splice(..0, module);
    }
    if let Some(first) = modules.first_mut() {
        first.space.insert_str(0, std::mem::replace(&mut root.tail, "\n".into()).trim_end());
    }
    root.inner.extend(modules);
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
