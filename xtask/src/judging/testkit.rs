//! A problem's generators and brute force: its example `NAME-testkit`, built
//! and run as a program.

use super::submission;
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::process::{self, Limits};
use crate::project::Problem;
use crate::project::toolchain;
use crate::terminal;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Testkit {
    program: PathBuf,
    /// Never none.
    pub generators: Vec<String>,
}

/// All that decides one generated input.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub generator: &'a str,
    pub size: usize,
    pub seed: u64,
}

impl Recipe<'_> {
    fn arguments(self) -> [String; 4] {
        ["generate".into(), self.generator.into(), self.size.to_string(), self.seed.to_string()]
    }
}

impl Display for Recipe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, size {}, seed {}", self.generator, self.size, self.seed)
    }
}

impl Testkit {
    pub fn build(problem: Problem) -> Result<Testkit> {
        let name = format!("{}-testkit", problem.name);
        if !problem.package.targets("example").any(|example| example["name"].text() == name) {
            let manifest = files::shown(problem.package.manifest());
            return fail(format_args!(
                "{manifest}: expected an example `{name}` with the generators and the brute force"
            ));
        }
        terminal::progress(format_args!("compiling {name}"));
        let mut cargo = toolchain::cargo();
        cargo.args([
            "build",
            "--quiet",
            "--release",
            "--message-format=json-render-diagnostics",
            "--example",
            &name,
        ]);
        let report = toolchain::stdout_of(problem.select(&mut cargo))?;
        let built =
            toolchain::messages(&report).filter(|entry| entry["target"]["name"].text() == name);
        let program = PathBuf::from(built.last().unwrap_or_default()["executable"].text());

        let list = toolchain::stdout_of(Command::new(&program).arg("list"))?;
        let generators = Vec::from_iter(list.lines().map(String::from));
        if generators.is_empty() {
            return fail(format_args!("{name} has no generator"));
        }
        Ok(Testkit { program, generators })
    }

    /// Writes an input of any size to `path`.
    pub fn generate_file(&self, recipe: Recipe, path: &Path) -> Result<()> {
        let mut command = Command::new(&self.program);
        command.args(recipe.arguments());
        toolchain::stdout_of(command.stdout(files::create(path)?)).map(drop)
    }

    /// Writes a small input to `path`, and returns it with the brute force's answer.
    pub fn generate_case(
        &self,
        recipe: Recipe,
        path: &Path,
        scratch: &Scratch,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        let run = |role: &str, args: &[String], stdin: Stdio| {
            let run = process::run(&self.program, args, stdin, Limits::GENEROUS, scratch)?;
            match submission::abnormal_end(&run, Limits::GENEROUS) {
                Some(fault) => {
                    fail(format_args!("the {role} failed on {recipe}: {}", fault.details))
                }
                None => Ok(run.stdout),
            }
        };
        let input = run("generator", &recipe.arguments(), Stdio::null())?;
        files::write(path, &input)?;
        Ok((input, run("brute force", &["brute".into()], files::open(path)?.into())?))
    }
}
