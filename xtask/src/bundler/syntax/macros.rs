//! Expands a call of a `macro_rules!` macro, well enough to see which items it
//! makes. The result is only looked at, never printed.

use super::is_keyword;
use super::items::{Item, angle_change, outside_angles};
use super::lexer::Kind;
use super::tree::Node;
use std::collections::HashMap;

type Bindings<'a> = HashMap<&'a str, Binding<'a>>;

#[derive(Clone)]
enum Binding<'a> {
    One(&'a [Node]),
    Repeated(Vec<Binding<'a>>),
}

/// What the first of `rules` that matches `arguments` makes of them.
pub fn expand(rules: &[Node], arguments: &[Node]) -> Option<Vec<Node>> {
    let (rules, arguments) = (split_angles(rules), split_angles(arguments));
    for rule in rules.split(|node| node.is(";")) {
        let [pattern, _, template] = rule else { return None };
        let mut bindings = Bindings::new();
        if matches(&pattern.inner, &arguments, &mut bindings).is_some_and(<[Node]>::is_empty) {
            return transcribe(&template.inner, &bindings);
        }
    }
    None
}

/// A type may end in the middle of a `>>`.
fn split_angles(nodes: &[Node]) -> Vec<Node> {
    let split = |node: &Node| match &*node.text {
        ">>" | "<<" => vec![Node::new(Kind::Punct, &node.text[1..], &node.place); 2],
        text => vec![Node {
            inner: split_angles(&node.inner),
            ..Node::new(node.kind, text, &node.place)
        }],
    };
    nodes.iter().flat_map(split).collect()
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
        fn collect<'a>(nodes: &'a [Node], found: &mut Vec<&'a str>) {
            found.extend(
                nodes.windows(2).filter(|pair| pair[0].is("$")).filter_map(|pair| pair[1].name()),
            );
            nodes.iter().for_each(|node| collect(&node.inner, found));
        }
        let mut found = Vec::new();
        collect(self.body, &mut found);
        found
    }

    /// Matches as many rounds as there are, and returns the rest of `input`.
    fn matches(&self, mut input: &'a [Node], bindings: &mut Bindings<'a>) -> &'a [Node] {
        let mut rounds = Vec::new();
        while rounds.is_empty() || !self.is_optional {
            let start = match (self.separator.filter(|_| !rounds.is_empty()), input) {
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
            bindings.insert(
                name,
                Binding::Repeated(
                    rounds.iter_mut().filter_map(|round| round.remove(name)).collect(),
                ),
            );
        }
        input
    }

    fn transcribe(&self, bindings: &Bindings<'a>) -> Option<Vec<Node>> {
        let repeated = Vec::from_iter(self.variables().into_iter().filter_map(|name| {
            match bindings.get(name)? {
                Binding::Repeated(rounds) => Some((name, rounds)),
                Binding::One(_) => None,
            }
        }));
        let (mut nodes, mut inner) = (Vec::new(), bindings.clone());
        for round in 0..repeated.first()?.1.len() {
            for (name, rounds) in &repeated {
                inner.insert(name, rounds.get(round)?.clone());
            }
            nodes.extend(self.separator.filter(|_| round > 0).cloned());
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
                bindings.insert(name.name()?, Binding::One(fragment));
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

fn transcribe<'a>(mut template: &'a [Node], bindings: &Bindings<'a>) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    while let [first, rest @ ..] = template {
        let variable = rest.first().filter(|_| first.is("$")).and_then(Node::name);
        template = match (Repetition::at(template), variable.and_then(|name| bindings.get(name))) {
            (Some(repetition), _) => {
                nodes.extend(repetition.transcribe(bindings)?);
                repetition.after
            }
            (_, Some(Binding::Repeated(_))) => return None,
            (_, Some(Binding::One(fragment))) => {
                nodes.extend_from_slice(fragment);
                &rest[1..]
            }
            _ if variable == Some("crate") => rest,
            _ => {
                let inner = transcribe(&first.inner, bindings)?;
                nodes.push(Node { inner, ..Node::new(first.kind, &first.text, &first.place) });
                rest
            }
        };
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
            ("($($t:ty)*) => { $([$t])* }", "u8 M<u8, u8> a::B", Some("[u8][M<u8,u8>][a::B]")),
            (
                "($v:vis $n:ident $(= $e:expr)?) => { $v $n $(($e))? }",
                "pub x = 1 + 2",
                Some("pubx(1+2)"),
            ),
            ("(<$t:ty> ~) => { $t }", "<&A<B>> ~", Some("&A<B>")),
            ("($($k:ident: $($v:tt)*),*) => {}", "1", None),
            (
                "($($k:ident [$($v:tt),*]);* $(;)?) => { $($($k $v),*);* }",
                "a [1, 2]; b [3];",
                Some("a1,a2;b3"),
            ),
        ] {
            let nodes = expand(&sample(rules).inner, &sample(arguments).inner);
            assert_eq!(nodes.map(|nodes| plain(&nodes)).as_deref(), expected);
        }
    }
}
