//! Reads a package's `data/` as a tree of groups. Each version of the format says
//! in its own way how a group is scored, and both come to the same [`Scoring`].

use super::Config;
use super::constants::Constants;
use crate::error::{Result, fail};
use crate::files;
use crate::json::Json;
use crate::judging::cases::{Case, name_within};
use std::path::Path;

/// Deeper folders are taken for a circle of links.
const MAX_DEPTH: usize = 16;
const FLAG_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

pub struct Group {
    /// Its path within `data/`.
    pub name: String,
    pub entries: Vec<Entry>,
    pub scoring: Scoring,
}

pub enum Entry {
    Case(Case),
    Group(Group),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if all is accepted, whatever the parts score.
    AllOrNothing(f64),
}

/// Which parts must be accepted for the group to score.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    None,
}

#[derive(Clone, Default)]
pub struct Scoring {
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    /// What a case scores, unless the validator says.
    pub accept_score: f64,
    pub reject_score: f64,
    pub stops_at_rejection: bool,
    pub ignores_sample: bool,
    /// The groups that must be all AC for this one to run.
    pub requires: Vec<String>,
}

impl Group {
    /// How many cases it has besides those of its subgroups.
    pub fn own_cases(&self) -> usize {
        self.entries.iter().filter(|entry| matches!(entry, Entry::Case(_))).count()
    }

    pub fn cases(&self) -> Vec<&Case> {
        let each = self.entries.iter().map(|entry| match entry {
            Entry::Case(case) => vec![case],
            Entry::Group(group) => group.cases(),
        });
        each.flatten().collect()
    }
}

/// `flags` are the validator's from `problem.yaml`.
pub fn read(
    data: &Path,
    is_legacy: bool,
    is_scored: bool,
    flags: &[String],
    constants: &Constants,
) -> Result<Group> {
    // Drafts of the newer version kept the legacy files.
    let is_legacy = is_legacy
        || [data, &data.join("secret")].iter().any(|dir| dir.join("testdata.yaml").exists());
    let group =
        Reader { data, is_legacy, is_scored, flags, constants }.group(data, &Json::Null, 0)?;
    if group.cases().is_empty() {
        return fail(format_args!(
            "no cases: {} has no .in file in sample/ or secret/",
            files::shown(data)
        ));
    }
    check_requirements(&group, &mut Vec::new(), data)?;
    Ok(group)
}

/// A group can require only `earlier` groups. Otherwise it could never run.
fn check_requirements(group: &Group, earlier: &mut Vec<String>, data: &Path) -> Result<()> {
    if let Some(missing) = group.scoring.requires.iter().find(|name| !earlier.contains(name)) {
        let cause = "but no group of that name with cases comes before it";
        let file = data.join(&group.name).join("test_group.yaml");
        return files::fail_at(&file, format_args!("`require_pass` names {missing:?}, {cause}"));
    }
    for entry in &group.entries {
        if let Entry::Group(inner) = entry {
            check_requirements(inner, earlier, data)?;
        }
    }
    earlier.push(group.name.clone());
    Ok(())
}

struct Reader<'a> {
    data: &'a Path,
    is_legacy: bool,
    is_scored: bool,
    flags: &'a [String],
    constants: &'a Constants,
}

