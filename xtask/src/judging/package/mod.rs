//! A problem package of Kattis and the ICPC: a folder with `problem.yaml`, in the
//! legacy version of the format or that of 2025-09.

mod config;
mod constants;
mod folders;
mod groups;
mod score;
mod scoring;
mod yaml;

pub use groups::Group;
pub use score::{Graded, Grader};

use crate::error::Result;
use crate::process::MEGABYTE;
use crate::{files, terminal};
use config::Config;
use constants::Constants;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// The format's default.
const MEMORY_MB: u64 = 2048;
/// The words that we understand under the keys `type` and `validation`.
const KNOWN_MODES: [&str; 6] =
    ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
/// The keys of `problem.yaml` that hold flags for the validator.
const FLAG_KEYS: [&str; 3] = ["validator_flags", "output_validator_flags", "output_validator_args"];

/// All that a package says about judging its problem.
pub struct Package {
    /// The legacy version leaves it to the judge.
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: u64,
    pub output_limit_bytes: Option<u64>,
    pub is_interactive: bool,
    pub is_scored: bool,
    /// If there are none, the default validator judges.
    pub validators: Vec<PathBuf>,
    /// Its cases, in their groups.
    pub data: Group,
}

/// The versions of the format, as far as they differ for us.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    Legacy,
    Current,
}

impl Package {
    /// The package in `folder`, if that is one. Fails if it needs something that we cannot do.
    pub fn read(folder: &Path) -> Result<Option<Package>> {
        if !["problem.yaml", DOMJUDGE_FILE].iter().any(|file| folder.join(file).exists()) {
            return Ok(None);
        }
        let config = Config::read(folder.join("problem.yaml"), &Constants::default())?;
        let constants = Constants::of(&config.values["constants"]);
        let version = version_of(&config)?;
        let modes = modes_of(&config)?;
        let is_scored = modes.contains(&"scoring");

        let validators = find_validators(folder, &config, version, &modes)?;
        check_validators(folder, &validators, &config, &constants)?;
        let limits = config.section("limits");
        warn_of_what_is_not_applied(folder, &limits)?;
        let memory_mb = limits.number("memory")?;
        let output_mb = limits.number("output")?;
        let flags: Vec<String> = FLAG_KEYS.iter().flat_map(|key| config.words(key)).collect();
        let reader = groups::Reader {
            data: &folder.join("data"),
            version,
            is_scored,
            flags: &flags,
            constants: &constants,
        };
        Ok(Some(Package {
            time_limit: time_limit(folder, &limits)?,
            memory_limit_mb: memory_mb.map_or(MEMORY_MB, |mb| mb.clamp(1.0, 1e9) as u64),
            output_limit_bytes: output_mb.map(|mb| (mb * MEGABYTE as f64) as u64),
            is_interactive: modes.contains(&"interactive"),
            is_scored,
            validators,
            data: reader.read()?,
        }))
    }
}

fn version_of(config: &Config) -> Result<Version> {
    match config.values["problem_format_version"].as_str().unwrap_or("legacy") {
        name if name.starts_with("legacy") => Ok(Version::Legacy),
        "2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" => Ok(Version::Current),
        name => config.unsupported(format_args!("version `{name}` of the format")),
    }
}

/// The words that say what kind of problem it is, such as `interactive`.
fn modes_of(config: &Config) -> Result<Vec<&'static str>> {
    let mut modes = Vec::new();
    for word in [config.words("type"), config.words("validation")].concat() {
        match KNOWN_MODES.into_iter().find(|mode| *mode == word) {
            Some(mode) => modes.push(mode),
            None => return config.unsupported(format_args!("a `{word}` problem")),
        }
    }
    Ok(modes)
}

/// The paths of the output validators. In the legacy version they count only if they are asked for.
fn find_validators(
    folder: &Path,
    config: &Config,
    version: Version,
    modes: &[&str],
) -> Result<Vec<PathBuf>> {
    let is_custom = modes.contains(&"custom");
    let mut validators = Vec::new();
    if is_custom || version == Version::Current {
        validators.push(folder.join("output_validator"));
        validators.extend(folders::list(&folder.join("output_validators")).unwrap_or_default());
        validators.retain(|path| folders::has_content(path));
    }

    let count = validators.len();
    if modes.contains(&"interactive") && count != 1 || is_custom && count == 0 {
        return config.error(format_args!("expected an output validator, found {count}"));
    }
    Ok(validators)
}

/// Fails on the ways of validating that we do not support.
fn check_validators(
    folder: &Path,
    validators: &[PathBuf],
    config: &Config,
    constants: &Constants,
) -> Result<()> {
    let domjudge = Config::read_ini(folder.join(DOMJUDGE_FILE))?;
    for key in ["special_run", "special_compare"] {
        if !domjudge.values[key].text().is_empty() {
            return domjudge.unsupported(format_args!("`{key}`"));
        }
    }
    for validator in validators {
        if let Some(placeholder) = constants.used_below(validator)? {
            let what = format!("a constant in an output validator, such as `{placeholder}`,");
            return config.unsupported(what);
        }
    }
    Ok(())
}

/// Names what the package does to a solution's source, since we do none of that.
fn warn_of_what_is_not_applied(folder: &Path, limits: &Config) -> Result<()> {
    let has_content = |path: &str| folders::has_content(&folder.join(path));
    let shown = |path: &str| files::shown(&folder.join(path));
    if has_content("static_validator") {
        terminal::warn(format_args!(
            "{} is not run, so the judge may reject or score the source in ways that are not \
             shown here",
            shown("static_validator")
        ));
    }
    if has_content("include") {
        terminal::warn(format_args!(
            "{} is not added to your solution, as the judge may do",
            shown("include")
        ));
    }
    if let Some(kib) = limits.number("code")? {
        terminal::warn(format_args!(
            "`limits.code` in {} is not applied; to apply it, set `source-limit-bytes = {}`",
            shown("problem.yaml"),
            kib * 1024.0
        ));
    }
    Ok(())
}

/// The time limit among the `limits`, or else in `.timelimit`, or else in DOMjudge's file.
fn time_limit(folder: &Path, limits: &Config) -> Result<Option<Duration>> {
    let path = folder.join(".timelimit");
    let in_own_file = match config::text_of(&path)?.trim() {
        "" => None,
        text => {
            Some(text.parse().or_else(|_| files::fail_at(&path, "expected a number of seconds"))?)
        }
    };
    let in_domjudges = Config::read_ini(folder.join(DOMJUDGE_FILE))?.number("timelimit")?;
    let seconds = limits.number("time_limit")?.or(in_own_file).or(in_domjudges);
    Ok(seconds.filter(|seconds| (0.001..1e6).contains(seconds)).map(Duration::from_secs_f64))
}
