//! Expands a call of a `macro_rules!` macro. It parses no types or expressions and
//! knows no hygiene, so whoever prints the result must check it.

use super::is_keyword;
use super::items::{Item, angle_change, outside_angles};
use super::lexer::Kind;
use super::tree::{Node, names_in, variable};
use std::collections::HashMap;

type Bindings<'a> = HashMap<&'a str, Binding<'a>>;

#[derive(Clone)]
enum Binding<'a> {
    /// The kind of a fragment, such as `expr`, and its tokens.
    One(&'a str, &'a [Node]),
    Repeated(Vec<Binding<'a>>),
}

/// What the first of `rules` that matches `arguments` makes of them.
pub fn expand(rules: &[Node], arguments: &[Node]) -> Option<Vec<Node>> {
    let arguments = split_angles(arguments);
    for rule in rules.split(|node| node.is(";")) {
        let [pattern, _, template] = rule else { return None };
        let (pattern, mut bindings) = (split_angles(&pattern.inner), Bindings::new());
        if matches(&pattern, &arguments, &mut bindings).is_some_and(<[Node]>::is_empty) {
            let mut nodes = transcribe(&template.inner, &bindings)?;
            keep_words_apart(&mut nodes);
            return Some(nodes);
        }
    }
    None
}

/// A type may end in the middle of a `>>`.
fn split_angles(nodes: &[Node]) -> Vec<Node> {
    let split = |node: &Node| {
        if !node.is_any(&[">>", "<<"]) {
            return vec![node.with_inner(split_angles(&node.inner))];
        }
        let half = Node::new(Kind::Punct, &node.text[1..], &node.place);
        vec![half.clone().spaced(&node.space), half]
    };
    nodes.iter().flat_map(split).collect()
}

fn keep_words_apart(nodes: &mut [Node]) {
    let is_word = |node: &Node| !matches!(node.kind, Kind::Punct | Kind::Open);
    for at in 0..nodes.len() {
        if at > 0 && nodes[at].space.is_empty() && is_word(&nodes[at - 1]) && is_word(&nodes[at]) {
            nodes[at].space.push(' ');
        }
        keep_words_apart(&mut nodes[at].inner);
    }
}

/// `$(body) separator operator`, as it starts a pattern or a template.
struct Repetition<'a> {
    body: &'a [Node],
    separator: Option<&'a Node>,
    is_optional: bool,
    after: &'a [Node],
}

impl<'a> Repetition<'a> {
    fn at(nodes: &'a [Node]) -> Option<Self> {
        let [dollar, group, rest @ ..] = nodes else { return None };
        let operator = rest.iter().take(2).position(|node| node.is_any(&["*", "+", "?"]))?;
        (dollar.is("$") && group.is("(")).then(|| Repetition {
            body: &group.inner,
            separator: rest[..operator].first(),
            is_optional: rest[operator].is("?"),
            after: &rest[operator + 1..],
        })
    }

    fn variables(&self) -> Vec<&'a str> {
        names_in(self.body, variable)
    }

    fn is_bound(&self, bindings: &Bindings) -> bool {
        self.variables().iter().any(|name| matches!(bindings.get(name), Some(Binding::Repeated(_))))
    }

    /// Matches as many rounds as there are, and returns the rest of `input`.
    fn matches(&self, mut input: &'a [Node], bindings: &mut Bindings<'a>) -> &'a [Node] {
        let mut rounds = Vec::new();
        while rounds.is_empty() || !self.is_optional {
            let start = match (self.separator, input) {
                _ if rounds.is_empty() => input,
                (None, _) => input,
                (Some(separator), [first, rest @ ..]) if first.is(&separator.text) => rest,
                _ => break,
            };
            let mut round = Bindings::new();
            let Some(rest) =
                matches(self.body, start, &mut round).filter(|rest| rest.len() < start.len())
            else {
                break;
            };
            rounds.push(round);
            input = rest;
        }
        for name in self.variables() {
            let values = rounds.iter_mut().filter_map(|round| round.remove(name));
            bindings.insert(name, Binding::Repeated(values.collect()));
        }
        input
    }

    fn transcribe(&self, bindings: &Bindings<'a>) -> Option<Vec<Node>> {
        let repeated = Vec::from_iter(self.variables().into_iter().filter_map(|name| {
            match bindings.get(name)? {
                Binding::Repeated(rounds) => Some((name, rounds)),
                _ => None,
            }
        }));
        let (mut nodes, mut inner) = (Vec::new(), bindings.clone());
        for round in 0..repeated.first()?.1.len() {
            for (name, rounds) in &repeated {
                inner.insert(name, rounds.get(round)?.clone());
            }
            if round > 0 {
                nodes.extend(self.separator.cloned());
            }
            nodes.extend(transcribe(self.body, &inner)?);
        }
        Some(nodes)
    }
}

