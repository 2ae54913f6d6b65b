//! Decides which folder holds a problem's cases. That is `cases/NAME/` in a contest and `cases/` in
//! a crate with one problem, unless the user has named another folder.

use super::{Problem, library_checker};
use crate::files;
use std::path::{Path, PathBuf};

/// The subfolders that belong to a layout of cases, and so to no one problem.
const LAYOUT_FOLDERS: [&str; 9] =
    ["in", "input", "out", "output", "tests", "data", "sample", "samples", "secret"];

/// Where the user has said that the cases are.
pub enum CaseSource {
    /// Nowhere, so they are in the package's `cases/`.
    Usual,
    /// In a folder that was named for this problem alone.
    Own(PathBuf),
    /// In a folder that was named for several problems.
    Shared(PathBuf),
}

/// The folder that holds a problem's cases.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseFolder {
    pub path: PathBuf,
    /// Its subfolders may be other problems', whether those still exist or not.
    pub is_shared: bool,
}

impl CaseFolder {
    /// The problem's own part of `source`, or else all of it.
    pub fn of(problem: Problem, source: CaseSource) -> CaseFolder {
        let own = |path| CaseFolder { path, is_shared: false };
        match source {
            CaseSource::Own(path) => {
                own(library_checker::find(&path, problem.name).unwrap_or(path))
            }
            CaseSource::Shared(path) => {
                let subfolders = [path.join(problem.full_name()), path.join(problem.name)];
                let subfolder = subfolders.into_iter().find(|subfolder| subfolder.is_dir());
                let is_shared = problem.workspace.problems(None).is_ok_and(|all| all.len() > 1);
                subfolder
                    .or_else(|| library_checker::find(&path, problem.name))
                    .map_or(CaseFolder { path, is_shared }, own)
            }
            CaseSource::Usual => {
                let path = problem.package.folder().join("cases");
                if has_own_subfolder(problem, &path) {
                    own(path.join(problem.name))
                } else {
                    CaseFolder { path, is_shared: problem.has_siblings() }
                }
            }
        }
    }

    /// Whether the file at this `relative` path can be the problem's, and not another's.
    pub fn owns(&self, relative: &str) -> bool {
        !self.is_shared
            || relative.split_once('/').is_none_or(|(top, _)| LAYOUT_FOLDERS.contains(&top))
    }
}

/// Whether the problem's cases belong in `cases/NAME`. Git keeps no empty folder, so that may be
/// missing. Then it is still the place, unless `cases` holds some cases itself.
fn has_own_subfolder(problem: Problem, cases: &Path) -> bool {
    if problem.has_siblings() && cases.join(problem.name).is_dir() {
        return true;
    }
    let is_some_problems = |entry: &PathBuf| {
        let name = files::name(entry);
        let may_be_siblings = problem.has_siblings() && !LAYOUT_FOLDERS.contains(&name);
        entry.is_dir() && (name == problem.name || may_be_siblings)
    };
    let is_divided = files::list(cases).unwrap_or_default().iter().all(is_some_problems);
    is_divided && (problem.is_in_contest() || problem.name != problem.package.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Scratch;
    use crate::project::{Edition, Package, Target, TargetKind, Workspace};

    /// The folder for the problem `a` of a package called `package`, whose root file is `root`.
    fn folder_of(package: &str, root: &str, existing: &[&str], source: &str) -> String {
        let scratch = Scratch::new(&std::env::temp_dir()).unwrap();
        for file in existing {
            files::write(&scratch.file(file), "").unwrap();
        }
        let target = Target {
            name: "a".into(),
            kind: TargetKind::Binary,
            edition: Edition::E2021,
            root: scratch.file(root),
            required_features: Vec::new(),
        };
        let manifest = scratch.file("Cargo.toml");
        let package =
            Package { name: package.into(), manifest, targets: vec![target], ..Package::default() };
        let workspace = Workspace::default();
        let source = match source {
            "own" => CaseSource::Own(scratch.file("x")),
            "shared" => CaseSource::Shared(scratch.file("x")),
            _ => CaseSource::Usual,
        };
        let folder =
            CaseFolder::of(Problem::new(&workspace, &package, &package.targets[0]), source);
        let relative = folder.path.strip_prefix(scratch.folder()).unwrap();
        relative.to_string_lossy().replace('\\', "/")
    }

    #[test]
    fn each_problem_gets_its_own_cases() {
        for (package, root, existing, source, expected) in [
            ("a", "src/main.rs", &["cases/1.in"][..], "usual", "cases"),
            ("a", "src/main.rs", &[], "usual", "cases"),
            ("round", "src/bin/a.rs", &["cases/a/1.in", "cases/1.in"], "usual", "cases/a"),
            ("round", "src/bin/a.rs", &["cases/b/1.in"], "usual", "cases/a"),
            ("round", "src/bin/a.rs", &["cases/in/1.txt"], "usual", "cases"),
            ("round", "src/bin/a.rs", &["x/a/1.in"], "own", "x"),
            ("round", "src/bin/a.rs", &["x/a/1.in"], "shared", "x/a"),
            ("round", "src/bin/a.rs", &["x/a/1.in", "x/round/a/1.in"], "shared", "x/round/a"),
            ("round", "src/bin/a.rs", &["x/1.in"], "shared", "x"),
            ("round", "src/bin/a.rs", &["x/math/a/info.toml"], "own", "x/math/a"),
        ] {
            assert_eq!(
                folder_of(package, root, existing, source),
                expected,
                "{existing:?}, {source}"
            );
        }
    }
}