impl Reader<'_> {
    fn group(&self, folder: &Path, inherited: &Json, depth: usize) -> Result<Group> {
        let file = if self.is_legacy { "testdata.yaml" } else { "test_group.yaml" };
        let config =
            inherit(Config::read(folder.join(file), self.constants)?, inherited, self.is_legacy);
        let name = name_within(folder, self.data);
        let mut entries = Vec::new();
        for path in files::list(folder)? {
            let is_data = depth > 0 || ["sample", "secret"].contains(&files::name(&path));
            if is_data && path.extension().is_some_and(|end| end == "files") {
                return config.unsupported(format_args!(
                    "a case with files of its own, as in {},",
                    files::name(&path)
                ));
            } else if is_data && path.is_dir() && depth < MAX_DEPTH {
                let group = self.group(&path, &config.values, depth + 1)?;
                // In the newer version, a folder is a group only if it says so.
                if self.is_legacy || depth == 0 || path.join(file).exists() {
                    entries.extend((!group.entries.is_empty()).then_some(Entry::Group(group)));
                } else {
                    entries.extend(group.entries);
                }
            } else if is_data && path.extension().is_some_and(|end| end == "in") {
                entries.push(Entry::Case(self.case(&path, &config)?));
            }
        }
        let scoring = if self.is_legacy {
            legacy_scoring(&config, depth)?
        } else {
            self.scoring(&config, &name, &entries)?
        };
        Ok(Group { name, entries, scoring })
    }

    fn case(&self, input: &Path, group: &Config) -> Result<Case> {
        let config = inherit(
            Config::read(input.with_extension("yaml"), self.constants)?,
            &group.values,
            true,
        );
        if !config.words("args").is_empty() {
            return config.unsupported("passing `args` to the solution");
        }
        let flags =
            self.flags.iter().cloned().chain(FLAG_KEYS.iter().flat_map(|key| config.words(key)));
        Ok(Case { flags: flags.collect(), ..Case::beside(input, self.data) })
    }

    fn scoring(&self, config: &Config, name: &str, entries: &[Entry]) -> Result<Scoring> {
        let is_bounded = config.values["max_score"].text() != "unbounded";
        let given = if is_bounded { config.number("max_score")? } else { None };
        let most = given.or((is_bounded && name == "secret").then_some(100.0)).unwrap_or(0.0);
        let usual = if name.is_empty() || name == "secret" { "sum" } else { "pass-fail" };
        let (aggregation, accept_score) =
            match config.values["score_aggregation"].as_str().unwrap_or(usual) {
                "sum" => (Aggregation::Sum, most / entries.len() as f64),
                "min" => (Aggregation::Min, most),
                "pass-fail" => (Aggregation::AllOrNothing(most), 0.0),
                other => return config.unsupported(format_args!("`score_aggregation: {other}`")),
            };
        let is_all_or_nothing = matches!(aggregation, Aggregation::AllOrNothing(_));
        Ok(Scoring {
            aggregation,
            acceptance: if is_all_or_nothing { Acceptance::All } else { Acceptance::None },
            accept_score,
            stops_at_rejection: !self.is_scored || is_all_or_nothing,
            requires: config.words("require_pass"),
            ..Scoring::default()
        })
    }
}

/// Adds the `outer` values that `config` lacks: all of them, or just those about running cases.
fn inherit(config: Config, outer: &Json, all: bool) -> Config {
    let is_passed_down =
        |(key, _): &&(String, Json)| all || key == "args" || FLAG_KEYS.contains(&&**key);
    let members =
        config.values.members().iter().chain(outer.members().iter().filter(is_passed_down));
    Config { values: Json::Object(members.cloned().collect()), ..config }
}

fn legacy_scoring(config: &Config, depth: usize) -> Result<Scoring> {
    if config.values["grading"].text() == "custom" {
        return config.unsupported("a grader of the package's own");
    } else if config.values["scoring"] != Json::Null {
        return config.unsupported("the drafts' key `scoring`");
    }
    let mut scoring = Scoring {
        accept_score: config.number("accept_score")?.unwrap_or(1.0),
        reject_score: config.number("reject_score")?.unwrap_or(0.0),
        stops_at_rejection: config.values["on_reject"].text() != "continue",
        ..Scoring::default()
    };
    let (mut always_accepts, mut accepts_any) = (false, false);
    for flag in config.words("grader_flags") {
        match &*flag {
            "sum" => scoring.aggregation = Aggregation::Sum,
            "avg" => scoring.aggregation = Aggregation::Average,
            "min" => scoring.aggregation = Aggregation::Min,
            "max" => scoring.aggregation = Aggregation::Max,
            "worst_error" | "first_error" => always_accepts = false,
            "always_accept" => always_accepts = true,
            "accept_if_any_accepted" => accepts_any = true,
            "ignore_sample" => scoring.ignores_sample = depth == 0,
            _ => return config.unsupported(format_args!("the grader flag `{flag}`")),
        }
    }
    scoring.acceptance = match (always_accepts, accepts_any) {
        (true, _) => Acceptance::None,
        (_, true) => Acceptance::Any,
        _ => Acceptance::All,
    };
    Ok(scoring)
}
