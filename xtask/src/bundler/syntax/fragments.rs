//! Where a macro's fragment such as `$e:expr` ends, and when it needs parentheses.
//!
//! We parse no types or expressions. One runs up to a token that can only follow it.

use super::is_keyword;
use super::items::{Item, angle_change, outside_angles};
use super::lexer::Kind;
use super::shapes::precedes;
use super::tree::Node;

/// How many nodes a fragment of this `kind` takes from the start of `input`, if one is there.
pub fn fragment_len(kind: &str, input: &[Node]) -> Option<usize> {
    if kind == "vis" {
        let is_public = input.first().is_some_and(|first| first.is("pub"));
        return Some(if is_public { 1 + usize::from(precedes(input, 0, &["("])) } else { 0 });
    }
    let first = input.first()?;
    let len = match kind {
        "tt" => 1,
        "ident" => usize::from(first.kind == Kind::Ident && !first.is("_")),
        "lifetime" => usize::from(first.kind == Kind::Lifetime),
        "block" => usize::from(first.is("{")),
        "literal" if first.is("-") => input.len().min(2),
        "literal" => usize::from(
            matches!(first.kind, Kind::Number | Kind::Quoted) || first.is_any(&["true", "false"]),
        ),
        "item" => Item::at(input, 0)?.range.end,
        "ty" | "path" => type_len(kind, input),
        _ => (0..input.len())
            .find(|&at| input[at].is_any(&[",", ";", "=>"]) || starts_another(kind, input, at))
            .unwrap_or(input.len()),
    };
    (len > 0).then_some(len)
}

/// How many nodes a type or a path takes from the start of `input`.
fn type_len(kind: &str, input: &[Node]) -> usize {
    // A `>` that the type has not opened belongs to the pattern around it.
    let mut depth = 0;
    let outer_bracket = input.iter().position(|node| {
        depth += angle_change(node);
        depth < 0
    });
    let own = &input[..outer_bracket.unwrap_or(input.len())];

    let followers = [",", ";", "=>", "=", ":", "|", "{", "as", "where"];
    let end =
        outside_angles(own).find(|&at| own[at].is_any(&followers) || starts_another(kind, own, at));
    end.unwrap_or(own.len())
}

/// Whether `input[at]` is a word that follows a whole fragment with nothing between, as in
/// `u8 u16`.
fn starts_another(kind: &str, input: &[Node], at: usize) -> bool {
    let Some(before) = input[..at].last() else { return false };
    let is_word = matches!(input[at].kind, Kind::Ident | Kind::Number) && !input[at].is("as");
    let ends_operand =
        !matches!(before.kind, Kind::Punct | Kind::Lifetime) && !is_keyword(&before.text);
    is_word && (ends_operand || kind == "ty" && before.is(">"))
}

/// Whether a `fragment` would fall apart between the tokens `before` and `after` it. To rustc it is
/// one piece, as in `2 * $sum`, `$negative.pow(2)` and `x as $type < 1`.
pub fn needs_parentheses(before: Option<&Node>, fragment: &[Node], after: Option<&Node>) -> bool {
    let Some(first) = fragment.first() else { return false };
    if Item::at(fragment, 0).is_some() || first.is("let") {
        return false;
    }
    let follows = |texts: &[&str]| before.is_some_and(|before| before.is_any(texts));
    let precedes = |texts: &[&str]| after.is_some_and(|after| after.is_any(texts));

    // The `<` would open the type's arguments.
    let is_cast_before_angle = follows(&["as"]) && precedes(&["<", "<<"]);
    // `a.field` before `(` would become the call of a method.
    let is_callee = fragment.iter().any(|node| node.is(".")) && precedes(&["("]);
    // A block at the start of a statement would end that statement.
    let is_leading_block = first.is_any(&["if", "match", "unsafe", "loop", "{"])
        && (before.is_none() || follows(&[";", "{"]));
    let is_operand = before.is_some_and(is_operator)
        || after.is_some_and(is_operator)
        || precedes(&[".", "?", "(", "["]);

    is_cast_before_angle || is_callee || is_operand && (has_operator(fragment) || is_leading_block)
}

/// Whether `fragment` has an operator of its own. The brackets of `A<B>` are none, and neither is
/// the `!` of `m!()`.
fn has_operator(fragment: &[Node]) -> bool {
    let has_comparison = fragment.iter().map(angle_change).sum::<i32>() != 0;
    let operates = |at: usize| is_operator(&fragment[at]) && (at == 0 || !fragment[at].is("!"));
    has_comparison || outside_angles(fragment).any(operates)
}

fn is_operator(node: &Node) -> bool {
    let is_grammar = node.is_any(&[",", ";", ":", "::", "=", "=>", "->", "#", "$", ".", "?"]);
    node.is("as") || node.kind == Kind::Punct && !is_grammar
}
