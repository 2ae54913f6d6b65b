//! A problem's generators, brute force, checker and interactor: its example
//! `NAME-testkit`, built and run as a program.

/// Common-io's own file, so that both ends agree.
#[path = "../../../../common-io/src/testkit/message.rs"]
mod message;
mod server;

pub use server::{NoReply, Server};

use super::built::Built;
use super::helper::Helper;
use super::report;
use super::verdict::Fault;
use crate::bundler::{Options, SourceMap};
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::process::{Limits, MEGABYTE, Program, Run};
use crate::project::settings::{BuildSettings, Convention};
use crate::project::{Build, FeatureFlags, Problem};
use crate::terminal;
use std::fmt::{self, Display};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

/// The largest input for `bench`, and how long it may take to write.
const MAX_INPUT_BYTES: u64 = 2048 * MEGABYTE;
const MAX_WRITING: Duration = Duration::from_secs(120);

pub struct Testkit<'a> {
    program: Program,
    pub source_map: SourceMap,
    scratch: &'a Scratch,
    /// Those of "brute", "checker" and "interactor" that it has.
    parts: Vec<String>,
}

/// All that decides one generated input.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub generator: &'a str,
    pub size: usize,
    pub seed: u64,
}

impl Display for Recipe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, size {}, seed {}", self.generator, self.size, self.seed)
    }
}

impl<'a> Testkit<'a> {
    pub fn build(problem: Problem, features: &FeatureFlags, scratch: &'a Scratch) -> Result<Self> {
        let Some(kit) = problem.kit() else {
            return fail(format_args!(
                "{}: expected an example `{}` with the generators and the brute force; `cargo xtask \
                 new {} --testkit` adds one",
                files::shown(&problem.package.manifest),
                problem.kit_name(),
                problem.full_name()
            ));
        };
        // Cargo builds every dev-dependency for an example, and may have to download
        // them. A bundle needs none, so cargo gets only the kits that fail as one.
        let options = Options {
            keep_unused: true,
            features: features.clone(),
            has_dev_dependencies: false,
            ..Options::new(BuildSettings::default())
        };
        let (program, source_map) = match Built::fetch(kit, &options, 0, scratch, None) {
            Ok(built) => (built.program(), built.source_map),
            Err(_) => (build_with_cargo(kit, features)?, SourceMap::default()),
        };
        let program = program.unmeasured();
        // A kit on an older common-io has a brute force, and knows no `parts`.
        let parts = program.with(["parts"]).run(Stdio::null(), Limits::GENEROUS, scratch)?;
        let parts = Fault::of(&parts, Limits::GENEROUS)
            .map_or(lines(&parts.stdout), |_| vec!["brute".into()]);
        Ok(Testkit { program, source_map, scratch, parts })
    }

    /// The kit, if it may have a checker or an interactor. Reading its source
    /// tells that, and spares `judge` building the others.
    pub fn for_judging(
        problem: Problem,
        features: &FeatureFlags,
        scratch: &'a Scratch,
    ) -> Result<Option<Self>> {
        let source = problem.kit().and_then(|kit| files::read_text(&kit.target.root).ok());
        let adds_one = |line: &str| {
            !line.trim_start().starts_with("//")
                && [".checker(", ".interactor("].iter().any(|call| line.contains(call))
        };
        if !source.is_some_and(|source| source.lines().any(adds_one)) {
            return Ok(None);
        }
        let kit = Testkit::build(problem, features, scratch);
        kit.map(Some)
            .or_else(|cause| fail(format_args!("JE: cannot build {}: {cause}", problem.kit_name())))
    }

    /// Its "checker" or its "interactor".
    pub(super) fn helper(&self, role: &'static str) -> Option<Helper> {
        let program = self.program.with([if role == "checker" { "check" } else { "interact" }]);
        let source_map = self.source_map.clone();
        self.has(role).then_some(Helper {
            program,
            convention: Convention::Testlib,
            role,
            source_map,
        })
    }

    /// It reads an input, and prints the answer.
    pub fn brute_force(&self) -> Option<Program> {
        self.has("brute").then(|| self.program.with(["brute"]))
    }

    pub fn serve(&self) -> Result<Server> {
        Server::start(&self.program.with(["serve"]))
    }

    fn has(&self, part: &str) -> bool {
        self.parts.iter().any(|own| own == part)
    }

    /// There is at least one.
    pub fn generators(&self) -> Result<Vec<String>> {
        let run = self.program.with(["list"]).run(Stdio::null(), Limits::GENEROUS, self.scratch)?;
        let names = output_of(run, Limits::GENEROUS, &self.source_map);
        match lines(&names.map_err(|cause| format!("the test kit failed: {cause}"))?) {
            none if none.is_empty() => fail("the test kit has no generator"),
            names => Ok(names),
        }
    }

    /// Writes an input that may be large to `path`.
    pub fn generate_file(&self, recipe: Recipe, path: &Path) -> Result<()> {
        let limits = Limits { time: MAX_WRITING, ..Limits::GENEROUS };
        let run = self.generator(recipe).run_into(path, MAX_INPUT_BYTES, limits, self.scratch)?;
        match output_of(run, limits, &self.source_map) {
            Ok(_) => Ok(()),
            Err(cause) => fail(format_args!("the generator failed on {recipe}: {cause}")),
        }
    }

    pub fn generator(&self, Recipe { generator, size, seed }: Recipe) -> Program {
        self.program.with(["generate", generator, &size.to_string(), &seed.to_string()])
    }
}

/// What a trusted program printed. An error says how it failed.
pub fn output_of(run: Run, limits: Limits, source_map: &SourceMap) -> Result<Vec<u8>> {
    let Some(fault) = Fault::of(&run, limits) else { return Ok(run.stdout) };
    let said = source_map.translate(&report::ending(&run.stderr));
    fail(format!("{}\n{said}", fault.details).trim_end())
}

fn lines(text: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(text).lines().map(String::from).collect()
}

fn build_with_cargo(kit: Problem, features: &FeatureFlags) -> Result<Program> {
    terminal::progress(format_args!("compiling {}", kit.name));
    let mut cargo = Build::command("build");
    let build = Build::run(kit.select(cargo.arg("--release").args(kit.target_flags()), features))?;
    match build.executable(kit.target) {
        Some(path) => Ok(Program::new(path)),
        None => fail(format_args!("cargo failed ({}):\n{}", build.status, build.stderr)),
    }
}
