//! `cargo xtask bench`: the compiled bundle against a program that only reads.

mod measure;

use super::{BUILD_FLAGS, build_options, bundled};
use crate::bundler::{SOURCE_NAME, rustc_on};
use crate::cli::{Args, Command, Names};
use crate::error::{Context, Result};
use crate::files::{self, Scratch};
use crate::judging::testkit::{Recipe, Testkit};
use crate::project::settings::{JudgeSettings, KitSettings};
use crate::project::{Problem, Workspace, toolchain};
use crate::terminal::{self, megabytes, paint};
use measure::{Feed, Input};

/// An input up to this size is written again in one piece.
const MAX_REWRITTEN_BYTES: u64 = 256 << 20;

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
    let mut problems = workspace.problems(args.name())?;
    if problems.iter().any(|problem| problem.kit().is_some()) {
        problems.retain(|problem| problem.kit().is_some());
    }
    problems.into_iter().try_for_each(|problem| bench(problem, args))
}

fn bench(problem: Problem, args: &Args) -> Result<()> {
    let options = build_options(args, problem);
    let KitSettings { bench_sizes: sizes, bench_piped_size: piped_size, .. } =
        KitSettings::of(problem)?;
    let scratch = Scratch::new(&problem.workspace.target_dir)?;
    let testkit = Testkit::build(problem, &options.features, &scratch)?;
    let generators = testkit.generators()?;

    let submission = bundled(problem, &options, &JudgeSettings::of(problem)?, &scratch)?;
    let (program, limits) = (submission.program.path, submission.limits);
    let floor = scratch.file(&format!("floor{}", std::env::consts::EXE_SUFFIX));
    files::write(&scratch.file(SOURCE_NAME), include_str!("floor.rs"))?;
    let mut rustc = rustc_on(options.settings.compiler.command(), scratch.folder());
    toolchain::stdout_of(rustc.args(["--edition=2021", "-O", "-o"]).arg(&floor))?;

    let both: &[Feed] = &[Feed::File, Feed::Pipe];
    let usual = sizes
        .iter()
        .flat_map(|&size| generators.iter().map(move |generator| (generator, size, both)));
    let huge = piped_size.map(|size| (&generators[0], size, &both[1..]));
    terminal::say(row(
        &problem.label(),
        ["size", "bytes", "from", "floor ms", "ms", "ratio", "ns/byte", "memory", "floor's"]
            .map(String::from),
    ));
    for (generator, size, feeds) in usual.chain(huge) {
        let (recipe, path) = (Recipe { generator, size, seed: 1 }, scratch.file("input"));
        terminal::progress(format_args!("generating {recipe}"));
        testkit.generate_file(recipe, &path)?;
        let bytes = path.metadata().context("cannot read the generated input")?.len();
        // The system caches a file in pieces like those it was written in. Small ones
        // are slow to read, which slows the floor too and so flatters the ratio.
        if bytes <= MAX_REWRITTEN_BYTES {
            files::write(&path, files::read(&path)?)?;
        }
        for &feed in feeds {
            terminal::progress(format_args!("timing {recipe}, from a {}", feed.name()));
            let input =
                Input { path: &path, feed, stack_bytes: limits.stack_bytes, scratch: &scratch };
            let memory = input.peak_memory(&program)?;
            let times = input.race(&floor, &program)?;
            let mut line = row(
                &format!("  {generator}"),
                [
                    size.to_string(),
                    bytes.to_string(),
                    feed.name().into(),
                    format!("{:.2}", times.floor * 1e3),
                    format!("{:.2}", times.program * 1e3),
                    format!("{:.2}", times.ratio),
                    format!("{:.2}", times.program * 1e9 / bytes as f64),
                    megabytes(memory),
                    megabytes(input.peak_memory(&floor)?),
                ],
            );
            if times.program > limits.time.as_secs_f64() {
                line += &paint(
                    format_args!("  over the limit of {} ms", limits.time.as_millis()),
                    false,
                );
            }
            terminal::say(line);
        }
    }
    Ok(())
}

fn row(title: &str, cells: [String; 9]) -> String {
    let padded = cells
        .iter()
        .zip([6, 10, 4, 8, 8, 6, 7, 8, 8])
        .map(|(cell, width)| format!(" {cell:>width$}"));
    format!("{title:<16}{}", String::from_iter(padded))
}
