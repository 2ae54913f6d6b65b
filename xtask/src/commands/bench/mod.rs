//! `cargo xtask bench`: times the compiled bundle against the *floor*, a program that only reads
//! the input, on each of the test kit's generators.

mod measure;

use super::{BUILD_FLAGS, build_options, given_name};
use crate::bundler::{Options, SOURCE_NAME, rustc_on};
use crate::cli::{Args, Command, Names};
use crate::error::{Context, Result};
use crate::files::{self, Scratch};
use crate::judging::testkit::{Recipe, Testkit};
use crate::judging::{Launcher, Submission, Task};
use crate::process::Program;
use crate::project::settings::KitSettings;
use crate::project::{Problem, Workspace, toolchain};
use crate::terminal::{self, Colour, megabytes, paint};
use measure::{Feed, Input, Runner};
use std::path::Path;

/// The title and the width of each column after the first.
const COLUMNS: [(&str, usize); 9] = [
    ("size", 6),
    ("bytes", 10),
    ("from", 4),
    ("floor ms", 8),
    ("ms", 8),
    ("ratio", 6),
    ("ns/byte", 7),
    ("memory", 8),
    ("floor's", 8),
];

/// An input up to this size is written again in one piece.
const MAX_REWRITTEN_BYTES: u64 = 256 << 20;

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "bench",
    names: Names::AtMostOne,
    summary: "Time a problem's bundle against a program that only reads the input",
    details: "Without NAME, every problem that has a test kit. Each generator runs at the\n\
              crate's `bench-sizes`, and the first also at its `bench-piped-size`. All figures\n\
              are medians.",
    flags: &[BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let mut problems = workspace.problems(given_name(args, &workspace).as_deref())?;
    if problems.iter().any(|problem| problem.kit().is_some()) {
        problems.retain(|problem| problem.kit().is_some());
    }
    for problem in problems {
        bench(problem, args)?;
    }
    Ok(())
}

/// Prints the table for one problem.
fn bench(problem: Problem, args: &Args) -> Result<()> {
    let options = build_options(args, problem);
    let task = Task::of(problem)?;
    let settings = KitSettings::of(problem)?;
    let scratch = Scratch::new(&problem.workspace.target_dir)?;
    let testkit = Testkit::build(problem, &options.features, &scratch)?;
    let generators = testkit.generators()?;

    let submission = Submission::of_bundle(task.builder(&options, &scratch), task.limits, None)?;
    let solution = Runner { program: submission.builds.program, launcher: &task.launcher };
    let floor = Runner {
        program: build_floor(problem, &options, &scratch)?,
        launcher: &Launcher::default(),
    };

    terminal::say(row(&problem.label(), COLUMNS.map(|(title, _)| title.into())));
    let path = scratch.file("input");
    for (recipe, feeds) in inputs_to_time(&task, &settings, &generators) {
        terminal::progress(format_args!("generating {recipe}"));
        let bytes = generate(&testkit, recipe, &path)?;
        for &feed in feeds {
            terminal::progress(format_args!("timing {recipe}, from a {}", feed.name()));
            let input = Input {
                path: &path,
                feed,
                stack_bytes: task.limits.stack_bytes,
                scratch: &scratch,
            };
            let memory = input.peak_memory(&solution)?;
            let times = input.race(&floor, &solution)?;
            let cells = [
                recipe.size.to_string(),
                bytes.to_string(),
                feed.name().into(),
                format!("{:.2}", times.floor * 1e3),
                format!("{:.2}", times.solution * 1e3),
                format!("{:.2}", times.ratio),
                format!("{:.2}", times.solution * 1e9 / bytes as f64),
                megabytes(memory),
                megabytes(input.peak_memory(&floor)?),
            ];

            let mut line = row(&format!("  {}", recipe.generator), cells);
            let limit = task.limits.time;
            if times.solution > limit.as_secs_f64() {
                line += &paint(
                    format_args!("  over the limit of {} ms", limit.as_millis()),
                    Colour::Red,
                );
            }
            terminal::say(line);
        }
    }
    Ok(())
}

/// Compiles the program that only reads, as a bundle is compiled.
fn build_floor(problem: Problem, options: &Options, scratch: &Scratch) -> Result<Program> {
    let path = scratch.file(&format!("floor{}", std::env::consts::EXE_SUFFIX));
    files::write(&scratch.file(SOURCE_NAME), include_str!("floor.rs"))?;
    let compiler = options.settings.compiler.command(problem.workspace.rustc());
    let mut rustc = rustc_on(compiler, scratch.folder());
    toolchain::stdout_of(rustc.args(["--edition=2021", "-O", "-o"]).arg(&path))?;
    Ok(Program::new(path))
}

/// Each input, with the ways in which the programs get it.
fn inputs_to_time<'a>(
    task: &Task,
    settings: &KitSettings,
    generators: &'a [String],
) -> Vec<(Recipe<'a>, &'static [Feed])> {
    // A named input file cannot be a pipe.
    let can_pipe = task.launcher.files.input.is_none();
    let feeds: &[Feed] = if can_pipe { &[Feed::File, Feed::Pipe] } else { &[Feed::File] };
    let mut inputs = Vec::new();
    for &size in &settings.bench_sizes {
        for generator in generators {
            inputs.push((Recipe { generator, size, seed: 1 }, feeds));
        }
    }
    if let Some(size) = settings.bench_piped_size.filter(|_| can_pipe) {
        inputs.push((Recipe { generator: &generators[0], size, seed: 1 }, &[Feed::Pipe]));
    }
    inputs
}

/// Writes an input to `path`, and returns its size in bytes.
fn generate(testkit: &Testkit, recipe: Recipe, path: &Path) -> Result<u64> {
    testkit.generate_file(recipe, path)?;
    let bytes = path.metadata().context("cannot read the generated input")?.len();
    // The system caches a file in pieces like those it was written in. Small ones
    // are slow to read, which slows the floor too and so flatters the ratio.
    if bytes <= MAX_REWRITTEN_BYTES {
        files::write(path, files::read(path)?)?;
    }
    Ok(bytes)
}

fn row(title: &str, cells: [String; COLUMNS.len()]) -> String {
    let mut line = format!("{title:<16}");
    for (cell, (_, width)) in cells.iter().zip(COLUMNS) {
        line += &format!(" {cell:>width$}");
    }
    line
}
