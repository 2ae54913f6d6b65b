//! The keys under `[package.metadata.judge]` and `[package.metadata.testkit]`, as typed values.
//!
//! A subtable with a problem's name overrides them for that problem, and the same tables under
//! `[workspace.metadata]` give defaults. `table` knows those layers.

mod build;
mod table;

pub use build::{BuildSettings, VersionCheck};
pub use table::Table;

use super::Problem;
use crate::error::{Result, fail};
use crate::files;
use crate::json::Json;
use std::path::PathBuf;
use std::time::Duration;
use table::{count, text, texts};

const JUDGE_KEYS: &[&str] = &[
    "url",
    "time-limit-ms",
    "memory-limit-mb",
    "stack-limit-mb",
    "compare",
    "ignore-case",
    "tolerance",
    "checker",
    "interactor",
    "convention",
    "cfg",
    "rustc",
    "rust-version",
    "provided",
    "input-file",
    "output-file",
    "submit",
    "interactive",
    "title",
    "edition",
    "source-limit-bytes",
    "cases",
];
const KIT_KEYS: &[&str] = &["stress-size", "bench-sizes", "bench-piped-size"];

/// What the user has set about judging a problem. `Task` fills in what is missing.
pub struct JudgeSettings {
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: Option<u64>,
    pub stack_limit_mb: Option<u64>,
    pub by_tokens: bool,
    pub ignores_case: bool,
    pub tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub convention: Convention,
    pub files: NamedFiles,
    pub is_interactive: bool,
}

/// The files that a solution uses in place of the standard streams.
#[derive(Clone, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Testlib,
    Kattis,
    /// That of the IOI and most national olympiads. It is for checkers only.
    Cms,
}

/// The program that `--submit` hands a bundle to.
pub struct SubmitSettings {
    pub program: PathBuf,
    /// They may hold `{url}`, `{id}` and `{file}`.
    pub arguments: Vec<String>,
    pub url: Option<String>,
}

/// The sizes at which `stress` and `bench` run a problem's generators.
pub struct KitSettings {
    pub stress_size: usize,
    pub bench_sizes: Vec<usize>,
    pub bench_piped_size: Option<usize>,
}

impl JudgeSettings {
    /// Reads the keys of `problem`. Fails if a limit is no whole number.
    pub fn of(problem: Problem) -> Result<JudgeSettings> {
        let table = Table::judge(problem);
        let conventions = [
            ("testlib", Convention::Testlib),
            ("kattis", Convention::Kattis),
            ("cms", Convention::Cms),
        ];
        Ok(JudgeSettings {
            time_limit: table.count("time-limit-ms")?.map(|ms| Duration::from_millis(ms as u64)),
            memory_limit_mb: table.count("memory-limit-mb")?.map(|mb| mb as u64),
            stack_limit_mb: table
                .get("stack-limit-mb", "a whole number from 1 up", count)
                .map(|mb| mb as u64),
            by_tokens: table.choice("compare", &[("lines", false), ("tokens", true)]),
            ignores_case: table.flag("ignore-case"),
            tolerance: tolerance(table),
            checker: table.path("checker"),
            interactor: table.path("interactor"),
            convention: table.choice("convention", &conventions),
            files: NamedFiles {
                input: file_name(table, "input-file"),
                output: file_name(table, "output-file"),
            },
            is_interactive: table.flag("interactive"),
        })
    }
}

/// Reads the key `tolerance`, and warns of one that has probably lost its minus.
fn tolerance(table: Table) -> Option<f64> {
    let not_negative = |value: &Json| value.as_number().filter(|number| *number >= 0.0);
    let tolerance = table.get("tolerance", "a number from 0 up, such as 1e-6", not_negative)?;
    if tolerance >= 1.0 {
        let meant = if tolerance > 1.0 { 1.0 / tolerance } else { 1e-6 };
        table.warn(
            "tolerance",
            &format!("is {tolerance:e}, which accepts nearly anything; is {meant:.0e} meant?"),
        );
    }
    Some(tolerance)
}

fn file_name(table: Table, key: &str) -> Option<String> {
    table.get(key, "a file's name without a folder", |value| {
        text(value).filter(|name| files::is_plain_name(name))
    })
}

impl SubmitSettings {
    /// Reads the key `submit` of `problem`, and fails if that cannot be run as it is.
    pub fn of(problem: Problem) -> Result<SubmitSettings> {
        let table = Table::judge(problem);
        let words = match table.value("submit") {
            Some(list @ Json::Array(_)) => texts(list).unwrap_or_default(),
            _ => Vec::new(),
        };
        let Some((program, arguments)) = words.split_first() else {
            return fail(format_args!(
                "{}: --submit needs a program and its arguments as a list, such as \
                 submit = [\"pbcopy\"] for the clipboard",
                table.place("submit")
            ));
        };

        let url = table.value("url").and_then(text);
        let needs_url =
            arguments.iter().any(|word| word.contains("{url}") || word.contains("{id}"));
        if needs_url && url.is_none() {
            return fail(format_args!("{} is not set, and `submit` needs it", table.place("url")));
        }

        let is_path = program.contains(std::path::is_separator);
        let program =
            if is_path { table.folder_of("submit").join(program) } else { program.into() };
        Ok(SubmitSettings { program, arguments: arguments.into(), url })
    }
}

impl KitSettings {
    /// Reads the keys of `problem`, with their defaults.
    pub fn of(problem: Problem) -> Result<KitSettings> {
        let table = Table::testkit(problem);
        let sizes = table.counts("bench-sizes")?;
        Ok(KitSettings {
            stress_size: table.count("stress-size")?.unwrap_or(8),
            bench_sizes: if sizes.is_empty() { vec![1000] } else { sizes },
            bench_piped_size: table.count("bench-piped-size")?,
        })
    }
}
