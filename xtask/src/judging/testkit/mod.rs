//! Builds and runs a problem's *test kit*. That is its package's example `NAME-testkit`: one
//! program with the generators, and perhaps a brute force, a checker or an interactor. Its first
//! argument says which of those is wanted.

/// Common-io's own file, so that both ends agree.
#[path = "../../../../common-io/src/testkit/message.rs"]
mod message;
mod server;

pub use server::{Generated, NoReply, Server};

use super::builder::Builder;
use super::helper::{Helper, Role};
use super::tool::Tool;
use crate::bundler::Options;
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::process::{Limits, MEGABYTE};
use crate::project::settings::{BuildSettings, Convention};
use crate::project::{FeatureFlags, Problem};
use std::fmt::{self, Display};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

/// The largest input for `bench`, and how long it may take to write.
const MAX_INPUT_BYTES: u64 = 2048 * MEGABYTE;
const MAX_WRITING: Duration = Duration::from_secs(120);

/// A test kit that has been built.
pub struct Testkit<'a> {
    tool: Tool,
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
    /// Builds the kit of `problem`, and asks it which parts it has.
    pub fn build(problem: Problem, features: &FeatureFlags, scratch: &'a Scratch) -> Result<Self> {
        let Some(kit) = problem.kit() else { return fail_for_lack_of_kit(problem) };
        // Cargo builds every dev-dependency for an example, and may have to download
        // them. A bundle needs none, so cargo gets only the kits that fail as one.
        let options = Options {
            keep_unused: true,
            features: features.clone(),
            has_dev_dependencies: false,
            ..Options::new(BuildSettings::default())
        };
        let builder = Builder {
            problem: kit,
            options: &options,
            stack_bytes: Limits::GENEROUS.stack_bytes,
            scratch,
        };
        let tool = match builder.bundle(None) {
            Ok(built) => Tool::of_bundle(built),
            Err(_) => Tool::new(builder.release()?),
        };
        let parts = ask(&tool, "parts", scratch)?;
        Ok(Testkit { tool, scratch, parts })
    }

    /// The kit of `problem` if it has one. Only the kit can tell whether it has a checker or an
    /// interactor.
    pub fn if_any(
        problem: Problem,
        features: &FeatureFlags,
        scratch: &'a Scratch,
    ) -> Result<Option<Self>> {
        problem.kit().map(|_| Testkit::build(problem, features, scratch)).transpose()
    }

    /// Its checker or its interactor, if it has that.
    pub(super) fn helper(&self, role: Role) -> Option<Helper> {
        let tool = self.tool.with([if role == Role::Checker { "check" } else { "interact" }]);
        self.has(&role.to_string()).then_some(Helper {
            tool,
            convention: Convention::Testlib,
            role,
        })
    }

    /// Its brute force, if it has one. That reads an input, and prints the answer.
    pub fn brute_force(&self) -> Option<Tool> {
        self.has("brute").then(|| self.tool.with(["brute"]))
    }

    /// Starts it as a server, which handles many inputs in one process.
    pub fn serve(&self) -> Result<Server> {
        Server::start(&self.tool.program.with(["serve"]))
    }

    fn has(&self, part: &str) -> bool {
        self.parts.iter().any(|own| own == part)
    }

    /// The names of its generators. There is at least one.
    pub fn generators(&self) -> Result<Vec<String>> {
        let names = ask(&self.tool, "list", self.scratch)?;
        if names.is_empty() {
            return fail("the test kit has no generator");
        }
        Ok(names)
    }

    /// Writes an input that may be large to `path`.
    pub fn generate_file(&self, recipe: Recipe, path: &Path) -> Result<()> {
        let generator = self.generator(recipe);
        let limits =
            Limits { time: MAX_WRITING, output_bytes: MAX_INPUT_BYTES, ..Limits::GENEROUS };
        let run = generator.program.run_into(path, limits, self.scratch)?;
        match generator.output_of(run, limits) {
            Ok(_) => Ok(()),
            Err(cause) => fail(format_args!("the generator failed on {recipe}: {cause}")),
        }
    }

    /// The program that prints the input for `recipe`.
    pub fn generator(&self, recipe: Recipe) -> Tool {
        let Recipe { generator, size, seed } = recipe;
        self.tool.with(["generate", generator, &size.to_string(), &seed.to_string()])
    }
}

/// The error for a `problem` that needs a kit and has none.
pub fn fail_for_lack_of_kit<T>(problem: Problem) -> Result<T> {
    let example = problem.kit_name();
    let name = problem.full_name();
    files::fail_at(
        &problem.package.manifest,
        format_args!(
            "expected an example `{example}` with the generators and the brute force; \
             `cargo xtask new {name} --testkit` adds one"
        ),
    )
}

/// The lines that a `kit` prints when its one argument is `question`.
fn ask(kit: &Tool, question: &str, scratch: &Scratch) -> Result<Vec<String>> {
    let run = kit.program.with([question]).run(Stdio::null(), Limits::GENEROUS, scratch)?;
    match kit.output_of(run, Limits::GENEROUS) {
        Ok(text) => Ok(String::from_utf8_lossy(&text).lines().map(String::from).collect()),
        Err(cause) => fail(format_args!("the test kit failed: {cause}")),
    }
}
