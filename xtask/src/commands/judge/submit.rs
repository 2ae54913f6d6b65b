//! Hands an accepted bundle to the user's own program. We talk to no judge ourselves.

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
    let (url, file) = (url.as_deref().unwrap_or_default(), path.to_string_lossy());
    let address = url.split(['?', '#']).next().unwrap_or_default();
    let id = address.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let values = [("{url}", url), ("{id}", id), ("{file}", &file)];
    let mut command = process::command(program);
    command.args(arguments.iter().map(|argument| fill_in(argument, &values)));
    let name = program.display();
    terminal::note(format_args!("handing {} to {name}", files::shown(&path)));
    let status = command.stdin(files::open(&path)?).status();
    match status.context(format_args!("cannot run `{name}`, which `submit` names"))? {
        status if status.success() => Ok(()),
        status => fail(format_args!(
            "`{name}` failed ({status}), so the bundle may not have been submitted"
        )),
    }
}
