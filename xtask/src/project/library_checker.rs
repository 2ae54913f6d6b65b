//! The layout of Library Checker's repository. A problem is `CATEGORY/NAME/`, with its
//! `info.toml`, its `checker.cpp`, and its cases in `in/` and `out/` once they are generated.

use crate::error::Result;
use crate::files::{self, saved};
use crate::toml::Document;
use std::path::{Path, PathBuf};
use std::time::Duration;

const INFO: &str = "info.toml";

/// What a problem's folder says about judging it.
pub struct Info {
    pub time_limit: Option<Duration>,
    pub checker: Option<PathBuf>,
}

/// Whether `folder` holds one of its problems.
pub fn is_problem(folder: &Path) -> bool {
    folder.join(INFO).is_file()
}

/// Reads the problem in `folder`, if that is one.
pub fn read(folder: &Path) -> Result<Option<Info>> {
    if !is_problem(folder) {
        return Ok(None);
    }
    let path = folder.join(INFO);
    let text = saved::read_text(&path)?;
    let time_limit = match Document::parse(&text).value(&["timelimit"]).map(str::parse) {
        Some(Ok(seconds @ 0.001..1e6)) => Some(Duration::from_secs_f64(seconds)),
        Some(_) => return files::fail_at(&path, "expected seconds for `timelimit`"),
        None if text.contains("timelimit") => {
            return files::fail_at(&path, "cannot read the TOML before `timelimit`");
        }
        None => None,
    };
    let checker = Some(folder.join("checker.cpp")).filter(|path| path.is_file());
    Ok(Some(Info { time_limit, checker }))
}

/// The problem with this name, if `repository` has one.
pub fn find(repository: &Path, name: &str) -> Option<PathBuf> {
    let categories = files::list(repository).unwrap_or_default().into_iter();
    categories.map(|category| category.join(name)).find(|folder| is_problem(folder))
}

/// The folder that has `testlib.h` for the checker at `source`.
pub fn headers_for(source: &Path) -> Option<PathBuf> {
    source
        .ancestors()
        .map(|folder| folder.join("common"))
        .find(|common| common.join("testlib.h").is_file())
}
