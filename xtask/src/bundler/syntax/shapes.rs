//! Recognises small shapes in a list of nodes, such as a macro call or a path.
//!
//! Most functions take the list and an index, so that they can look at a node's neighbours. A node
//! is a token, or a bracket with all that it encloses. So `name!(a, b)` is three nodes.

use super::is_keyword;
use super::lexer::Kind;
use super::tree::Node;

/// The name of the macro that `nodes[at]` calls, if it is the name in `name!(...)`.
pub fn macro_call(nodes: &[Node], at: usize) -> Option<&str> {
    let [name, bang, args, ..] = nodes.get(at..)? else { return None };
    let is_call = args.kind == Kind::Open && bang.is("!") && !is_keyword(&name.text);
    if is_call { name.name() } else { None }
}

/// The name of the macro whose arguments are `nodes[at]`.
pub fn arguments_of(nodes: &[Node], at: usize) -> Option<&str> {
    macro_call(nodes, at.checked_sub(2)?)
}

/// The name of the macro whose rules are `nodes[at]`.
pub fn rules_of(nodes: &[Node], at: usize) -> Option<&str> {
    if nodes[at].kind != Kind::Open {
        return None;
    }
    match &nodes[..at] {
        [.., keyword, _bang, name] if keyword.is("macro_rules") => name.name(),
        [.., keyword, _bang, dollar, name] if keyword.is("macro_rules") && dollar.is("$") => {
            name.name()
        }
        _ => None,
    }
}

/// The `name` of `$name`, if that is `nodes[at]`.
pub fn variable(nodes: &[Node], at: usize) -> Option<&str> {
    if follows(nodes, at, &["$"]) { nodes[at].name() } else { None }
}

/// The segments of the path `a::b::c` that starts `nodes`.
pub fn path_at(nodes: &[Node]) -> Vec<String> {
    let mut segments = Vec::new();
    let mut at = 0;
    while let Some(name) = nodes.get(at).and_then(Node::name) {
        segments.push(name.to_string());
        if !precedes(nodes, at, &["::"]) {
            break;
        }
        at += 2;
    }
    segments
}

/// The names that `find` gives for any of `nodes` or inside them, such as [`macro_call`].
pub fn names_in(nodes: &[Node], find: fn(&[Node], usize) -> Option<&str>) -> Vec<&str> {
    let mut names: Vec<&str> = (0..nodes.len()).filter_map(|at| find(nodes, at)).collect();
    for node in nodes {
        node.scan(&mut |nodes, at| names.extend(find(nodes, at)));
    }
    names
}

/// How many nodes there are, at any depth.
pub fn count_tokens(nodes: &[Node]) -> usize {
    nodes.iter().map(|node| 1 + count_tokens(&node.inner)).sum()
}

/// The right-hand sides of a macro's rules.
pub fn templates(rules: &mut Node) -> Vec<&mut Node> {
    let mut templates = Vec::new();
    let mut follows_arrow = false;
    for node in &mut rules.inner {
        let is_template = follows_arrow;
        follows_arrow = node.is("=>");
        if is_template {
            templates.push(node);
        }
    }
    templates
}

/// Whether `nodes[at]` holds a macro's rules or arguments, which need not be Rust.
pub fn is_macro_text(nodes: &[Node], at: usize) -> bool {
    rules_of(nodes, at).or(arguments_of(nodes, at)).is_some()
}

/// Whether `nodes[at]` holds the arguments of something that prints only to
/// standard error.
pub fn writes_to_stderr(nodes: &[Node], at: usize) -> bool {
    match arguments_of(nodes, at) {
        Some("eprint" | "eprintln" | "panic" | "unreachable" | "todo" | "unimplemented") => true,
        Some("write" | "writeln") => {
            let stream = list(&nodes[at].inner).next().unwrap_or_default();
            stream.iter().any(|word| word.is("stderr"))
        }
        Some(_) => false,
        None => follows(nodes, at, &["expect"]),
    }
}

/// Whether `nodes[at]` is a `::` with no path before it.
pub fn starts_global_path(nodes: &[Node], at: usize) -> bool {
    let is_segment =
        |word: &str| !is_keyword(word) || ["self", "Self", "super", "crate"].contains(&word);
    if !nodes[at].is("::") {
        return false;
    }
    let Some(before) = nodes[..at].last() else { return true };
    if before.is_any(&[">", ">>"]) {
        // `a > ::b::C` and `impl<T> ::b::C`, but not `<T>::b` or `A::<T>::b::<U>`.
        return precedes(nodes, at + 1, &["::"]) && !precedes(nodes, at + 2, &["<"]);
    }
    before.name().is_none() || !is_segment(&before.text)
}

/// Whether the token before `nodes[at]` is one of `texts`.
pub fn follows(nodes: &[Node], at: usize, texts: &[&str]) -> bool {
    nodes[..at].last().is_some_and(|node| node.is_any(texts))
}

/// Whether the token after `nodes[at]` is one of `texts`.
pub fn precedes(nodes: &[Node], at: usize, texts: &[&str]) -> bool {
    nodes.get(at + 1).is_some_and(|node| node.is_any(texts))
}

/// The parts of a comma-separated list.
pub fn list(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    nodes.split(|node| node.is(",")).filter(|part| !part.is_empty())
}
