//! How a problem's judge builds it: from the table of judges, unless the user's keys say otherwise.

use super::table::{Table, count, text, texts};
use super::{JUDGE_KEYS, KIT_KEYS};
use crate::json::Json;
use crate::project::{
    Edition, Judge, JudgeCompiler, Package, Problem, RustVersion, Rustc, toolchain,
};

/// What bundling needs to know of the judge.
#[derive(Clone, Default, Hash)]
pub struct BuildSettings {
    /// The judge that the problem's address belongs to, if we know it.
    pub judge: Option<Judge>,
    /// The editions that the judge offers, oldest first. With none, any will do.
    pub editions: Vec<Edition>,
    pub source_limit_bytes: Option<usize>,
    pub compiler: JudgeCompiler,
    pub version_check: VersionCheck,
    /// The crates that the judge has, where `all` is every one from a registry that it may have.
    pub provided: Vec<String>,
    /// The judge talks with the program, so its output must not be buffered.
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
    /// Clippy knows since when each item of std is stable, and we know some newer syntax.
    ByClippy(RustVersion),
    /// Likewise, but the judge may well have a later version, so nothing is refused.
    AtLeast(RustVersion),
}

impl BuildSettings {
    /// Reads the keys of `problem`. Every command starts here, so this also warns of misspelt keys.
    pub fn of(problem: Problem) -> BuildSettings {
        let table = Table::judge(problem);
        table.warn_of_unknown(JUDGE_KEYS);
        Table::testkit(problem).warn_of_unknown(KIT_KEYS);

        let judge = Judge::of(problem);
        let limit = table.get("source-limit-bytes", "a whole number from 1 up", count);
        let cargos = problem.workspace.rustc();
        let (rustc, version_check) = choose_compiler(table, judge, cargos);
        let compiler = JudgeCompiler::new(cfgs(table, judge), rustc, table.folder_of("rustc"));
        let version = match version_check {
            VersionCheck::ByClippy(version) | VersionCheck::ByToolchain(version) => Some(version),
            _ => compiler.version(cargos).ok().and_then(|text| RustVersion::in_report(&text)),
        };
        BuildSettings {
            judge,
            editions: editions(table, judge, version),
            source_limit_bytes: limit.or(judge.and_then(|judge| judge.source_limit_bytes)),
            compiler,
            version_check,
            provided: table
                .get("provided", "a list of crates, or \"all\"", texts)
                .unwrap_or_default(),
            is_interactive: table.flag("interactive"),
        }
    }

    /// The settings for a problem that only runs here, as another's brute force or generator. What
    /// its judge would refuse does not matter then.
    pub fn for_this_machine(problem: Problem) -> BuildSettings {
        let table = Table::judge(problem);
        let BuildSettings { judge, provided, .. } = BuildSettings::of(problem);
        let rustc = table.value("rustc").and_then(text);
        let compiler = JudgeCompiler::new(cfgs(table, judge), rustc, table.folder_of("rustc"));
        BuildSettings { compiler, provided, ..BuildSettings::default() }
    }

    /// The edition to pick on the judge for code in this one.
    pub fn edition_for(&self, own: Edition) -> Edition {
        own.nearest_of(&self.editions)
    }

    /// Whether the judge is known not to have this published `package`.
    pub fn lacks(&self, package: &Package) -> bool {
        self.judge.is_some_and(|judge| judge.crates.lack(package))
    }

    /// What the user can do about published `packages` that cannot be bundled.
    pub fn cure_for_crates(&self, packages: &[&Package]) -> String {
        if let Some(Package { name, .. }) = packages.iter().find(|package| self.lacks(package)) {
            return format!(
                "do without that part of `{name}`; {} cannot provide the crate",
                self.judge_name()
            );
        }
        let names: Vec<&str> = packages.iter().map(|package| package.name.as_str()).collect();
        format!("if the judge has it, leave it out with --provided {}", names.join(","))
    }

    /// What a message calls the judge.
    pub fn judge_name(&self) -> &str {
        self.judge.map_or("the judge", |judge| judge.name)
    }
}

/// The `cfg`s that the user lists, or else the judge's. Most unknown judges set `ONLINE_JUDGE`.
fn cfgs(table: Table, judge: Option<Judge>) -> Vec<String> {
    let usual = judge.map_or(&["ONLINE_JUDGE"][..], |judge| judge.cfgs);
    let own = table.get("cfg", "a list of names, such as [\"ONLINE_JUDGE\"]", texts);
    own.unwrap_or_else(|| usual.iter().map(|cfg| cfg.to_string()).collect())
}

/// The compiler that stands for the judge's, unless that is cargo's, and how its version is
/// checked.
fn choose_compiler(
    table: Table,
    judge: Option<Judge>,
    cargos: &Rustc,
) -> (Option<String>, VersionCheck) {
    if let Some(rustc) = table.get("rustc", "a toolchain's name or a compiler's path", text) {
        return (Some(rustc), VersionCheck::NotNeeded);
    }
    let expected = "a version in quotes, such as \"1.89\"";
    let own = table.get("rust-version", expected, |value| RustVersion::parse(value.text()));
    let version = own.or(judge.and_then(|judge| judge.rust_version));
    let is_older = |version: &RustVersion| cargos.release().is_some_and(|ours| *version < ours);
    let Some(version) = version.filter(is_older) else {
        let least = judge.and_then(|judge| judge.least_rust_version).filter(|_| version.is_none());
        return (None, least.map_or(VersionCheck::NotNeeded, VersionCheck::AtLeast));
    };
    match toolchain::installed_toolchain(version) {
        Some(name) => (Some(name), VersionCheck::ByToolchain(version)),
        None => (None, VersionCheck::ByClippy(version)),
    }
}

/// The editions that the user lists, or else the judge's, as far as its `version` of Rust has them.
fn editions(table: Table, judge: Option<Judge>, version: Option<RustVersion>) -> Vec<Edition> {
    let own = table.get("edition", "2015, 2018, 2021 or 2024", read_editions);
    let mut offered = own.or(judge.map(|judge| judge.editions.into())).unwrap_or_default();
    let Some(possible) = version.map(Edition::all_in) else { return offered };
    if possible.contains(&Edition::E2024) {
        return offered;
    }
    offered.retain(|edition| possible.contains(edition));
    if offered.is_empty() { possible } else { offered }
}

/// Reads a year or a list of years, as numbers or as strings.
fn read_editions(value: &Json) -> Option<Vec<Edition>> {
    let mut editions = Vec::new();
    for item in value.as_list() {
        let year = item.as_count().map_or(item.text().into(), |year| year.to_string());
        editions
            .push(Edition::parse(&year).filter(|edition| !matches!(edition, Edition::Later(_)))?);
    }
    editions.sort();
    Some(editions)
}
