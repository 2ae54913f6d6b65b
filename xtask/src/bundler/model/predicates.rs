//! Simplifies the predicate of a `cfg` as far as cargo decides it. With the feature `on`,
//! `all(feature = "on", unix)` is `unix`.

use super::Switches;
use crate::bundler::syntax::literals;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::shapes::list;
use crate::bundler::syntax::tree::Node;

/// How we write a predicate that holds on every judge.
pub const ALWAYS: &str = "all()";
/// How we write a predicate that holds on none.
pub const NEVER: &str = "any()";

/// The names that are off in every bundle. xtask sets `xtask_diagnosis` only to explain a failure.
const ALWAYS_OFF: [&str; 5] = ["test", "doc", "doctest", "xtask_diagnosis", "false"];

/// Whether a simplified `predicate` never holds.
pub fn is_never(predicate: &[Node]) -> bool {
    plain(predicate) == NEVER
}

/// Whether a simplified `predicate` always holds.
pub fn is_always(predicate: &[Node]) -> bool {
    plain(predicate) == ALWAYS
}

/// What is left of a `predicate` for the judge to decide. That may be [`ALWAYS`] or [`NEVER`].
pub fn simplify(predicate: &[Node], switches: &Switches) -> String {
    if let Some(holds) = value_of_option(predicate, switches) {
        return constant(holds);
    }
    let [operator, operands] = predicate else { return plain(predicate) };
    // A macro's variable may stand for any number of operands.
    let has_variable = operands.inner.iter().any(|node| node.is("$"));
    if has_variable || !operator.is_any(&["all", "any", "not"]) {
        return plain(predicate);
    }

    let mut parts: Vec<String> =
        list(&operands.inner).map(|part| simplify(part, switches)).collect();
    if operator.is("not") {
        return match parts.join(", ").as_str() {
            ALWAYS => NEVER.into(),
            NEVER => ALWAYS.into(),
            part => format!("not({part})"),
        };
    }

    // In `all`, a part that always holds changes nothing, and one that never holds decides. In
    // `any`, it is the other way round.
    let neutral = constant(operator.is("all"));
    let decisive = constant(operator.is("any"));
    parts.retain(|part| *part != neutral);
    if parts.contains(&decisive) {
        decisive
    } else if parts.len() == 1 {
        parts.remove(0)
    } else {
        format!("{}({})", operator.text, parts.join(", "))
    }
}

/// Whether a `predicate` such as `test` or `feature = "on"` holds, if it is of that form and we
/// know.
fn value_of_option(predicate: &[Node], switches: &Switches) -> Option<bool> {
    let is_set = || {
        let text: String = predicate.iter().map(|token| token.text.as_str()).collect();
        switches.cfgs.contains(&text)
    };
    match predicate {
        [word] if word.is_any(&ALWAYS_OFF) => Some(false),
        [word] if word.is("true") || is_set() => Some(true),
        [word] if switches.is_for_judge_only && !word.is_any(&["unix", "windows"]) => Some(false),
        // These two are `key = "value"`.
        [_, _, _] if is_set() => Some(true),
        [key, _, value] if key.is("feature") => {
            Some(switches.features.contains(&literals::value(value)?))
        }
        _ => None,
    }
}

fn constant(holds: bool) -> String {
    if holds { ALWAYS.into() } else { NEVER.into() }
}
