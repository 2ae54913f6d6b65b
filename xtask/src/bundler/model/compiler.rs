//! Asks rustc about a bundle, and turns its messages back into the user's own
//! places: an error at `solution.rs:212` is reported at `src/solve.rs:9`.

use super::diagnostics::Diagnostic;
use super::{Job, Layout};
use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::tree::{NodeId, Place};
use crate::error::{Context, Error, Result};
use crate::files::{self, Scratch};
use crate::project::Edition;
use crate::project::toolchain::{self, JudgeCompiler};
use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// What a bundle is called in rustc's messages and in panics.
pub const SOURCE_NAME: &str = "solution.rs";
const ERRORS_SHOWN: usize = 5;
const MAX_ERRORS: usize = 50;

/// A program to build from the finished bundle.
pub struct Product {
    pub flags: Vec<OsString>,
    pub path: PathBuf,
}

/// `rustc` on the bundle that is saved in `folder`.
pub fn rustc_on(mut rustc: Command, folder: &Path) -> Command {
    let mut remap = OsString::from("--remap-path-prefix=");
    remap.extend([folder.as_os_str(), "=".as_ref()]);
    rustc.arg("--crate-name=main").arg(remap).arg(folder.join(SOURCE_NAME));
    rustc
}

pub struct Compiler<'a> {
    target_dir: &'a Path,
    judge: &'a JudgeCompiler,
    edition: Edition,
    libraries: Vec<String>,
}

impl<'a> Compiler<'a> {
    pub fn new(job: &Job<'a>, layout: &Layout) -> Self {
        Compiler {
            target_dir: &job.problem.workspace.target_dir,
            judge: &job.options.settings.compiler,
            edition: layout.edition,
            libraries: layout.provided_flags.clone(),
        }
    }

    /// The flags that any build of the bundle needs, but for the judge's `cfg`s.
    pub fn flags(&self) -> Vec<String> {
        self.flags_under(self.edition)
    }

    fn flags_under(&self, edition: Edition) -> Vec<String> {
        [&[format!("--edition={edition}")], &self.libraries[..]].concat()
    }

    /// Checks the bundle as the judge sees it, with the warnings of dead code.
    pub fn analyse<'p>(&self, printed: &'p Printed) -> Result<Report<'p>> {
        self.check(printed, self.flags(), &["dead_code"])
    }

    /// Checks the bundle under another edition, with the warnings of some `lints`.
    pub fn lint<'p>(
        &self,
        printed: &'p Printed,
        edition: Edition,
        lints: &[&str],
    ) -> Result<Report<'p>> {
        let mut flags = self.flags_under(edition);
        flags.push("--cap-lints=warn".into());
        self.check(printed, flags, lints)
    }

    fn check<'p>(
        &self,
        printed: &'p Printed,
        flags: Vec<String>,
        lints: &[&str],
    ) -> Result<Report<'p>> {
        let scratch = self.save(printed)?;
        let mut rustc = self.command(&scratch);
        rustc.args(flags).args(self.judge.cfg_flags());
        rustc.args(lints.iter().map(|lint| format!("--force-warn={lint}")));
        rustc.args(["--emit=metadata", "--out-dir"]).arg(scratch.folder());
        Ok(Report::new(&toolchain::output_of(&mut rustc)?, printed))
    }

    /// Compiles and links the bundle with the judge's `cfg`s, and if it tests
    /// any of them, at the same time without.
    pub fn build<'p>(&self, printed: &'p Printed, product: Option<&Product>) -> Result<Report<'p>> {
        let scratch = self.save(printed)?;
        let rustc = || {
            let mut rustc = self.command(&scratch);
            rustc.args(self.flags());
            rustc
        };
        let is_tested = self.judge.cfg_names().any(|name| printed.text.contains(name));
        let without_cfgs = is_tested.then(|| {
            let folder = scratch.file("plain");
            files::create_folder(&folder)?;
            let mut rustc = rustc();
            rustc
                .arg("--out-dir")
                .arg(folder)
                .stderr(Stdio::piped())
                .spawn()
                .context("cannot run rustc")
        });
        let mut as_judge = rustc();
        match product {
            Some(Product { flags, path }) => as_judge.args(flags).arg("-o").arg(path),
            None => as_judge.arg("--out-dir").arg(scratch.folder()),
        };
        let output = toolchain::output_of(as_judge.args(self.judge.cfg_flags()));
        let plain = without_cfgs.map(|rustc| rustc?.wait_with_output().context("cannot run rustc"));
        let (output, plain) = (output?, plain.transpose()?);
        Ok(Report::new(
            plain.as_ref().filter(|_| output.status.success()).unwrap_or(&output),
            printed,
        ))
    }

    fn save(&self, printed: &Printed) -> Result<Scratch> {
        let scratch = Scratch::new(self.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), &printed.text).map(|()| scratch)
    }

    /// Judges optimise, which turns debug assertions off.
    fn command(&self, scratch: &Scratch) -> Command {
        let mut rustc = rustc_on(self.judge.command(), scratch.folder());
        rustc.args(["--error-format=json", "-Awarnings", "-Cdebug-assertions=off"]);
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
        let words = quotes.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.map(String::from).collect()
    }

    /// The names of what rustc calls dead.
    pub fn dead_tokens(&self) -> HashSet<NodeId> {
        let spans = self.with_code(&["dead_code"]).flat_map(|message| message.spans.clone());
        spans.flat_map(|span| self.printed.ids_in(span)).collect()
    }

    /// The warnings of these lints: each token that one points at, and what it says.
    pub fn warnings(&self, lints: &[&str]) -> Vec<(NodeId, &str)> {
        let spans =
            self.with_code(lints).flat_map(|it| it.spans.iter().map(|span| (span, &*it.message)));
        spans.filter_map(|(span, text)| Some((self.printed.id_at(span.start)?, text))).collect()
    }

    /// The changes that rustc is sure of, for the warnings of these lints.
    pub fn mends(&self, lints: &[&str]) -> Vec<Suggestion> {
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
