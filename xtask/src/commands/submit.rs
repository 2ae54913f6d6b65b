//! Hands a bundle to the user's own program. We talk to no judge ourselves.

use crate::error::{Context, Result, fail};
use crate::files;
use crate::process;
use crate::project::Problem;
use crate::project::settings::SubmitSettings;
use crate::terminal;
use crate::text::fill_in;

/// Runs the `submit` program on a bundle's `text`.
pub fn submit(problem: Problem, text: &str, settings: &SubmitSettings) -> Result<()> {
    let SubmitSettings { program, arguments, url } = settings;
    // Another run may replace the usual file at any time, but never one that is named by its text.
    let name = format!("bundle/.submitted/{:x}/{}.rs", files::digest(text), problem.name);
    let path = problem.workspace.target_dir.join(name);
    files::write(&path, text)?;

    let url = url.as_deref().unwrap_or_default();
    let file = path.to_string_lossy();
    let values = [("{url}", url), ("{id}", last_part_of(url)), ("{file}", &file)];
    let mut command = process::command(program);
    command.args(arguments.iter().map(|argument| fill_in(argument, &values)));

    let name = program.display();
    terminal::note(format_args!("handing {} to {name}", files::shown(&path)));
    let status = command.stdin(files::open(&path)?).status();
    let status = status.context(format_args!("cannot run `{name}`, which `submit` names"))?;
    if !status.success() {
        return fail(format_args!(
            "`{name}` failed ({status}), so the bundle may not have been submitted"
        ));
    }
    Ok(())
}

/// The `hello` of `https://example.com/problems/hello/?tab=1`, which is most judges' id for a
/// problem.
fn last_part_of(url: &str) -> &str {
    let address = url.split(['?', '#']).next().unwrap_or_default();
    address.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}
