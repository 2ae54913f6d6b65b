//! The keys under `[package.metadata.judge]` and `[package.metadata.testkit]`.
//! A subtable with a problem's name overrides them for that problem, and the same
//! tables under `[workspace.metadata]` give defaults.

use super::judges::{Judge, LIBRARY_CHECKER};
use super::toolchain::{self, JudgeCompiler};
use super::{CaseFolder, Edition, Problem, RustVersion, library_checker};
use crate::error::{Result, fail};
use crate::json::Json;
use crate::{files, spelling, terminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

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

/// What bundling needs to know of the judge.
#[derive(Clone, Default, Hash)]
pub struct BuildSettings {
    /// The one that the problem's address belongs to, if we know it.
    pub judge: Option<Judge>,
    /// Those that the judge offers, oldest first. With none, any will do.
    pub editions: Vec<Edition>,
    pub source_limit_bytes: Option<usize>,
    pub compiler: JudgeCompiler,
    pub version_check: VersionCheck,
    /// The crates that the judge has, where `all` is every one from a registry.
    pub provided: Vec<String>,
    /// The judge talks with the program, so no output may be held back.
    pub is_interactive: bool,
}

/// How we make sure that the judge's version of Rust can compile a bundle.
#[derive(Clone, Copy, Default, Hash)]
pub enum VersionCheck {
    /// Its version is unknown or no older than ours, or the user has named its compiler.
    #[default]
    NotNeeded,
    /// Rustup has that version, and it is the [`BuildSettings::compiler`].
    ByToolchain(RustVersion),
    /// Clippy knows since when each item of std is stable.
    ByClippy(RustVersion),
}

pub struct JudgeSettings {
    /// The table in which a key would affect this problem alone.
    pub table: String,
    pub cases: CaseFolder,
    pub time_limit: Duration,
    pub memory_limit_mb: u64,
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

pub struct SubmitSettings {
    pub program: PathBuf,
    /// They may hold `{url}`, `{id}` and `{file}`.
    pub arguments: Vec<String>,
    pub url: Option<String>,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Testlib,
    Kattis,
    /// That of the IOI and most national olympiads. It is for checkers only.
    Cms,
}

pub struct KitSettings {
    pub stress_size: usize,
    pub bench_sizes: Vec<usize>,
    pub bench_piped_size: Option<usize>,
}

impl BuildSettings {
    /// Also warns of misspelt keys, since every command starts here.
    pub fn of(problem: Problem) -> BuildSettings {
        let table = Table { problem, name: "judge" };
        table.warn_of_unknown(JUDGE_KEYS);
        Table { problem, name: "testkit" }.warn_of_unknown(KIT_KEYS);
        let cfgs = table.get("cfg", "a list of names, such as [\"ONLINE_JUDGE\"]", texts);
        let judge = table.value("url").and_then(|url| Judge::at(url.text()));
        let usual_cfgs = judge.map_or(&["ONLINE_JUDGE"][..], |judge| judge.cfgs);
        let cfgs = cfgs.unwrap_or(usual_cfgs.iter().map(|cfg| cfg.to_string()).collect());
        let editions = table.get("edition", "2015, 2018, 2021 or 2024", editions);
        let limit = table.get("source-limit-bytes", "a whole number from 1 up", count);
        let mut rustc = table.get("rustc", "a toolchain's name or a compiler's path", text);
        let version = table.get("rust-version", "a version in quotes, such as \"1.89\"", |value| {
            RustVersion::parse(value.text())
        });
        let version = version.or(judge.and_then(|judge| judge.rust_version));
        let mut version_check = VersionCheck::NotNeeded;
        if let (Some(version), None) = (version, &rustc)
            && Some(version) < toolchain::rust_version()
        {
            rustc = toolchain::installed_toolchain(version);
            version_check = match rustc {
                Some(_) => VersionCheck::ByToolchain(version),
                None => VersionCheck::ByClippy(version),
            };
        }
        BuildSettings {
            judge,
            editions: editions.or(judge.map(|judge| judge.editions.into())).unwrap_or_default(),
            source_limit_bytes: limit.or(judge.and_then(|judge| judge.source_limit_bytes)),
            compiler: JudgeCompiler::new(cfgs, rustc, table.folder_of("rustc")),
            version_check,
            provided: table
                .get("provided", "a list of crates, or \"all\"", texts)
                .unwrap_or_default(),
            is_interactive: table.value("interactive").is_some_and(Json::is_true),
        }
    }

    /// For a problem that only runs here, as another's brute force or generator. What its judge
    /// would refuse does not matter then.
    pub fn for_this_machine(problem: Problem) -> BuildSettings {
        let BuildSettings { compiler, provided, .. } = BuildSettings::of(problem);
        BuildSettings { compiler, provided, ..BuildSettings::default() }
    }

    /// The edition to pick on the judge for code in this one.
    pub fn edition_for(&self, own: Edition) -> Edition {
        own.nearest_of(&self.editions)
    }

    pub fn judge_name(&self) -> &str {
        self.judge.map_or("the judge", |judge| judge.name)
    }
}

impl JudgeSettings {
    pub fn of(problem: Problem) -> Result<JudgeSettings> {
        JudgeSettings::with_cases(problem, None)
    }

    /// `cases` replaces the key of that name. The folder may bring a time limit and a checker.
    pub fn with_cases(problem: Problem, cases: Option<CaseFolder>) -> Result<JudgeSettings> {
        let table = Table { problem, name: "judge" };
        let path = |key| Some(table.folder_of(key).join(table.get(key, "a file's path", text)?));
        let file_name = |key| {
            table.get(key, "a file's name without a folder", |value| {
                text(value).filter(|name| files::is_plain_name(name))
            })
        };
        let tolerance = |value: &Json| value.as_number().filter(|number| *number >= 0.0);
        let tolerance = table.get("tolerance", "a number from 0 up, such as 1e-6", tolerance);
        if let Some(large) = tolerance.filter(|&tolerance| tolerance >= 1.0) {
            let meant = if large > 1.0 { 1.0 / large } else { 1e-6 };
            table.warn(
                "tolerance",
                &format!("is {large:e}, which accepts nearly anything; is {meant:.0e} meant?"),
            );
        }
        let conventions = [
            ("testlib", Convention::Testlib),
            ("kattis", Convention::Kattis),
            ("cms", Convention::Cms),
        ];
        let is_alone =
            problem.name == problem.package.name && problem.package.binaries().count() == 1;
        let cases = cases.unwrap_or_else(|| match path("cases") {
            None => problem.cases(),
            Some(path) if table.is_own("cases") || is_alone && !table.is_default("cases") => {
                CaseFolder { path, is_shared: false }
            }
            Some(path) => problem.own_part_of(path),
        });
        let (checker, packaged) = (path("checker"), library_checker::read(&cases.path)?);
        let time_limit = table.count("time-limit-ms")?.map(|ms| Duration::from_millis(ms as u64));
        let is_time_limit_own =
            table.is_own("time-limit-ms") || is_alone && !table.is_default("time-limit-ms");
        let time_limit = if is_time_limit_own {
            time_limit.or(packaged.time_limit)
        } else {
            packaged.time_limit.or(time_limit)
        };
        let judge = table.value("url").and_then(|url| Judge::at(url.text()));
        let judge = judge.or(library_checker::is_problem(&cases.path).then_some(LIBRARY_CHECKER));
        let convention = match (&checker, &packaged.checker) {
            (None, Some(_)) => Convention::Testlib,
            _ => table.choice("convention", &conventions),
        };
        Ok(JudgeSettings {
            cases,
            table: format!(
                "package.metadata.judge{}",
                if is_alone { String::new() } else { format!(".{}", problem.name) }
            ),
            time_limit: time_limit.unwrap_or(Duration::from_secs(2)),
            memory_limit_mb: table
                .count("memory-limit-mb")?
                .map(|mb| mb as u64)
                .or(judge.and_then(|judge| judge.memory_limit_mb))
                .unwrap_or(256),
            stack_limit_mb: table
                .get("stack-limit-mb", "a whole number from 1 up", count)
                .map(|mb| mb as u64)
                .or(judge.and_then(|judge| judge.stack_limit_mb)),
            by_tokens: table.choice("compare", &[("lines", false), ("tokens", true)]),
            ignores_case: table.get("ignore-case", "true or false", Json::as_bool).unwrap_or(false),
            tolerance,
            checker: checker.or(packaged.checker),
            interactor: path("interactor"),
            convention,
            is_interactive: table
                .get("interactive", "true or false", Json::as_bool)
                .unwrap_or(false),
            files: NamedFiles { input: file_name("input-file"), output: file_name("output-file") },
        })
    }
}

impl SubmitSettings {
    pub fn of(problem: Problem) -> Result<SubmitSettings> {
        let table = Table { problem, name: "judge" };
        let words = match table.value("submit") {
            Some(list @ Json::Array(_)) => texts(list).unwrap_or_default(),
            _ => Vec::new(),
        };
        let Some((program, arguments)) = words.split_first() else {
            return fail(format_args!(
                "{}: --submit needs a program and its arguments as a list, such as submit = [\"pbcopy\"] for the clipboard",
                table.place("submit")
            ));
        };
        let url = table.value("url").and_then(text);
        if url.is_none()
            && arguments
                .iter()
                .any(|argument| argument.contains("{url}") || argument.contains("{id}"))
        {
            return fail(format_args!("{} is not set, and `submit` needs it", table.place("url")));
        }
        let is_path = program.contains(std::path::is_separator);
        let program =
            if is_path { table.folder_of("submit").join(program) } else { program.into() };
        Ok(SubmitSettings { program, arguments: arguments.into(), url })
    }
}

impl KitSettings {
    pub fn of(problem: Problem) -> Result<KitSettings> {
        let table = Table { problem, name: "testkit" };
        let sizes = table.counts("bench-sizes")?;
        Ok(KitSettings {
            stress_size: table.count("stress-size")?.unwrap_or(8),
            bench_sizes: if sizes.is_empty() { vec![1000] } else { sizes },
            bench_piped_size: table.count("bench-piped-size")?,
        })
    }
}

fn count(value: &Json) -> Option<usize> {
    value.as_count().filter(|count| (1..=u32::MAX as usize).contains(count))
}

fn editions(value: &Json) -> Option<Vec<Edition>> {
    let edition = |value: &Json| {
        let year = value.as_count().map_or(value.text().into(), |year| year.to_string());
        Edition::parse(&year).filter(|edition| !matches!(edition, Edition::Later(_)))
    };
    let mut editions: Vec<Edition> = value.as_list().iter().map(edition).collect::<Option<_>>()?;
    editions.sort();
    Some(editions)
}

fn text(value: &Json) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(String::from)
}

fn texts(value: &Json) -> Option<Vec<String>> {
    value.as_list().iter().map(text).collect()
}

/// One table of a package's metadata, as one of its problems sees it. An odd
/// key or value earns a warning and is passed over.
struct Table<'a> {
    problem: Problem<'a>,
    name: &'static str,
}

