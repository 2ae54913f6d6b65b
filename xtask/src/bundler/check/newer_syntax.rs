//! Finds the syntax that contestants write and that an older Rust may lack. Clippy does not see it.

use crate::bundler::syntax::shapes::{follows, precedes};
use crate::bundler::syntax::tree::Node;
use crate::project::RustVersion;

/// A kind of syntax, and the version that brought it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Syntax {
    pub name: &'static str,
    pub since: RustVersion,
}

const LET_ELSE: Syntax = Syntax { name: "`let ... else`", since: RustVersion::minor(65) };
const LET_CHAIN: Syntax =
    Syntax { name: "a `let` joined with `&&`", since: RustVersion::minor(88) };
const LET_GUARD: Syntax = Syntax { name: "an `if let` guard", since: RustVersion::minor(95) };

/// Each `let` inside `group` that starts such syntax.
pub fn find(group: &Node) -> Vec<(&Node, Syntax)> {
    let nodes = &group.inner;
    let mut found = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        if node.is("let") {
            found.extend(syntax_of_let(nodes, at).map(|syntax| (node, syntax)));
        }
        // What a macro's rule matches need not be Rust.
        let is_matcher = precedes(nodes, at, &["=>"]) && node.holds(&["$"]);
        if !is_matcher {
            found.extend(find(node));
        }
    }
    found
}

fn syntax_of_let(nodes: &[Node], at: usize) -> Option<Syntax> {
    let statement = nodes[at..].split(|node| node.is(";")).next()?;
    let equals = statement.iter().position(|node| node.is("="))?;
    let value = &statement[equals + 1..];
    if !follows(nodes, at, &["if", "while", "&&"]) {
        // The `else` of an `if` follows a block, and that of a `let` may not.
        let has_else = value.windows(2).any(|pair| !pair[0].is("{") && pair[1].is("else"));
        return has_else.then_some(LET_ELSE);
    }

    let end = value.iter().position(|node| node.is_any(&["{", "=>"]));
    if end.is_some_and(|end| value[end].is("=>")) {
        return Some(LET_GUARD);
    }
    // A value may start with `&&`, which is then two references.
    let mut condition = value[..end.unwrap_or(value.len())].iter().skip(1);
    (follows(nodes, at, &["&&"]) || condition.any(|node| node.is("&&"))).then_some(LET_CHAIN)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    #[test]
    fn newer_forms_of_let_are_told_from_older_ones() {
        for (code, expected) in [
            ("let Some(x) = a.pop() else { return };", Some(LET_ELSE)),
            ("let P { x } = f(|| { 1 }) else { return };", Some(LET_ELSE)),
            ("if let P { x } = p && x > 0 {}", Some(LET_CHAIN)),
            ("while n > 0 && let Some(x) = a.pop() {}", Some(LET_CHAIN)),
            ("match n { 1 if let Some(x) = a.get(0) => {} }", Some(LET_GUARD)),
            ("match n { n if n > 0 && let Some(x) = a => x }", Some(LET_GUARD)),
            ("let x = if a { 1 } else { 2 }; let y = a && b;", None),
            ("if let Some(x) = &&a { x && b } else { c } && d", None),
            ("match n { 1 => if let Some(x) = f(a && b) {}, 2 => {} }", None),
            ("macro_rules! m { (let $p:pat = $e:expr, else $b:block) => {} }", None),
        ] {
            let file = sample(code);
            assert_eq!(find(&file).first().map(|(_, syntax)| *syntax), expected, "{code}");
        }
    }
}
