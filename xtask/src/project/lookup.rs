//! Finds the problems that a name on the command line stands for.
//!
//! A name may be a problem's (`a`), a package's (`round`), both (`round/a`), or the path of a
//! source file. Examples count as problems only where no binary fits.

use super::{Package, Problem, Workspace};
use crate::error::{Error, Result, fail};
use crate::spelling;
use std::path::Path;

impl Workspace {
    /// The problems that `name` stands for, or without a name all of them. There is at least one.
    pub fn problems(&self, name: Option<&str>) -> Result<Vec<Problem<'_>>> {
        match name {
            // No problem's name has a dot.
            Some(name) if name.contains('.') && Path::new(name).is_file() => {
                Ok(vec![self.problem_of_file(Path::new(name))?])
            }
            Some(name) => self.problems_named(name),
            None => {
                let all = self.problems_where(is_listed);
                if all.is_empty() {
                    return fail(format_args!(
                        "no package in {} has a binary",
                        self.root.display()
                    ));
                }
                Ok(all)
            }
        }
    }

    /// The one problem that `name` stands for. An error says that this was `expected`.
    pub fn problem(&self, name: Option<&str>, expected: &str) -> Result<Problem<'_>> {
        match &self.problems(name)?[..] {
            [problem] => Ok(*problem),
            several => Err(Error::Usage(format!("expected {expected}: {}", labels(several)))),
        }
    }

    /// The problems of the contest whose folder we are in, unless that is the whole workspace.
    pub fn contest_at_hand(&self) -> Option<Vec<Problem<'_>>> {
        let package = self.current_package().filter(|package| package.folder() != self.root)?;
        let problems = self.problems_where(|problem| problem.package.id == package.id);
        problems.iter().any(Problem::is_in_contest).then_some(problems)
    }

    /// The problem whose root file is `path`, or that has this name if there is no such file. Of
    /// several with that name, it is the one in `package`.
    pub fn problem_at(&self, path: &Path, package: &Package) -> Option<Problem<'_>> {
        if !path.is_file() {
            let found = self.single_meanings(path.to_str()?.trim_end_matches('/'));
            let is_meant = |problem: &Problem| found.len() == 1 || problem.package.id == package.id;
            return found.iter().copied().find(is_meant);
        }
        let file = path.canonicalize().ok();
        let has_root = |problem: &Problem| problem.target.root.canonicalize().ok() == file;
        self.all_problems().into_iter().find(has_root)
    }

    /// If `name` is that of several problems, the one whose source was edited last. There is none
    /// if two were edited at the same moment.
    pub fn edited_last(&self, name: &str) -> Option<Problem<'_>> {
        let mut problems = self.single_meanings(name);
        problems.sort_by_cached_key(Problem::last_edit);
        let [.., earlier, last] = problems[..] else { return None };
        (earlier.last_edit() < last.last_edit()).then_some(last)
    }

    /// What `name` means: one problem if it can, and otherwise all the problems of a package.
    fn problems_named(&self, name: &str) -> Result<Vec<Problem<'_>>> {
        let mut found = self.single_meanings(name);
        if found.len() > 1 {
            let names: Vec<String> = found.iter().map(Problem::full_name).collect();
            return Err(Error::Usage(format!(
                "several packages have a problem `{name}`; expected one of: {}",
                names.join(", ")
            )));
        }
        if found.is_empty() {
            found = self.problems_where(|problem| problem.package.is_called(name));
        }
        if found.is_empty() {
            return Err(self.unknown(name));
        }
        Ok(found)
    }

    /// The problems that `name` could mean, if it is to mean just one.
    fn single_meanings(&self, name: &str) -> Vec<Problem<'_>> {
        let here = self.current_package().map(|package| &package.id);
        let is_in_current_package = |problem: &Problem| {
            problem.name == name
                && Some(&problem.package.id) == here
                && problem.package.name != name
        };
        let whole_package = self.problems_where(|problem| problem.package.is_called(name));
        let default = default_binary(&whole_package);

        // The first of these meanings that fits anything is taken.
        let meanings = [
            self.problems_where(|problem| problem.full_name() == name),
            self.problems_where(is_in_current_package),
            default.into_iter().filter(|problem| !problem.is_in_contest()).collect(),
            self.problems_where(|problem| problem.name == name),
            default.into_iter().collect(),
        ];
        meanings.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The error for a `name` that means nothing. It may be near to a short name or a full one.
    fn unknown(&self, name: &str) -> Error {
        let listed: Vec<Problem> = self.all_problems().into_iter().filter(is_listed).collect();
        let full_names: Vec<String> = listed.iter().map(Problem::full_name).collect();
        let names = listed.iter().map(|problem| problem.name);
        let hint = spelling::hint(name, names.chain(full_names.iter().map(String::as_str)));
        Error::Usage(format!("no problem `{name}`{hint}\nthe problems are: {}", labels(&listed)))
    }

    /// The problem that `path` is a source of, in its program or in its test kit.
    fn problem_of_file(&self, path: &Path) -> Result<Problem<'_>> {
        let file = path.canonicalize().unwrap_or_default();
        let mut candidates = Vec::new();
        for problem in self.all_problems() {
            for program in [Some(problem), problem.kit()].into_iter().flatten() {
                candidates.extend(nearness(&file, program).map(|nearness| (nearness, problem)));
            }
        }
        let best = candidates.iter().map(|(nearness, _)| *nearness).max();
        candidates.retain(|(nearness, _)| Some(*nearness) == best);

        let owners: Vec<Problem> = candidates.into_iter().map(|(_, problem)| problem).collect();
        let path = path.display();
        match owners[..] {
            [problem] => Ok(problem),
            [] => Err(Error::Usage(format!("{path} is no source of a problem"))),
            _ => Err(Error::Usage(format!(
                "{path} may belong to several problems: {}",
                labels(&owners)
            ))),
        }
    }

    /// The binaries that are wanted, or if there are none, the examples.
    fn problems_where(&self, is_wanted: impl Fn(&Problem) -> bool) -> Vec<Problem<'_>> {
        let mut problems = self.all_problems();
        problems.retain(is_wanted);
        if problems.iter().any(|problem| !problem.is_example()) {
            problems.retain(|problem| !problem.is_example());
        }
        problems
    }

    /// Every binary and example but the test kits, in order of their names.
    fn all_problems(&self) -> Vec<Problem<'_>> {
        let mut all = Vec::new();
        for package in &self.packages {
            all.extend(package.programs().map(|target| Problem::new(self, package, target)));
        }
        all.retain(|problem| !problem.is_kit());
        all.sort_by_key(|problem| (problem.name, &problem.package.name));
        all
    }

    /// The innermost package around the current folder.
    fn current_package(&self) -> Option<&Package> {
        let here = std::env::current_dir().ok()?;
        let around = self.packages.iter().filter(|package| here.starts_with(package.folder()));
        around.max_by_key(|package| package.folder())
    }
}

/// Whether a problem counts among "all problems". Xtask's own binary does not.
fn is_listed(problem: &Problem) -> bool {
    problem.package.name != env!("CARGO_PKG_NAME")
}

/// The binary that `cargo run` would pick among the `problems` of one package.
fn default_binary<'a>(problems: &[Problem<'a>]) -> Option<Problem<'a>> {
    let is_default = |problem: &Problem| {
        problems.len() == 1 || problem.package.default_run.as_deref() == Some(problem.name)
    };
    problems.iter().copied().find(|problem| is_default(problem) && !problem.is_example())
}

/// How near `file` is to the root of `program`, if it is that root or lies in its folder or below.
/// A higher number is nearer.
fn nearness(file: &Path, program: Problem) -> Option<usize> {
    let root = program.target.root.canonicalize().unwrap_or_default();
    let shared = root.ancestors().take(2).find(|path| file.starts_with(path))?;
    Some(shared.components().count())
}

fn labels(problems: &[Problem]) -> String {
    problems.iter().map(Problem::label).collect::<Vec<_>>().join(", ")
}
