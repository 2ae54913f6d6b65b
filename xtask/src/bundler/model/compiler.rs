//! Asks rustc about a bundle, and turns its messages back into the user's own
//! places: an error at `solution.rs:212` is reported at `src/solve.rs:9`.

use super::diagnostics::Diagnostic;
use super::{Job, Layout};
use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::tree::{NodeId, Place};
use crate::bundler::syntax::words_in;
use crate::error::{Error, Result};
use crate::files::{self, Scratch};
use crate::parallel;
use crate::project::Edition;
use crate::project::toolchain::{self, JudgeCompiler};
use std::collections::BTreeSet;
use std::ffi::OsString;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::mpsc::Sender;

/// What a bundle is called in rustc's messages and in panics.
pub const SOURCE_NAME: &str = "solution.rs";
pub const CRATE_NAME: &str = "main";
const ERRORS_SHOWN: usize = 5;
const MAX_ERRORS: usize = 50;

/// A program to build from the finished bundle.
pub struct Product {
    pub flags: Vec<OsString>,
    pub path: PathBuf,
    /// Is told as early as possible which crates the program does not use, by their root files.
    pub on_load: Option<Sender<Vec<PathBuf>>>,
}

/// `rustc` on the bundle that is saved in `folder`.
pub fn rustc_on(mut rustc: Command, folder: &Path) -> Command {
    let mut remap = OsString::from("--remap-path-prefix=");
    remap.extend([folder.as_os_str(), "=".as_ref()]);
    rustc.args(["--crate-name", CRATE_NAME]).arg(remap).arg(folder.join(SOURCE_NAME));
    rustc
}

pub struct Compiler<'a> {
    target_dir: &'a Path,
    judge: &'a JudgeCompiler,
    edition: Edition,
    /// For the provided crates, and the linker.
    linking_flags: Vec<String>,
}

impl<'a> Compiler<'a> {
    pub fn new(job: &Job<'a>, layout: &Layout, linking_flags: Vec<String>) -> Self {
        Compiler {
            target_dir: &job.problem.workspace.target_dir,
            judge: &job.options.settings.compiler,
            edition: layout.edition,
            linking_flags,
        }
    }

    /// Checks the bundle under another edition, with the warnings of some `lints`.
    pub fn lint<'p>(
        &self,
        printed: &'p Printed,
        edition: Edition,
        lints: &[&str],
    ) -> Result<Report<'p>> {
        let scratch = self.save(printed)?;
        let mut rustc = self.as_judge(&scratch, edition);
        rustc.arg("--cap-lints=warn").args(lints.iter().map(|lint| format!("--force-warn={lint}")));
        rustc.args(["--emit=metadata", "--out-dir"]).arg(scratch.folder());
        Ok(Report::new(&toolchain::output_of(&mut rustc)?, printed))
    }

    /// Compiles and links the bundle as the judge does. At the same time, cargo's
    /// compiler makes its IR for each of the `variants`: flags, and variables to unset.
    pub fn build<'p>(
        &self,
        printed: &'p Printed,
        product: Option<&Product>,
        variants: &[(&[String], &[String])],
    ) -> Result<(Report<'p>, Vec<String>)> {
        let scratch = self.save(printed)?;
        let mut as_judge = self.as_judge(&scratch, self.edition);
        match product {
            Some(Product { flags, path, .. }) => as_judge.args(flags).arg("-o").arg(path),
            None => as_judge.arg("--out-dir").arg(scratch.folder()),
        };
        let mut commands = vec![as_judge];
        let paths =
            Vec::from_iter((0..variants.len()).map(|at| scratch.file(&format!("variant{at}.ll"))));
        for (&(flags, variables), path) in variants.iter().zip(&paths) {
            let mut rustc = rustc_on(toolchain::rustc(), scratch.folder());
            rustc.args(["--error-format=json", "--emit=llvm-ir", "-o"]).arg(path);
            rustc.arg(format!("--edition={}", self.edition)).args(flags);
            variables.iter().for_each(|name| _ = rustc.env_remove(name));
            commands.push(rustc);
        }
        if variants.is_empty() && self.judge.cfg_names().any(|name| printed.text.contains(name)) {
            let mut without_cfgs = self.command(&scratch, self.edition);
            without_cfgs.args(["--emit=metadata", "-o"]).arg(scratch.file("plain.rmeta"));
            commands.push(without_cfgs);
        }
        let outputs: Vec<Output> = parallel::map(&mut commands, toolchain::output_of)
            .into_iter()
            .collect::<Result<_>>()?;
        let output = outputs.iter().find(|output| !output.status.success()).unwrap_or(&outputs[0]);
        let texts = paths.iter().map(|path| files::read_text(path).unwrap_or_default());
        Ok((Report::new(output, printed), texts.collect()))
    }

    fn save(&self, printed: &Printed) -> Result<Scratch> {
        let scratch = Scratch::new(self.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), &printed.text).map(|()| scratch)
    }

    fn as_judge(&self, scratch: &Scratch, edition: Edition) -> Command {
        let mut rustc = self.command(scratch, edition);
        rustc.args(self.judge.cfg_flags());
        rustc
    }

    /// Judges optimise, which turns debug assertions off.
    fn command(&self, scratch: &Scratch, edition: Edition) -> Command {
        let mut rustc = rustc_on(self.judge.command(), scratch.folder());
        rustc.args(["--error-format=json", "-Awarnings", "-Cdebug-assertions=off"]);
        rustc.arg(format!("--edition={edition}")).args(&self.linking_flags);
        rustc
    }
}

