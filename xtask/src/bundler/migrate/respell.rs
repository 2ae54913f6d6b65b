//! Respells what rustc's lints cannot see: the rules of a macro that its own crate never
//! calls, and code for other platforms. For edition 2024, `extern {}` becomes `unsafe extern {}`.

use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::shapes::{arguments_of, follows, list};
use crate::bundler::syntax::tree::{Node, code};
use crate::project::Edition::{self, E2021, E2024};

/// Since edition 2024, these must stand inside `unsafe(..)`.
const UNSAFE_ATTRIBUTES: [&str; 3] = ["no_mangle", "export_name", "link_section"];

/// Respells the code in `group` from one edition to another. Code that rustc has fixed already
/// stays as it is.
pub fn respell(group: &mut Node, from: Edition, to: Edition) {
    let step = Step { from, to };
    for at in (0..group.inner.len()).rev() {
        if let Some(text) = new_spelling(&group.inner, at, step) {
            let respelt = code(text, &group.inner[at].place);
            group.replace(at..at + 1, respelt);
            continue;
        }

        let call = arguments_of(&group.inner, at).map(String::from);
        let is_attribute = follows(&group.inner, at, &["#"]);
        let inside = &mut group.inner[at];
        match call.as_deref() {
            Some("stringify") => continue,
            Some("panic" | "unreachable") if step.enters(E2021) => add_format(inside, 0),
            Some("assert" | "debug_assert") if step.enters(E2021) => add_format(inside, 1),
            None if is_attribute && step.enters(E2024) => mark_unsafe(inside),
            _ => {}
        }
        respell(inside, from, to);
    }
}

/// A migration from one edition to a newer one.
#[derive(Clone, Copy)]
struct Step {
    from: Edition,
    to: Edition,
}

impl Step {
    /// Whether the changes that `edition` brought are among those of this step.
    fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }
}

/// What the token `nodes[at]` becomes, if it has to change.
fn new_spelling(nodes: &[Node], at: usize, step: Step) -> Option<&'static str> {
    let is_kind_of_fragment = at >= 3 && nodes[at - 3].is("$") && nodes[at - 1].is(":");
    match nodes[at].text.as_str() {
        "pat" if is_kind_of_fragment && step.enters(E2021) => Some("pat_param"),
        "gen" if step.enters(E2024) => Some("r#gen"),
        "'gen" if step.enters(E2024) => Some("'r#gen"),
        "extern" if step.enters(E2024) && starts_plain_block(nodes, at) => Some("unsafe extern"),
        _ => None,
    }
}

/// Whether the `extern` at `at` opens a block, and has no `unsafe` yet.
fn starts_plain_block(nodes: &[Node], at: usize) -> bool {
    let next = nodes[at + 1..].iter().find(|node| node.kind != Kind::Quoted);
    next.is_some_and(|next| next.is("{")) && !follows(nodes, at, &["unsafe"])
}

/// Turns `#[no_mangle]` and its like into `#[unsafe(no_mangle)]`.
fn mark_unsafe(attribute: &mut Node) {
    if attribute.inner.first().is_some_and(|name| name.is_any(&UNSAFE_ATTRIBUTES)) {
        let mut wrapped = code("unsafe()", &attribute.place);
        wrapped[1].inner = std::mem::take(&mut attribute.inner);
        attribute.inner = wrapped;
    }
}

/// Puts `"{}"` before a lone message. Before edition 2021, such a message was no format:
/// `panic!("{}")` printed its braces, and `panic!(text)` was allowed. `position` is the message's
/// among the arguments.
fn add_format(arguments: &mut Node, position: usize) {
    let parts: Vec<&[Node]> = list(&arguments.inner).collect();
    let Some(&[message]) = parts.get(position..) else { return };
    let is_plain =
        matches!(message, [text] if text.kind == Kind::Quoted && !text.text.contains(['{', '}']));
    // A repetition may stand for any number of arguments, and `f::<A, B>()` is only one.
    let is_unclear = arguments.inner.windows(2).any(|pair| {
        let is_repetition = pair[0].is("$") && pair[1].is("(");
        is_repetition || pair[0].is("::") && pair[1].is("<")
    });
    if !is_plain && !is_unclear {
        let at: usize = parts[..position].iter().map(|part| part.len() + 1).sum();
        let format = code("\"{}\",", &arguments.place);
        arguments.inner.splice(at..at, format);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::{print::plain, tree::sample};
    use Edition::E2018;

    #[test]
    fn respells_what_a_newer_edition_reads_differently() {
        for (from, to, before, after) in [
            (E2021, E2024, "gen: &'gen T, stringify!(gen)", "r#gen: &'r#gen T, stringify!(gen)"),
            (E2018, E2021, "gen ($p:pat, $e:expr)", "gen ($p:pat_param, $e:expr)"),
            (
                E2018,
                E2021,
                r#"panic!("{{") panic!("{}", 1)"#,
                r#"panic!("{}","{{") panic!("{}", 1)"#,
            ),
            (
                E2018,
                E2021,
                "assert!(a, $b) panic!($($c)*)",
                r#"assert!(a,"{}", $b) panic!($($c)*)"#,
            ),
            (E2021, E2024, "extern \"C\" {} extern fn", "unsafe extern \"C\" {} extern fn"),
            (
                E2021,
                E2024,
                "#[no_mangle] unsafe extern {}",
                "#[unsafe(no_mangle)] unsafe extern {}",
            ),
        ] {
            let mut file = sample(before);
            respell(&mut file, from, to);
            assert_eq!(plain(&file.inner), after);
        }
    }
}
