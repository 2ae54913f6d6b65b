//! `cargo xtask bench`: the compiled bundle against a program that only reads.

mod measure;

use crate::cli::{Args, Command};
use crate::error::{Context, Result};
use crate::judging::submission::Submission;
use crate::judging::testkit::{Recipe, Testkit};
use crate::project::toolchain;
use crate::project::{Problem, Workspace};
use crate::terminal::{self, megabytes};
use measure::{Feed, Input};

pub const COMMAND: Command = Command {
    name: "bench",
    operand: "[NAME]",
    summary: "Time a problem's bundle against a program that only reads the input",
    details: "Without NAME, every problem. Each generator runs at the crate's `bench-sizes`,\n\
              and the first also at its `bench-piped-size`. All figures are medians.",
    flags: &[],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    workspace
        .problems(args.name.as_deref())?
        .into_iter()
        .try_for_each(|problem| bench(&workspace, problem))
}

fn bench(workspace: &Workspace, problem: Problem) -> Result<()> {
    let mut sizes = problem.package.settings("testkit", "bench-sizes")?;
    if sizes.is_empty() {
        sizes.push(1000);
    }
    let piped_size = problem.package.setting("testkit", "bench-piped-size")?;
    let testkit = Testkit::build(problem)?;
    let Submission { program, scratch, .. } = Submission::build(workspace, problem)?;
    let floor =
        toolchain::build_like_a_judge(include_str!("floor.rs"), "2021", &scratch.file("floor.rs"))?;

    let both: &[Feed] = &[Feed::File, Feed::Pipe];
    let usual = sizes
        .iter()
        .flat_map(|&size| testkit.generators.iter().map(move |generator| (generator, size, both)));
    let huge = piped_size.map(|size| (&testkit.generators[0], size, &both[1..]));
    terminal::say(row(
        problem.name,
        ["size", "bytes", "from", "floor ms", "ms", "ratio", "ns/byte", "memory", "floor's"]
            .map(String::from),
    ));
    for (generator, size, feeds) in usual.chain(huge) {
        let (recipe, path) = (Recipe { generator, size, seed: 1 }, scratch.file("input"));
        terminal::progress(format_args!("generating {recipe}"));
        testkit.generate_file(recipe, &path)?;
        let bytes = path.metadata().context("cannot read the generated input")?.len();
        for &feed in feeds {
            terminal::progress(format_args!("timing {recipe}, from a {}", feed.name()));
            let input = Input { path: &path, feed };
            let memory = input.peak_memory(&program, &scratch)?;
            let times = input.race(&floor, &program)?;
            terminal::say(row(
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
                    megabytes(input.peak_memory(&floor, &scratch)?),
                ],
            ));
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
