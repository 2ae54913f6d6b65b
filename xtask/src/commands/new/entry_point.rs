//! Makes a blank program call the entry point of common-io that its problem needs.

use crate::project::settings::NamedFiles;
use crate::terminal;

const FORMAT: &str = "\"See the statement.\"";

/// The `blank` program of the problem `name`, changed for a dialogue or for named `files`. If it has
/// a shape that we do not know, it stays as it is, with a warning.
pub fn adapt(blank: String, name: &str, is_interactive: bool, files: &NamedFiles) -> String {
    let NamedFiles { input, output } = files;
    if !is_interactive && input.is_none() && output.is_none() {
        return blank;
    }

    let with_run = with_run_for_main(&blank, name).unwrap_or(blank.clone());
    let (old, new, need) = if is_interactive {
        ("common_io::run(".into(), "common_io::interact(".into(), "must call `common_io::interact`")
    } else {
        (
            format!("common_io::run(\"{name}\", {FORMAT},"),
            format!("common_io::run_on_files(\"{name}\", {input:?}, {output:?},"),
            "must use named files",
        )
    };
    let has_its_own_way = is_interactive && !blank.contains("common_io::main(");
    if !with_run.contains(&old) && !has_its_own_way {
        terminal::warn(format_args!("{name} {need}, but its blank program does not"));
    }
    with_run.replace(&old, &new)
}

/// `blank` with `common_io::run` in place of `common_io::main`, if its `main` does nothing but call
/// that. The other entry points take a name too, and return the exit code.
fn with_run_for_main(blank: &str, name: &str) -> Option<String> {
    let (before, rest) = blank.split_once("fn main() {")?;
    let (body, after) = rest.split_once('}')?;
    let call = body.trim().trim_end_matches(';');
    let answer = call.strip_prefix("common_io::main(")?.strip_suffix(')')?;
    if answer.contains(['(', ';']) {
        return None;
    }
    let body =
        body.replace(body.trim(), &format!("common_io::run(\"{name}\", {FORMAT}, {answer})"));
    Some(format!("{before}fn main() -> std::process::ExitCode {{{body}}}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_entry_point_gives_way_to_the_one_that_is_needed() {
        let with = |call: &str| {
            format!("fn main() -> std::process::ExitCode {{\r\n\tcommon_io::{call}\r\n}} x")
        };
        let files = NamedFiles { input: Some("a.in".into()), output: None };
        for blank in [
            "fn main() {\r\n\tcommon_io::main(solve);\r\n} x".to_string(),
            with(&format!("run(\"a\", {FORMAT}, solve)")),
        ] {
            let dialogue = adapt(blank.clone(), "a", true, &NamedFiles::default());
            assert_eq!(dialogue, with(&format!("interact(\"a\", {FORMAT}, solve)")));
            let on_files = adapt(blank, "a", false, &files);
            assert_eq!(on_files, with("run_on_files(\"a\", Some(\"a.in\"), None, solve)"));
        }
    }
}
