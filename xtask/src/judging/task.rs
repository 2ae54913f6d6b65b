//! The one description of how a problem is judged: its cases, limits, named files and referee.
//!
//! Those may come from the problem's settings, from a Kattis package or from Library Checker.
//! `judge`, `stress`, `run` and `bench` all ask here, so they cannot disagree.

use super::builder::Builder;
use super::cases::{self, Case, STRESS_PREFIX};
use super::compare::Comparison;
use super::helper::{Helper, Role};
use super::launcher::Launcher;
use super::package::Package;
use super::referee::{Referee, Rule};
use super::testkit::Testkit;
use crate::bundler::Options;
use crate::error::Result;
use crate::files::Scratch;
use crate::process::{Limits, MEGABYTE, OUTPUT_LIMIT};
use crate::project::settings::{Convention, JudgeSettings, Table};
use crate::project::{
    CaseFolder, CaseSource, FeatureFlags, Judge, LIBRARY_CHECKER, Problem, library_checker,
};
use crate::terminal;
use std::path::PathBuf;
use std::time::Duration;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);
const USUAL_MEMORY_LIMIT_MB: u64 = 256;
/// A Rust program that does nothing takes 2 to 3 MB.
const LEAST_USEFUL_MB: u64 = 4;

/// A problem with all that decides its verdicts.
pub struct Task<'a> {
    pub problem: Problem<'a>,
    pub limits: Limits,
    pub launcher: Launcher,
    pub folder: CaseFolder,
    /// The Kattis package in that folder, if it is one.
    pub package: Option<Package>,
    settings: JudgeSettings,
    /// The cases that `stress` has saved count too, wherever the others are.
    takes_saved_cases: bool,
}