/// Matches all of `pattern` against the start of `input`, and returns the rest.
fn matches<'a>(
    mut pattern: &'a [Node],
    mut input: &'a [Node],
    bindings: &mut Bindings<'a>,
) -> Option<&'a [Node]> {
    loop {
        if let Some(repetition) = Repetition::at(pattern) {
            (pattern, input) = (repetition.after, repetition.matches(input, bindings));
            continue;
        }
        (pattern, input) = match pattern {
            [] => return Some(input),
            [dollar, name, _, kind, after @ ..] if dollar.is("$") => {
                let (fragment, rest) = input.split_at(fragment_len(&kind.text, input)?);
                bindings.insert(name.name()?, Binding::One(&kind.text, fragment));
                (after, rest)
            }
            [wanted, after @ ..] => {
                let (given, rest) =
                    input.split_first().filter(|(given, _)| given.is(&wanted.text))?;
                matches(&wanted.inner, &given.inner, bindings).filter(|left| left.is_empty())?;
                (after, rest)
            }
        };
    }
}

/// How many nodes a fragment takes. Types and expressions are not parsed: they
/// run up to a token that can only follow one.
fn fragment_len(kind: &str, input: &[Node]) -> Option<usize> {
    let is = |at: usize, text| input.get(at).is_some_and(|node| node.is(text));
    if kind == "vis" {
        return Some(if is(0, "pub") { 1 + usize::from(is(1, "(")) } else { 0 });
    }
    let first = input.first()?;
    let ends_operand =
        |node: &Node| !matches!(node.kind, Kind::Punct | Kind::Lifetime) && !is_keyword(&node.text);
    let starts_another = |at: usize| {
        let is_word = matches!(input[at].kind, Kind::Ident | Kind::Number) && !input[at].is("as");
        at > 0 && is_word && (ends_operand(&input[at - 1]) || kind == "ty" && input[at - 1].is(">"))
    };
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
        "ty" | "path" => {
            let ends = |&at: &usize| {
                input[at].is_any(&[",", ";", "=>", "=", ":", "|", "{", "as", "where"])
                    || starts_another(at)
            };
            let mut depth = 0;
            let closes_outer = |node: &Node| {
                depth += angle_change(node);
                depth < 0
            };
            let own = &input[..input.iter().position(closes_outer).unwrap_or(input.len())];
            outside_angles(own).find(ends).unwrap_or(own.len())
        }
        _ => (0..input.len())
            .find(|&at| input[at].is_any(&[",", ";", "=>"]) || starts_another(at))
            .unwrap_or(input.len()),
    };
    (len > 0).then_some(len)
}

