//! The six commands: flags in, a report out.

mod bench;
mod bundle;
mod judge;
mod new;
mod run;
mod size_limit;
mod stress;

use crate::bundler::Options;
use crate::cli::{Args, Command, Flag};
use crate::error::Result;
use crate::files::Scratch;
use crate::judging::{Builder, Submission};
use crate::process::{Limits, MEGABYTE, OUTPUT_LIMIT};
use crate::project::settings::{BuildSettings, JudgeSettings};
use crate::project::{FeatureFlags, Problem};
use crate::terminal;

pub const COMMANDS: &[Command] =
    &[new::COMMAND, run::COMMAND, judge::COMMAND, stress::COMMAND, bundle::COMMAND, bench::COMMAND];

const FEATURES: Flag = Flag::new("--features LIST", "Turn on these features");
const ALL_FEATURES: Flag = Flag::new("--all-features", "Turn on every feature");
const NO_DEFAULT_FEATURES: Flag =
    Flag::new("--no-default-features", "Leave the default features off");
const PROVIDED: Flag =
    Flag::new("--provided CRATES", "Leave these crates, or `all` from a registry, to the judge");

/// The flags of every command that bundles.
const BUILD_FLAGS: &[Flag] = &[PROVIDED, FEATURES, ALL_FEATURES, NO_DEFAULT_FEATURES];

fn build_options(args: &Args, problem: Problem) -> Options {
    let features = FeatureFlags {
        named: args.list(FEATURES),
        all: args.has(ALL_FEATURES),
        no_default: args.has(NO_DEFAULT_FEATURES),
    };
    Options { features, provided: args.list(PROVIDED), ..Options::new(BuildSettings::of(problem)) }
}

/// A Rust program that does nothing takes 2 to 3 MB.
const LEAST_USEFUL_MB: u64 = 4;

fn limits(settings: &JudgeSettings) -> Limits {
    if settings.memory_limit_mb < LEAST_USEFUL_MB {
        terminal::warn(format_args!(
            "hardly any Rust program fits the memory limit of {} MB, since an empty one takes about 2; the judge may count in another way",
            settings.memory_limit_mb
        ));
    }
    Limits {
        time: settings.time_limit,
        memory_bytes: settings.memory_limit_mb * MEGABYTE,
        stack_bytes: settings.stack_limit_mb.unwrap_or(settings.memory_limit_mb) * MEGABYTE,
        output_bytes: OUTPUT_LIMIT,
    }
}

fn bundled<'a>(
    problem: Problem<'a>,
    options: &'a Options,
    settings: &JudgeSettings,
    scratch: &'a Scratch,
) -> Result<Submission<'a>> {
    let limits = limits(settings);
    let builder = Builder { problem, options, stack_bytes: limits.stack_bytes, scratch };
    Submission::of_bundle(builder, limits, None)
}