impl<'a> Task<'a> {
    /// The problem as its settings describe it.
    pub fn of(problem: Problem<'a>) -> Result<Task<'a>> {
        let table = Table::judge(problem);
        let source = match table.path("cases") {
            None => CaseSource::Usual,
            Some(path) if table.is_own("cases") => CaseSource::Own(path),
            Some(path) => CaseSource::Shared(path),
        };
        Ok(Task { takes_saved_cases: true, ..Task::with_cases(problem, source)? })
    }

    /// The problem with the cases of `source` and no others.
    pub fn with_cases(problem: Problem<'a>, source: CaseSource) -> Result<Task<'a>> {
        let folder = CaseFolder::of(problem, source);
        let mut settings = JudgeSettings::of(problem)?;
        let mut judge = Judge::of(problem);

        if let Some(info) = library_checker::read(&folder.path)? {
            judge = judge.or(Some(LIBRARY_CHECKER));
            if !Table::judge(problem).is_own("time-limit-ms") {
                settings.time_limit = info.time_limit.or(settings.time_limit);
            }
            if settings.checker.is_none() && info.checker.is_some() {
                settings.checker = info.checker;
                settings.convention = Convention::Testlib;
            }
        }
        let package = Package::read(&folder.path)?;
        if let Some(package) = &package {
            settings.time_limit = package.time_limit.or(settings.time_limit);
            settings.memory_limit_mb = Some(package.memory_limit_mb);
            settings.is_interactive = package.is_interactive;
            // A package's solutions use the standard streams.
            settings.files = Default::default();
        }

        let limits = limits(&settings, judge);
        let launcher = Launcher::new(settings.files.clone());
        Ok(Task { problem, limits, launcher, folder, package, settings, takes_saved_cases: false })
    }

    /// What makes the builds of its solution.
    pub fn builder(&self, options: &'a Options, scratch: &'a Scratch) -> Builder<'a> {
        Builder { problem: self.problem, options, stack_bytes: self.limits.stack_bytes, scratch }
    }

    /// Whether the solution talks with an interactor, or should.
    pub fn is_interactive(&self) -> bool {
        self.settings.is_interactive || self.settings.interactor.is_some()
    }

    /// Whether the settings or the package give it an interactor. Its test kit may have one too.
    pub fn has_interactor(&self) -> bool {
        match &self.package {
            Some(package) => package.is_interactive,
            None => self.settings.interactor.is_some(),
        }
    }

    /// All its cases, in order. There is at least one.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = match &self.package {
            Some(package) => package.data.cases().into_iter().cloned().collect(),
            None => cases::find(&self.folder)?,
        };
        let mut saved = self.cases_saved_elsewhere();
        saved.retain(|saved| cases.iter().all(|case| case.input != saved.input));
        cases.extend(saved);
        Ok(cases)
    }

    /// The cases that `stress` has saved, if the key `cases` names another folder than theirs.
    fn cases_saved_elsewhere(&self) -> Vec<Case> {
        if !self.takes_saved_cases || self.runs_every_new_case() {
            return Vec::new();
        }
        let usual = CaseFolder::of(self.problem, CaseSource::Usual);
        let mut cases = cases::find(&usual).unwrap_or_default();
        cases.retain(|case| case.name.starts_with(STRESS_PREFIX));
        for case in &mut cases {
            case.flags = self.validator_flags().to_vec();
        }
        cases
    }

    /// Where `new` and `stress` put cases. The folder of the key `cases` may be someone else's.
    pub fn folder_for_new_cases(&self) -> PathBuf {
        CaseFolder::of(self.problem, CaseSource::Usual).path
    }

    /// Where the input of a new case with this `name` must be for `judge` to run it.
    pub fn path_for_new_case(&self, name: &str) -> PathBuf {
        let needs_prefix = !self.runs_every_new_case() && !name.starts_with(STRESS_PREFIX);
        let prefix = if needs_prefix { STRESS_PREFIX } else { "" };
        self.folder_for_new_cases().join(format!("{prefix}{name}.in"))
    }

    /// Whether all of the folder for new cases is run, and not only what is named as by `stress`.
    fn runs_every_new_case(&self) -> bool {
        self.package.is_none() && self.folder.path == self.folder_for_new_cases()
    }

    /// The flags for a Kattis validator on a generated input: those of the last secret case.
    pub fn validator_flags(&self) -> &[String] {
        let last = self.package.as_ref().and_then(|package| package.data.cases().pop());
        last.map_or(&[], |case| &case.flags)
    }

    /// Like [`Task::referee`], but it builds the kit itself. A kit that is half written does not
    /// keep a solution from passing.
    pub fn referee_with_own_kit(
        &self,
        features: &FeatureFlags,
        scratch: &Scratch,
    ) -> Result<Referee> {
        if self.package.is_some() {
            return self.referee(None, scratch);
        }
        match Testkit::if_any(self.problem, features, scratch) {
            Ok(kit) => self.referee(kit.as_ref(), scratch),
            Err(cause) => {
                let kit = self.problem.kit_name();
                let doubt = format!("{kit} may have a checker or an interactor, but {cause}");
                let referee = self.referee(None, scratch)?;
                Ok(Referee { doubt: Some(doubt).filter(|_| !referee.has_helper()), ..referee })
            }
        }
    }

    /// Builds the checker and the interactor. Those of a package or of the settings come before
    /// those of the test `kit`.
    pub fn referee(&self, kit: Option<&Testkit>, scratch: &Scratch) -> Result<Referee> {
        let rustc = self.problem.workspace.rustc();
        let mut helpers = Vec::new();
        let rule;
        if let Some(package) = &self.package {
            rule = Rule::KattisFlags;
            let role = if package.is_interactive { Role::Interactor } else { Role::Checker };
            for path in &package.validators {
                helpers.push(Helper::build(path, Convention::Kattis, role, rustc, scratch)?);
            }
        } else {
            let JudgeSettings { checker, interactor, convention, .. } = &self.settings;
            let table = Table::judge(self.problem).own_name();
            rule = Rule::Settings { comparison: Comparison::of(&self.settings), table };
            for (path, role) in [(interactor, Role::Interactor), (checker, Role::Checker)] {
                match path {
                    Some(path) => {
                        helpers.push(Helper::build(path, *convention, role, rustc, scratch)?)
                    }
                    None => helpers.extend(kit.and_then(|kit| kit.helper(role))),
                }
            }
        }

        let interactor = helpers.iter().position(|helper| helper.role == Role::Interactor);
        Ok(Referee {
            interactor: interactor.map(|at| helpers.remove(at)),
            checkers: helpers,
            rule,
            launcher: self.launcher.clone(),
            is_marked_interactive: self.settings.is_interactive,
            output_limit_bytes: self
                .package
                .as_ref()
                .and_then(|package| package.output_limit_bytes),
            doubt: None,
        })
    }
}

/// The limits that the `settings` give, or else the `judge`, or else the usual ones.
fn limits(settings: &JudgeSettings, judge: Option<Judge>) -> Limits {
    let memory_mb = settings.memory_limit_mb.or(judge.and_then(|judge| judge.memory_limit_mb));
    let memory_mb = memory_mb.unwrap_or(USUAL_MEMORY_LIMIT_MB);
    let stack_mb = settings.stack_limit_mb.or(judge.and_then(|judge| judge.stack_limit_mb));
    if memory_mb < LEAST_USEFUL_MB {
        terminal::warn(format_args!(
            "hardly any Rust program fits the memory limit of {memory_mb} MB, since an empty one \
             takes about 2; the judge may count in another way"
        ));
    }
    Limits {
        time: settings.time_limit.unwrap_or(USUAL_TIME_LIMIT),
        memory_bytes: memory_mb * MEGABYTE,
        stack_bytes: stack_mb.unwrap_or(memory_mb) * MEGABYTE,
        output_bytes: OUTPUT_LIMIT,
    }
}
