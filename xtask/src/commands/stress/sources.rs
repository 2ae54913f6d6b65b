//! Where the inputs of a stress test come from, and where their answers do.

use crate::bundler::Options;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::judging::testkit::{Recipe, Testkit};
use crate::judging::{Builder, Task, Tool, build_program};
use crate::process::Limits;
use crate::project::Problem;
use crate::project::settings::BuildSettings;
use std::path::Path;
use std::sync::Arc;

/// What makes the inputs.
pub enum Generator<'a> {
    /// The generators of the problem's test kit. Their choices can be replayed, and so shrunk.
    Kit(Arc<Testkit<'a>>),
    /// The program of `--generator`.
    Outside(Tool),
}

/// What knows the right answers.
pub enum Oracle<'a> {
    /// The brute force of the problem's test kit.
    Kit { kit: Arc<Testkit<'a>>, brute_force: Tool },
    /// The program of `--brute`.
    Outside(Tool),
    /// Nothing does, so only a checker or an interactor can find a WA.
    None,
}

impl Generator<'_> {
    /// The program that prints the input for `recipe`, in a process of its own.
    pub fn tool_for(&self, recipe: Recipe) -> Tool {
        match self {
            Generator::Kit(kit) => kit.generator(recipe),
            Generator::Outside(tool) => {
                tool.with([recipe.seed.to_string(), recipe.size.to_string()])
            }
        }
    }
}

impl<'a> Oracle<'a> {
    /// The brute force of `kit`, if it has one.
    pub fn of_kit(kit: &Arc<Testkit<'a>>) -> Self {
        match kit.brute_force() {
            Some(brute_force) => Oracle::Kit { kit: kit.clone(), brute_force },
            None => Oracle::None,
        }
    }

    /// The program that answers its standard input, in a process of its own.
    pub fn brute_force(&self) -> Option<&Tool> {
        match self {
            Oracle::Kit { brute_force, .. } | Oracle::Outside(brute_force) => Some(brute_force),
            Oracle::None => None,
        }
    }
}

/// Builds the tool at `path` for the problem that is `tested`. It is a problem of the workspace, or
/// else a program in any language. An error calls it by its `role`.
pub fn build_tool(path: &Path, role: &str, tested: Problem, scratch: &Scratch) -> Result<Tool> {
    let workspace = tested.workspace;
    let Some(problem) = workspace.problem_at(path, tested.package) else {
        return build_program(path, role, workspace.rustc(), scratch).map(Tool::new);
    };
    let options = &Options::new(BuildSettings::for_this_machine(problem));
    let stack_bytes = Limits::GENEROUS.stack_bytes;
    let bundle = Builder { problem, options, stack_bytes, scratch }.bundle(None);
    let bundle = bundle
        .map_err(|cause| format!("cannot build the {role} {}: {cause}", files::shown(path)))?;
    Ok(Tool::of_bundle(bundle).with_launcher(Task::of(problem)?.launcher))
}
