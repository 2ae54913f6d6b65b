//! Hands an accepted bundle to the user's own program. We talk to no judge ourselves.

use crate::error::{Context, Result, fail};
use crate::files;
use crate::process;
use crate::project::Problem;
use crate::project::settings::SubmitSettings;
use crate::terminal;

pub fn submit(problem: Problem, text: &str, settings: &SubmitSettings) -> Result<()> {
    let SubmitSettings { program, arguments, url } = settings;
    // Another run may have saved a newer bundle, which has not been judged.
    problem.save_bundle(text)?;
    let path = problem.bundle_path();
    let mut command = process::command(program);
    for argument in arguments {
        // One pass, so that an address that holds `{file}` stays as it is.
        let parts =
            argument.split("{url}").map(|part| part.replace("{file}", &path.to_string_lossy()));
        command.arg(Vec::from_iter(parts).join(url.as_deref().unwrap_or_default()));
    }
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
