//! The six commands: flags in, a report out.

mod bench;
mod bundle;
mod judge;
mod new;
mod run;
mod size_limit;
mod stress;
mod submit;

use crate::bundler::Options;
use crate::cli::{Args, Command, Flag};
use crate::project::settings::BuildSettings;
use crate::project::{FeatureFlags, Problem, Workspace};
use crate::terminal;

/// Every command, in the order of the help.
pub const COMMANDS: &[Command] =
    &[new::COMMAND, run::COMMAND, judge::COMMAND, stress::COMMAND, bundle::COMMAND, bench::COMMAND];

const FEATURES: Flag = Flag::new("--features LIST", "Turn on these features");
const ALL_FEATURES: Flag = Flag::new("--all-features", "Turn on every feature");
const NO_DEFAULT_FEATURES: Flag =
    Flag::new("--no-default-features", "Leave the default features off");
const PROVIDED: Flag =
    Flag::new("--provided CRATES", "Leave these crates, or `all` that it has, to the judge");

const SUBMIT: Flag = Flag::new("--submit", "Then hand the bundle to the `submit` program");

/// The flags of every command that bundles.
const BUILD_FLAGS: &[Flag] = &[PROVIDED, FEATURES, ALL_FEATURES, NO_DEFAULT_FEATURES];

/// The name on the command line. If several problems have it, this is the full name of the one that
/// was edited last. What is to be submitted is never guessed.
fn given_name(args: &Args, workspace: &Workspace) -> Option<String> {
    let name = args.name()?;
    let Some(problem) = workspace.edited_last(name).filter(|_| !args.has(SUBMIT)) else {
        return Some(name.into());
    };
    let full_name = problem.full_name();
    terminal::note(format_args!("taking {full_name}, the `{name}` that was edited last"));
    Some(full_name)
}

/// The options that those flags and the settings of `problem` ask for.
fn build_options(args: &Args, problem: Problem) -> Options {
    let features = FeatureFlags {
        named: args.list(FEATURES),
        all: args.has(ALL_FEATURES),
        no_default: args.has(NO_DEFAULT_FEATURES),
    };
    Options { features, provided: args.list(PROVIDED), ..Options::new(BuildSettings::of(problem)) }
}
