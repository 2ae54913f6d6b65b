//! Asks rustc whether a bundle compiles, and what in it is unused.

use crate::bundler::syntax::print::{Printed, print};
use crate::bundler::syntax::tree::{Node, NodeId};
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::json::Json;
use crate::project::Workspace;
use crate::project::toolchain;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

const ERRORS_SHOWN: usize = 5;

/// The tokens that rustc points at as dead code or as unused imports.
pub type Unused = HashSet<NodeId>;

pub enum Verdict {
    Compiles(Unused),
    Fails {
        /// Each at the user's own file and line.
        errors: Vec<String>,
        /// The words that the errors quote.
        names: BTreeSet<String>,
    },
}

impl Verdict {
    pub fn or_refuse(self) -> Result<Unused> {
        match self {
            Verdict::Compiles(unused) => Ok(unused),
            Verdict::Fails { errors, .. } => {
                let shown = errors[..errors.len().min(ERRORS_SHOWN)].join("\n");
                fail(format_args!("the bundle does not compile\n{shown}"))
            }
        }
    }
}

pub struct Compiler<'a> {
    scratch: Scratch,
    edition: &'a str,
    header: &'a str,
}

impl<'a> Compiler<'a> {
    pub fn new(workspace: &Workspace, edition: &'a str, header: &'a str) -> Result<Self> {
        Ok(Compiler { scratch: Scratch::new(&workspace.target_dir)?, edition, header })
    }

    /// Numbers `program`, and checks it without generating code.
    pub fn check(&self, program: &mut Node) -> Result<Verdict> {
        program.number();
        let (printed, source) = (print(self.header, program), self.scratch.file("bundle.rs"));
        files::write(&source, &printed.text)?;
        let mut rustc = toolchain::rustc(&source, self.edition);
        rustc.args(["--emit=metadata", "--error-format=json", "-Awarnings"]);
        rustc.args(["--force-warn=dead_code", "--force-warn=unused_imports"]);
        let output = toolchain::output_of(rustc.arg("-o").arg(self.scratch.file("bundle.rmeta")))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let messages = toolchain::messages(&stderr);

        if output.status.success() {
            let is_unused = |message: &Json| {
                ["dead_code", "unused_imports"].contains(&message["code"]["code"].text())
            };
            let spans = messages.filter(is_unused).flat_map(|message| byte_ranges(&message));
            return Ok(Verdict::Compiles(spans.flat_map(|span| printed.ids_in(span)).collect()));
        }
        let (mut errors, mut names) = (Vec::new(), BTreeSet::new());
        for message in messages.filter(|message| message["level"].text() == "error") {
            let text = message["message"].text();
            let words = text
                .split('`')
                .skip(1)
                .step_by(2)
                .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
            names.extend(words.map(String::from));
            errors.extend(
                (!text.starts_with("aborting due to")).then(|| describe(&message, &printed)),
            );
        }
        if errors.is_empty() {
            errors.push(format!("rustc failed ({}): {}", output.status, stderr.trim_end()));
        }
        Ok(Verdict::Fails { errors, names })
    }
}

fn describe(message: &Json, printed: &Printed) -> String {
    let place = printed.place_at(byte_ranges(message).first().map_or(0, |span| span.start));
    let place = place.map(|place| format!("{place}:{}: ", place.column)).unwrap_or_default();
    let primary = toolchain::primary_spans(message).next();
    let label = primary.and_then(|span| span["label"].as_str()).map(|label| format!(": {label}"));
    format!("{place}{}{}", message["message"].text(), label.unwrap_or_default())
}

/// A span inside one of std's macros is followed out to the call.
fn byte_ranges(message: &Json) -> Vec<Range<usize>> {
    let in_bundle = |span: &Json| {
        let mut outwards = std::iter::successors(Some(span), |span| {
            Some(&span["expansion"]["span"]).filter(|s| **s != Json::Null)
        });
        let span = outwards.find(|span| span["file_name"].text().ends_with("bundle.rs"))?;
        Some(span["byte_start"].as_count()?..span["byte_end"].as_count()?)
    };
    toolchain::primary_spans(message).filter_map(in_bundle).collect()
}