/// Puts `text` before a token, and removes so many tokens from that one on.
pub struct Suggestion {
    pub before: NodeId,
    pub removed: usize,
    pub text: String,
}

/// What rustc said.
pub struct Report<'p> {
    printed: &'p Printed,
    messages: Vec<Diagnostic>,
    /// Each at the user's own file and line. None if it compiled.
    pub errors: Vec<String>,
}

impl<'p> Report<'p> {
    fn new(output: &Output, printed: &'p Printed) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let mut report = Report { printed, messages: Diagnostic::all_in(&stderr), errors: vec![] };
        if !output.status.success() {
            let origins = printed.line_origins();
            report.errors = report
                .error_messages()
                .take(MAX_ERRORS)
                .map(|message| report.describe(message, &origins))
                .collect();
            if report.errors.is_empty() {
                report.errors.push(format!(
                    "rustc failed ({}): {}",
                    output.status,
                    stderr.trim_end()
                ));
            }
        }
        report
    }

    /// The first token of each error.
    pub fn error_tokens(&self) -> Vec<NodeId> {
        self.error_messages()
            .flat_map(|message| message.spans.clone())
            .filter_map(|span| self.printed.id_at(span.start))
            .collect()
    }

    /// The words that the errors quote.
    pub fn quoted_names(&self) -> BTreeSet<String> {
        let texts =
            self.error_messages().flat_map(|error| error.notes.iter().chain([&error.message]));
        let quotes = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
        let words = quotes.flat_map(words_in);
        words.map(String::from).collect()
    }

    /// The changes that rustc is sure of, for the warnings of these lints.
    pub fn suggestions(&self, lints: &[&str]) -> Vec<Suggestion> {
        let fixes = self.with_code(lints).flat_map(|warning| warning.fixes.clone());
        let suggestions = fixes.filter_map(|(span, text)| {
            let before = self.printed.ids_in(span.start..usize::MAX).next()?;
            Some(Suggestion { before, removed: self.printed.ids_in(span).count(), text })
        });
        suggestions.collect()
    }

    fn with_code<'s>(&'s self, codes: &[&str]) -> impl Iterator<Item = &'s Diagnostic> {
        self.messages.iter().filter(move |message| codes.contains(&&*message.code))
    }

    fn error_messages(&self) -> impl Iterator<Item = &Diagnostic> {
        self.messages.iter().filter(|message| message.is_error)
    }

    /// The place and the cause, then rustc's snippet and help.
    fn describe(&self, message: &Diagnostic, origins: &[Option<Place>]) -> String {
        let place = message.spans.first().and_then(|span| self.printed.place_at(span.start));
        let place = place.map(|place| format!("{place}:{}: ", place.column)).unwrap_or_default();
        let label = message.label.as_ref().map(|label| format!(": {label}"));
        let cause = &message.message;
        let rendered = message.rendered.trim_end().lines().skip(cause.lines().count());
        let snippet = rendered.enumerate().filter(|(at, line)| *at > 0 || !line.contains("--> "));
        let snippet = snippet.map(|(_, line)| format!("\n{}", renumber(line, origins)));
        format!("{place}{cause}{}{}", label.unwrap_or_default(), String::from_iter(snippet))
    }
}

/// The error for a bundle with these `errors`.
pub fn refusal(errors: &[String]) -> Error {
    let shown = errors[..errors.len().min(ERRORS_SHOWN)].join("\n\n");
    Error::Failed(format!("the bundle does not compile\n{shown}"))
}

/// A line of a snippet, with the user's line number in place of the bundle's.
fn renumber(line: &str, origins: &[Option<Place>]) -> String {
    let origin =
        |number: &str| origins.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.as_ref();
    if let Some((arrow, rest)) = line.split_once(&format!(" {SOURCE_NAME}:"))
        && let Some(place) = rest.split(':').next().and_then(origin)
    {
        return format!("{arrow} {place}");
    }
    let width = line.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(0).saturating_sub(1);
    match origin(line[..width].trim()) {
        Some(place) => format!("{:>width$}{}", place.line, &line[width..]),
        None => line.into(),
    }
}
