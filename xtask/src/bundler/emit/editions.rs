//! A bundle has one edition, the newest among its crates. Code from an older
//! one must mean the same there.

use crate::bundler::model::Crate;
use crate::bundler::syntax::tree::{Node, Place};
use crate::error::Result;
use crate::project::toolchain;
use crate::project::{Problem, Workspace};

/// rustc's lints for code that still compiles in an edition, but acts differently.
const SILENT_CHANGES: [(&str, &str); 9] = [
    ("2021", "array_into_iter"),
    ("2021", "rust_2021_incompatible_closure_captures"),
    ("2021", "rust_2021_incompatible_or_patterns"),
    ("2021", "rust_2021_prelude_collisions"),
    ("2024", "boxed_slice_into_iter"),
    ("2024", "if_let_rescope"),
    ("2024", "never_type_fallback_flowing_into_unsafe"),
    ("2024", "rust_2024_prelude_collisions"),
    ("2024", "tail_expr_drop_order"),
];

/// Refuses code in `program` that its edition would change. Each lint fires only
/// in the editions before its own, so cargo checks the crates as they are.
pub fn check(
    workspace: &Workspace,
    problem: Problem,
    crates: &[Crate],
    edition: &str,
    program: &Node,
) -> Result<()> {
    if crates.iter().all(|krate| krate.edition() == edition) {
        return Ok(());
    }
    let lints = Vec::from_iter(
        SILENT_CHANGES.iter().filter(|(since, _)| *since <= edition).map(|(_, lint)| *lint),
    );
    let flags = Vec::from_iter(lints.iter().map(|lint| format!("--force-warn={lint}")));
    let mut cargo = toolchain::cargo();
    cargo.args(["check", "--message-format=json", "--bin", problem.name]);
    cargo.arg("--target-dir").arg(workspace.target_dir.join("xtask/editions"));
    let report = toolchain::stdout_of(
        problem.select(cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))),
    )?;

    let mut places = Vec::new();
    program.inner.iter().for_each(|item| item.visit(&mut |node| places.push(&node.place)));
    for entry in
        toolchain::messages(&report).filter(|entry| entry["target"]["edition"].text() < edition)
    {
        let message = &entry["message"];
        let spans = toolchain::primary_spans(message);
        for span in spans.filter(|_| lints.contains(&message["code"]["code"].text())) {
            let file = workspace.root.join(span["file_name"].text());
            let is_there = |place: &&Place| {
                Some(place.line) == span["line_start"].as_count()
                    && workspace.root.join(&place.file) == file
            };
            if let Some(place) = places.iter().copied().find(is_there) {
                let cause = message["message"].text();
                return Err(place.error(format_args!(
                    "cannot bundle: another crate is in edition {edition}, and {cause}"
                )));
            }
        }
    }
    Ok(())
}
