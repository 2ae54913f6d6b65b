//! `cargo xtask new`: a problem's crate, or the problems of a contest.

mod alphabets;
mod change;
mod companion;
mod dependencies;
mod entry_point;
mod kit;
mod listen;
mod members;
mod message;
mod names;
mod samples;
mod scaffold;

use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Error, Result};
use crate::files::shown;
use crate::project::settings::Table;
use crate::project::{CaseFolder, CaseSource, Workspace};
use crate::terminal::indent;
use change::Change;
use names::Wanted;
use scaffold::Heading;

const TESTKIT: Flag =
    Flag::new("--testkit", "Add a brute force and a generator to each CONTEST/PROBLEM");
const LISTEN: Flag = Flag::new(
    "--listen",
    "Take the contest NAME's problems from the Competitive Companion extension",
);
const PORT: Flag = Flag::new(
    "--port N",
    "Listen on this port (default: the first free one that the extension uses)",
);

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "new",
    names: Names::AtLeastOne,
    summary: "Create a contest's problems, or a crate for one problem",
    details: "CONTEST/PROBLEM makes or extends the package CONTEST, with a blank file for the\n\
              problem: the workspace's blank.rs, if it has one. A plain NAME makes a crate that\n\
              solves a tiny problem, with a case, a brute force and a generator.",
    flags: &[&[TESTKIT, LISTEN, PORT]],
    run,
};

fn run(args: &Args) -> Result<()> {
    let misuse = |cause: &str| Err(Error::Usage(cause.into()));
    if args.has(LISTEN) {
        let Ok(port) = args.number(PORT, 0)?.map(u16::try_from).transpose() else {
            return misuse("--port needs a number up to 65535");
        };
        return match &args.names[..] {
            [contest] if !args.has(TESTKIT) && !contest.contains('/') => {
                names::check_contest(contest)?;
                companion::receive(&Workspace::current()?.root, contest, port)
            }
            _ => misuse("--listen takes one contest's name, and no --testkit"),
        };
    }
    if args.has(PORT) {
        return misuse("--port goes with --listen");
    }

    let wanted: Vec<Wanted> =
        args.names.iter().map(|name| Wanted::parse(name)).collect::<Result<_>>()?;
    // `new round a b` is a usual slip for `new round/a round/b`.
    let likely_contest = match wanted[..] {
        [Wanted::Crate(contest) | Wanted::Problem { contest, .. }, _, ..] => contest,
        _ => "CONTEST",
    };
    Change::make(&Workspace::current()?.root, |change| {
        for wanted in &wanted {
            match *wanted {
                Wanted::Crate(name) => scaffold::add_crate(change, name, likely_contest)?,
                Wanted::Problem { contest, name } => add_to_contest(change, contest, name, args)?,
            }
        }
        Ok(())
    })
}

/// Adds a problem, its test kit, or both.
fn add_to_contest(change: &mut Change, contest: &str, name: &str, args: &Args) -> Result<()> {
    let wants_only_kit = args.has(TESTKIT) && scaffold::has_problem(change, contest, name);
    let is_new_contest = change.package(contest).is_none();
    let full_name = format!("{contest}/{name}");
    if !wants_only_kit {
        scaffold::add_problem(change, contest, name, &Heading::plain(name))?;
        tell_next_steps(change, &full_name)?;
    }
    if is_new_contest {
        dependencies::mention_provided(change, &full_name)?;
    }
    if args.has(TESTKIT) {
        kit::add(change, contest, name)?;
    }
    Ok(())
}

/// Says what the browser extension would have done for the problem.
fn tell_next_steps(change: &mut Change, full_name: &str) -> Result<()> {
    let problem = change.workspace.problem(Some(full_name), "one problem")?;
    let sample = CaseFolder::of(problem, CaseSource::Usual).path.join("sample-1");
    let steps = format!(
        "save its samples as {}.in and .ans, and so on\n\
         to choose its judge, set `url` under [{}] in {}",
        shown(&sample),
        Table::judge(problem).own_name(),
        shown(&problem.package.manifest)
    );
    change.tell(indent(&steps));
    Ok(())
}
