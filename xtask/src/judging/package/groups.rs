//! Reads the folder `data/` of a Kattis problem package as a tree of groups. Each subfolder, such
//! as `secret/easy/`, may be a group of cases with its own settings for scoring.

use super::Version;
use super::config::Config;
use super::constants::Constants;
use super::folders;
use super::scoring::Scoring;
use crate::error::{Result, fail};
use crate::files;
use crate::json::Json;
use crate::judging::cases::{Case, name_within, warn_of_lone_answer};
use std::path::Path;

/// Deeper folders are taken for a circle of links.
const MAX_DEPTH: usize = 16;
/// The keys of a group or a case that hold flags for the validator.
const FLAG_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];
/// The file with a group's settings, in the legacy version and in the current one.
const LEGACY_FILE: &str = "testdata.yaml";
const CURRENT_FILE: &str = "test_group.yaml";

/// A folder of cases that are scored together.
pub struct Group {
    /// Its path within `data/`.
    pub name: String,
    pub entries: Vec<Entry>,
    pub scoring: Scoring,
}

/// One part of a group.
pub enum Entry {
    Case(Case),
    Group(Group),
}

impl Group {
    /// How many cases it has besides those of its subgroups.
    pub fn own_cases(&self) -> usize {
        self.entries.iter().filter(|entry| matches!(entry, Entry::Case(_))).count()
    }

    /// All its cases, with those of its subgroups, in order.
    pub fn cases(&self) -> Vec<&Case> {
        let mut cases = Vec::new();
        for entry in &self.entries {
            match entry {
                Entry::Case(case) => cases.push(case),
                Entry::Group(group) => cases.extend(group.cases()),
            }
        }
        cases
    }
}

/// Reads the groups of one package.
pub(super) struct Reader<'a> {
    /// The package's folder `data`.
    pub data: &'a Path,
    pub version: Version,
    pub is_scored: bool,
    /// The validator's flags from `problem.yaml`.
    pub flags: &'a [String],
    pub constants: &'a Constants,
}

impl Reader<'_> {
    /// The group that holds all others. It has at least one case.
    pub fn read(mut self) -> Result<Group> {
        // Drafts of the current version kept the legacy files.
        let has = |name| folders::holds(self.data, name, MAX_DEPTH);
        if has(LEGACY_FILE) && !has(CURRENT_FILE) {
            self.version = Version::Legacy;
        }
        let group = self.group(self.data, &Json::Null, 0)?;
        if group.cases().is_empty() {
            let data = files::shown(self.data);
            return fail(format_args!("no cases: {data} has no .in file in sample/ or secret/"));
        }
        self.check_requirements(&group, &mut Vec::new())?;
        Ok(group)
    }

    /// Reads a `folder` that is `depth` below `data`, and whose parent has the `outer` settings.
    fn group(&self, folder: &Path, outer: &Json, depth: usize) -> Result<Group> {
        let config = match self.version {
            Version::Legacy => self.config(&folder.join(LEGACY_FILE))?.inheriting(outer, |_| true),
            Version::Current => {
                let is_about_running = |key: &str| key == "args" || FLAG_KEYS.contains(&key);
                let file =
                    if folder.join(CURRENT_FILE).exists() { CURRENT_FILE } else { LEGACY_FILE };
                self.config(&folder.join(file))?.inheriting(outer, is_about_running)
            }
        };
        let mut entries = Vec::new();
        for path in folders::list(folder)? {
            if depth > 0 || ["sample", "secret"].contains(&files::name(&path)) {
                entries.extend(self.entries_at(&path, &config, depth)?);
            }
        }

        let name = name_within(folder, self.data);
        let scoring = match self.version {
            Version::Legacy => Scoring::of_legacy(&config, &name)?,
            Version::Current => {
                let mut scoring = Scoring::of_current(&config, &name, entries.len())?;
                scoring.stops_at_rejection |= !self.is_scored;
                scoring
            }
        };
        Ok(Group { name, entries, scoring })
    }

    /// What the file or folder at `path` adds to the group that has this `config` and `depth`.
    fn entries_at(&self, path: &Path, config: &Config, depth: usize) -> Result<Vec<Entry>> {
        let extension = path.extension().unwrap_or_default();
        if extension == "files" {
            let name = files::name(path);
            return config.unsupported(format_args!("a case with files of its own, as in {name},"));
        }
        if path.is_dir() && depth < MAX_DEPTH {
            let inner = self.group(path, &config.values, depth + 1)?;
            // In the current version, a folder is a group only if it says so.
            let is_group =
                self.version == Version::Legacy || depth == 0 || path.join(CURRENT_FILE).exists();
            let stands_alone = is_group && !inner.entries.is_empty();
            return Ok(if stands_alone { vec![Entry::Group(inner)] } else { inner.entries });
        }
        if extension == "in" {
            return Ok(vec![Entry::Case(self.case(path, config)?)]);
        }
        if extension == "ans" && !path.with_extension("in").exists() {
            warn_of_lone_answer(path);
        }
        Ok(Vec::new())
    }

    /// Reads the case whose input is at `input`, in the `group` with these settings.
    fn case(&self, input: &Path, group: &Config) -> Result<Case> {
        let config =
            self.config(&input.with_extension("yaml"))?.inheriting(&group.values, |_| true);
        if !config.words("args").is_empty() {
            return config.unsupported("passing `args` to the solution");
        }
        let mut flags = self.flags.to_vec();
        flags.extend(FLAG_KEYS.iter().flat_map(|key| config.words(key)));
        Ok(Case { flags, ..Case::beside(input, self.data) })
    }

    fn config(&self, path: &Path) -> Result<Config> {
        Config::read(path.into(), self.constants)
    }

    /// Fails if a group requires one that is not among the `earlier` ones, and so could never run.
    fn check_requirements(&self, group: &Group, earlier: &mut Vec<String>) -> Result<()> {
        if let Some(missing) = group.scoring.requires.iter().find(|name| !earlier.contains(name)) {
            let cause = "but no group of that name with cases comes before it";
            let file = self.data.join(&group.name).join(CURRENT_FILE);
            return files::fail_at(
                &file,
                format_args!("`require_pass` names {missing:?}, {cause}"),
            );
        }
        for entry in &group.entries {
            if let Entry::Group(inner) = entry {
                self.check_requirements(inner, earlier)?;
            }
        }
        earlier.push(group.name.clone());
        Ok(())
    }
}
