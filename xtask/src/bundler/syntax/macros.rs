//! Expands a call of a `macro_rules!` macro: matches its arguments against each rule's *pattern*,
//! and fills in the *template* of the first that fits.
//!
//! It parses no types or expressions and knows no hygiene, so whoever prints the result must check
//! it.

use super::fragments::{fragment_len, needs_parentheses};
use super::lexer::Kind;
use super::place::Place;
use super::shapes::{names_in, variable};
use super::tree::Node;
use std::collections::HashMap;

/// What each of a rule's variables has matched.
type Bindings<'a> = HashMap<&'a str, Binding<'a>>;

#[derive(Clone)]
enum Binding<'a> {
    /// The kind of a fragment, such as `expr`, and its tokens.
    One(&'a str, &'a [Node]),
    /// A variable inside `$(..)` has a binding for each round.
    Repeated(Vec<Binding<'a>>),
}

/// What the first of `rules` that matches `arguments` makes of them.
pub fn expand(rules: &[Node], arguments: &[Node]) -> Option<Vec<Node>> {
    let arguments = split_angles(arguments);
    for rule in rules.split(|node| node.is(";")) {
        let [pattern, _, template] = rule else { return None };
        let pattern = split_angles(&pattern.inner);
        let mut bindings = Bindings::new();
        if matches(&pattern, &arguments, &mut bindings).is_some_and(|rest| rest.is_empty()) {
            let mut nodes = transcribe(&template.inner, &bindings)?;
            keep_words_apart(&mut nodes);
            return Some(nodes);
        }
    }
    None
}

/// `nodes` with each `>>` and `<<` as two tokens, since a type may end in the middle of one.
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

/// Puts a space between any two words that the expansion has put side by side.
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
    /// The operator is `?`, so there is at most one round.
    is_optional: bool,
    /// The nodes that follow it.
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

    /// Whether it repeats a variable of this macro's, and not only those of one that it defines.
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

    /// Its body once for each round of its variables, with the separator between.
    fn transcribe(&self, bindings: &Bindings<'a>) -> Option<Vec<Node>> {
        let mut repeated = Vec::new();
        for name in self.variables() {
            if let Some(Binding::Repeated(rounds)) = bindings.get(name) {
                repeated.push((name, rounds));
            }
        }

        let mut nodes = Vec::new();
        let mut inner = bindings.clone();
        let (_, first_variable) = repeated.first()?;
        for round in 0..first_variable.len() {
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
            input = repetition.matches(input, bindings);
            pattern = repetition.after;
            continue;
        }
        match pattern {
            [] => return Some(input),
            [dollar, name, _colon, kind, after @ ..] if dollar.is("$") => {
                let (fragment, rest) = input.split_at(fragment_len(&kind.text, input)?);
                bindings.insert(name.name()?, Binding::One(&kind.text, fragment));
                input = rest;
                pattern = after;
            }
            [wanted, after @ ..] => {
                let (given, rest) =
                    input.split_first().filter(|(given, _)| given.is(&wanted.text))?;
                if !matches(&wanted.inner, &given.inner, bindings)?.is_empty() {
                    return None;
                }
                input = rest;
                pattern = after;
            }
        }
    }
}

/// A `template` with its variables replaced by their `bindings`.
fn transcribe<'a>(mut template: &'a [Node], bindings: &Bindings<'a>) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    while let Some(first) = template.first() {
        let (mut made, rest) = transcribe_first(template, nodes.last(), bindings)?;
        // What is made stands where the template's own token stood, unless it starts a line.
        if let Some(node) = made.first_mut().filter(|node| !node.space.contains('\n')) {
            node.space.clone_from(&first.space);
        }
        nodes.extend(made);
        template = rest;
    }
    Some(nodes)
}

/// What the repetition, variable or token at the start of `template` becomes, and the rest of the
/// template. `before` is the last node that has been made.
fn transcribe_first<'a>(
    template: &'a [Node],
    before: Option<&Node>,
    bindings: &Bindings<'a>,
) -> Option<(Vec<Node>, &'a [Node])> {
    if let Some(repetition) = Repetition::at(template).filter(|found| found.is_bound(bindings)) {
        return Some((repetition.transcribe(bindings)?, repetition.after));
    }
    if let [dollar, name, rest @ ..] = template
        && dollar.is("$")
    {
        match name.name().and_then(|name| bindings.get(name)) {
            Some(Binding::Repeated(_)) => return None,
            Some(Binding::One(kind, fragment)) => {
                let is_one_piece = ["expr", "expr_2021", "ty"].contains(kind);
                if is_one_piece && needs_parentheses(before, fragment, rest.first()) {
                    return Some((vec![in_parentheses(fragment, &dollar.place)], rest));
                }
                return Some((fragment.to_vec(), rest));
            }
            None if name.is("crate") => return Some((vec![name.clone()], rest)),
            None => {}
        }
    }
    let (first, rest) = template.split_first()?;
    Some((vec![first.with_inner(transcribe(&first.inner, bindings)?)], rest))
}

fn in_parentheses(fragment: &[Node], place: &Place) -> Node {
    let mut group = Node::new(Kind::Open, "(", place);
    group.inner = fragment.to_vec();
    group.inner[0].space.clear();
    group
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