/// Whether a fragment would fall apart between these tokens. To rustc it is one piece, as in
/// `2 * $sum`, `$negative.pow(2)` and `x as $type < 1`.
pub fn needs_parentheses(before: Option<&Node>, fragment: &[Node], after: Option<&Node>) -> bool {
    let is_operator = |node: &Node| {
        let is_grammar = node.is_any(&[",", ";", ":", "::", "=", "=>", "->", "#", "$", ".", "?"]);
        node.is("as") || node.kind == Kind::Punct && !is_grammar
    };
    let Some(first) = fragment.first() else { return false };
    if Item::at(fragment, 0).is_some() || first.is("let") {
        return false;
    } else if before.is_some_and(|before| before.is("as"))
        && after.is_some_and(|after| after.is_any(&["<", "<<"]))
    {
        return true;
    }
    // The brackets of `A<B>` are no operators, and neither is the `!` of `m!()`.
    let has_comparison = fragment.iter().map(angle_change).sum::<i32>() != 0;
    let operates = |at: usize| is_operator(&fragment[at]) && (at == 0 || !fragment[at].is("!"));
    let is_operation = has_comparison || outside_angles(fragment).any(operates);
    let is_block = first.is_any(&["if", "match", "unsafe", "loop", "{"])
        && before.is_none_or(|before| before.is_any(&[";", "{"]));
    let is_callee =
        fragment.iter().any(|node| node.is(".")) && after.is_some_and(|after| after.is("("));
    let is_operand = before.is_some_and(is_operator)
        || after.is_some_and(|after| is_operator(after) || after.is_any(&[".", "?", "(", "["]));
    is_operand && (is_operation || is_block) || is_callee
}

fn transcribe<'a>(mut template: &'a [Node], bindings: &Bindings<'a>) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    while let [first, rest @ ..] = template {
        let start = nodes.len();
        let variable = if first.is("$") { rest.first().and_then(Node::name) } else { None };
        template = match (Repetition::at(template), variable.and_then(|name| bindings.get(name))) {
            // A repetition of unknown variables belongs to a macro that this one defines.
            (Some(repetition), _) if repetition.is_bound(bindings) => {
                nodes.extend(repetition.transcribe(bindings)?);
                repetition.after
            }
            (_, Some(Binding::Repeated(_))) => return None,
            (_, Some(Binding::One(kind, fragment))) => {
                if ["expr", "expr_2021", "ty"].contains(kind)
                    && needs_parentheses(nodes.last(), fragment, rest.get(1))
                {
                    let mut group = Node::new(Kind::Open, "(", &first.place);
                    group.inner = fragment.to_vec();
                    group.inner[0].space.clear();
                    nodes.push(group);
                } else {
                    nodes.extend_from_slice(fragment);
                }
                &rest[1..]
            }
            _ if variable == Some("crate") => {
                nodes.push(rest[0].clone());
                &rest[1..]
            }
            _ => {
                let inner = transcribe(&first.inner, bindings)?;
                nodes.push(first.with_inner(inner));
                rest
            }
        };
        if let Some(node) = nodes.get_mut(start)
            && !node.space.contains('\n')
        {
            node.space.clone_from(&first.space);
        }
    }
    Some(nodes)
}

#[cfg(test)]
mod tests {
    use super::super::{print::plain, tree::sample};
    use super::*;

    #[test]
    fn expands_rules_fragments_and_repetitions() {
        for (rules, arguments, expected) in [
            ("(a) => { 1 }; ($x:ident) => { $crate::$x }", "b", Some("crate::b")),
            ("($($t:ty)*) => { $([$t])* }", "u8 M<u8, u8> a::B", Some("[u8][M<u8, u8>][a::B]")),
            (
                "($v:vis $n:ident $(= $e:expr)?) => { $v $n $(($e))? }",
                "pub x = 1 + 2",
                Some("pub x (1 + 2)"),
            ),
            ("($e:expr) => { 2 * $e; $e.f(); g($e) }", "-x", Some("2 * (-x); (-x).f(); g(-x)")),
            ("(<$t:ty> ~) => { $t }", "<&A<B>> ~", Some("&A<B>")),
            ("($($k:ident: $($v:tt)*),*) => {}", "1", None),
            (
                "($($k:ident [$($v:tt),*]);* $(;)?) => { $($($k $v),*);* }",
                "a [1, 2]; b [3];",
                Some("a 1,a 2;b 3"),
            ),
        ] {
            let nodes = expand(&sample(rules).inner, &sample(arguments).inner);
            assert_eq!(nodes.map(|nodes| plain(&nodes)).as_deref(), expected);
        }
    }
}