impl Table<'_> {
    /// The problem's own subtable, the package's table, then the workspace's.
    fn layers(&self) -> [&Json; 3] {
        let shared = &self.problem.package.metadata[self.name];
        [&shared[self.problem.name], shared, &self.problem.workspace.metadata[self.name]]
    }

    fn is_own(&self, key: &str) -> bool {
        self.layers()[0].get(key).is_some()
    }

    fn is_default(&self, key: &str) -> bool {
        self.layers().iter().position(|layer| layer.get(key).is_some()) == Some(2)
    }

    /// A path is relative to the manifest that holds it.
    fn folder_of(&self, key: &str) -> &Path {
        if self.is_default(key) {
            &self.problem.workspace.root
        } else {
            self.problem.package.folder()
        }
    }

    fn value(&self, key: &str) -> Option<&Json> {
        let values = self.layers().into_iter().filter_map(|layer| layer.get(key));
        values.into_iter().find(|value| !self.is_subtable(key, value))
    }

    fn is_subtable(&self, key: &str, value: &Json) -> bool {
        matches!(value, Json::Object(_)) && self.problem_names().any(|name| name == key)
    }

    fn problem_names(&self) -> impl Iterator<Item = &str> {
        let package = self.problem.package;
        package.programs().map(|program| &*program.name)
    }

    fn get<T>(&self, key: &str, expected: &str, read: impl Fn(&Json) -> Option<T>) -> Option<T> {
        let value = self.value(key)?;
        let found = read(value);
        if found.is_none() {
            self.warn(key, &format!("is ignored: expected {expected}, found {}", describe(value)));
        }
        found
    }

    /// The value for the name that `key` holds. The first is the default.
    fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> T {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        let expected = names.join(" or ");
        let pick = |value: &Json| choices.iter().find(|(name, _)| *name == value.text());
        self.get(key, &expected, pick).unwrap_or(&choices[0]).1
    }

    /// A list of limits or sizes, or one. These are too important to pass over.
    fn counts(&self, key: &str) -> Result<Vec<usize>> {
        let expected = format!("a whole number from 1 to {}", u32::MAX);
        let Some(value) =
            self.get(key, &expected, |value| (*value != Json::Null).then(|| value.clone()))
        else {
            return Ok(Vec::new());
        };
        match value.as_list().iter().map(count).collect() {
            Some(counts) => Ok(counts),
            None => fail(format_args!(
                "{} must be {expected}, found {}",
                self.place(key),
                describe(&value)
            )),
        }
    }

    fn count(&self, key: &str) -> Result<Option<usize>> {
        let first = self.counts(key)?.first().copied();
        if let Some(list @ Json::Array(_)) = self.value(key) {
            let used = first.map_or("the default".into(), |first| first.to_string());
            self.warn(
                key,
                &format!("should be one number, found {}; using {used}", describe(list)),
            );
        }
        Ok(first)
    }

    fn warn_of_unknown(&self, known: &[&str]) {
        for (key, value) in self.layers().into_iter().flat_map(Json::members) {
            if !known.contains(&&**key) && !self.is_subtable(key, value) {
                let (kind, hint) = match value {
                    Json::Object(_) => ("problem", spelling::hint(key, self.problem_names())),
                    _ => ("setting", spelling::hint(key, known.iter().copied())),
                };
                self.warn(key, &format!("is no {kind}, and is ignored{hint}"));
            }
        }
    }

    fn warn(&self, key: &str, cause: &str) {
        terminal::warn(terminal::printable(&format!("{} {cause}", self.place(key))));
    }

    fn place(&self, key: &str) -> String {
        let manifest = files::shown(&self.folder_of(key).join("Cargo.toml"));
        if self.is_default(key) {
            return format!("{manifest}: workspace.metadata.{}.{key}", self.name);
        }
        let subtable =
            if self.is_own(key) { format!(".{}", self.problem.name) } else { String::new() };
        format!("{manifest}: package.metadata.{}{subtable}.{key}", self.name)
    }
}

/// A value as TOML writes it. Cargo turns what JSON cannot hold into null.
fn describe(value: &Json) -> String {
    match value {
        Json::Null => "nan or inf".into(),
        Json::Bool(truth) => truth.to_string(),
        Json::Number(number) => number.to_string(),
        Json::String(text) => format!("{text:?}"),
        Json::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(describe)).join(", "))
        }
        Json::Object(_) => "a table".into(),
    }
}
