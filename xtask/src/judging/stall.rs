//! Says why both sides of a dialogue wait for each other.

use crate::bundler::identifiers_in;
use crate::files;
use crate::process::relay::Exchange;
use crate::project::Problem;

const NO_LINE_END: &str =
    "its last line has no line end, so the interactor waits for the rest; print it with `println`";
const FASTOUT: &str = "`#[fastout]` holds all output until the function ends; remove it";
const READS_TO_END: &str =
    "waits for the end of the input, which comes only after the dialogue; read a line at a time";
const OLD_PROCONIO: &str = "before proconio 0.5, `input!` waits for the end of the input, which \
                            comes only after the dialogue; write `input_interactive!`";
const READS_TOO_MUCH: &str = "does it read more than the interactor has sent, or to the end of the \
                              input, or say less than the interactor reads?";
const UNFLUSHED: &str = "is its output flushed? `common_io::interact` does that";

/// The causes that can apply to the `problem`'s solution, which has stalled after this `exchange`.
pub fn causes(problem: Problem, exchange: &Exchange) -> Vec<String> {
    if exchange.ends_within_a_question() {
        return vec![NO_LINE_END.into()];
    }
    let source = files::read_text(&problem.target.root).unwrap_or_default();
    let proconio = problem.package.dependencies.iter().find(|entry| entry.name == "proconio");
    causes_in(&source, proconio.map_or("", |entry| &entry.requirement))
}

/// The causes that a `source` shows, or else those that it leaves open.
fn causes_in(source: &str, proconio_requirement: &str) -> Vec<String> {
    let names = |wanted: &str| identifiers_in(source).any(|name| name == wanted);
    let mut causes = Vec::new();
    if names("fastout") && source.contains("fastout]") {
        causes.push(FASTOUT.into());
    }
    for method in ["read_to_string", "read_to_end"] {
        if names(method) {
            causes.push(format!("`{method}` {READS_TO_END}"));
        }
    }
    if is_before_0_5(proconio_requirement) && names("proconio") && source.contains("input!") {
        causes.push(OLD_PROCONIO.into());
    }
    if !causes.is_empty() {
        return causes;
    }

    if !(names("common_io") && names("interact")) {
        causes.push(UNFLUSHED.into());
    }
    causes.push(READS_TOO_MUCH.into());
    causes
}

/// Whether a `requirement` such as `^0.4.5` or `=0.4.5` asks for a version before 0.5.
fn is_before_0_5(requirement: &str) -> bool {
    let version = requirement.trim_start_matches(['^', '=', '~']);
    let minor = version.strip_prefix("0.").and_then(|rest| rest.split('.').next());
    minor.and_then(|minor| minor.parse::<u32>().ok()).is_some_and(|minor| minor < 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_in_the_source_is_the_only_advice() {
        assert_eq!(causes_in("#[proconio::fastout] fn main() {}", "^0.5"), [FASTOUT]);
        let reads_all = "fn main() { let text = std::io::read_to_string(stdin()); }";
        assert_eq!(causes_in(reads_all, ""), [format!("`read_to_string` {READS_TO_END}")]);
    }

    #[test]
    fn only_an_old_proconio_reads_to_the_end() {
        let source = "use proconio::{fastout, input}; fn main() { input! { n: u8 } }";
        for requirement in ["^0.4", "=0.4.5", "^0.3.6"] {
            assert_eq!(causes_in(source, requirement), [OLD_PROCONIO]);
        }
        assert_eq!(causes_in(source, "^0.5"), [UNFLUSHED, READS_TOO_MUCH]);
    }

    #[test]
    fn a_solution_that_calls_interact_is_not_told_to() {
        let source = "// no read_to_string\nfn main() { common_io::interact(\"\", \"\", answer) }";
        assert_eq!(causes_in(source, ""), [READS_TOO_MUCH]);
    }
}
