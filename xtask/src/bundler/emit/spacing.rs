//! The layout of a bundle that is not minified. Only blanks change: `    x` becomes `\tx`.

use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::lexer::{self, Kind};
use crate::bundler::syntax::tree::Node;

/// Sets the modules apart, and indents with tabs.
pub fn tidy(program: &mut Node) {
    space_modules(program);
    program.visit_mut(&mut indent_with_tabs);
}

/// Sets a blank line after each inline module.
fn space_modules(module: &mut Node) {
    let bodies: Vec<usize> = items(&module.inner).iter().filter_map(Item::module_body).collect();
    for body in bodies {
        space_modules(&mut module.inner[body]);
        if let Some(next) = module.inner.get_mut(body + 1).filter(|next| next.space == "\n") {
            next.space.push('\n');
        }
    }
}

/// Indents the blanks around `node` with tabs, since judges count bytes.
fn indent_with_tabs(node: &mut Node) {
    for space in [&mut node.space, &mut node.tail] {
        let pieces = lexer::tokens(space).map(|(kind, text)| match text.rsplit_once('\n') {
            Some((above, indent)) if kind == Kind::Blank => {
                format!("{above}\n{}", indent.replace("    ", "\t"))
            }
            _ => text.to_string(),
        });
        *space = pieces.collect();
    }
}
