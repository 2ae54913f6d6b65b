//! A problem package of Kattis and the ICPC: a folder with `problem.yaml`, in the
//! legacy version of the format or that of 2025-09.

mod constants;
mod groups;
mod score;
mod yaml;

pub use groups::Group;
pub use score::{Graded, Grader};

use crate::error::{Result, fail};
use crate::files::{self, saved};
use crate::json::Json;
use crate::terminal;
use constants::Constants;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// The format's default.
const MEMORY_MB: u64 = 2048;

pub struct Package {
    /// The legacy version leaves it to the judge.
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: u64,
    pub is_interactive: bool,
    pub is_scored: bool,
    /// If there are none, the default validator judges.
    pub validators: Vec<PathBuf>,
    pub data: Group,
}

/// One of a package's YAML files. A missing one is empty.
struct Config {
    path: PathBuf,
    values: Json,
}

impl Package {
    /// The package in `folder`, if that is one.
    pub fn read(folder: &Path) -> Result<Option<Package>> {
        if !["problem.yaml", DOMJUDGE_FILE].iter().any(|file| folder.join(file).exists()) {
            return Ok(None);
        }
        let config = Config::read(folder.join("problem.yaml"), &Constants::default())?;
        let version = config.values["problem_format_version"].as_str().unwrap_or("legacy");
        let is_legacy = version.starts_with("legacy");
        if !is_legacy
            && !["2023-07", "2023-07-draft", "2025-09", "2025-09-draft"].contains(&version)
        {
            return config.unsupported(format_args!("version `{version}` of the format"));
        }
        let modes = [config.words("type"), config.words("validation")].concat();
        let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
        if let Some(mode) = modes.iter().find(|mode| !known.contains(&&***mode)) {
            return config.unsupported(format_args!("a `{mode}` problem"));
        }
        let has = |mode: &str| modes.iter().any(|own| own == mode);

        let mut validators = Vec::from_iter(
            [folder.join("output_validator")].into_iter().filter(|path| path.exists()),
        );
        validators.extend(files::list(&folder.join("output_validators")).unwrap_or_default());
        validators
            .retain(|path| (has("custom") || !is_legacy) && !files::name(path).starts_with('.'));
        if has("interactive") && validators.len() != 1 || has("custom") && validators.is_empty() {
            return config
                .error(format_args!("expected an output validator, found {}", validators.len()));
        }
        if folder.join("static_validator").exists() {
            terminal::warn(format_args!(
                "{} is not run, so the judge may reject or score the source in ways that are not shown here",
                files::shown(&folder.join("static_validator"))
            ));
        }
        let flags = ["validator_flags", "output_validator_flags", "output_validator_args"]
            .map(|key| config.words(key));
        let limits = Config { values: config.values["limits"].clone(), path: config.path.clone() };
        let domjudge = Config::read_ini(folder.join(DOMJUDGE_FILE))?;
        for key in ["special_run", "special_compare"] {
            if !domjudge.values[key].text().is_empty() {
                return domjudge.unsupported(format_args!("`{key}`"));
            }
        }
        let seconds = limits
            .number("time_limit")?
            .or(time_limit_file(folder)?)
            .or(domjudge.number("timelimit")?);
        let constants = Constants::of(&config.values["constants"]);
        for validator in &validators {
            if let Some(sequence) = constants.used_below(validator)? {
                return config.unsupported(format_args!(
                    "a constant in an output validator, such as `{sequence}`,"
                ));
            }
        }
        Ok(Some(Package {
            time_limit: seconds
                .filter(|limit| (0.001..1e6).contains(limit))
                .map(Duration::from_secs_f64),
            memory_limit_mb: limits
                .number("memory")?
                .map_or(MEMORY_MB, |mb| mb.clamp(1.0, 1e9) as u64),
            is_interactive: has("interactive"),
            is_scored: has("scoring"),
            validators,
            data: groups::read(
                &folder.join("data"),
                is_legacy,
                has("scoring"),
                &flags.concat(),
                &constants,
            )?,
        }))
    }
}

/// A missing file is empty.
fn text_of(path: &Path) -> Result<String> {
    if path.exists() { saved::read_text(path) } else { Ok(String::new()) }
}

fn time_limit_file(folder: &Path) -> Result<Option<f64>> {
    let path = folder.join(".timelimit");
    match text_of(&path)?.trim() {
        "" => Ok(None),
        text => text
            .parse()
            .map(Some)
            .or_else(|_| files::fail_at(&path, "expected a number of seconds")),
    }
}

impl Config {
    fn read_ini(path: PathBuf) -> Result<Config> {
        let entry = |(key, value): (&str, &str)| {
            let value =
                value.split([';', '#']).next().unwrap_or_default().trim().trim_matches(['\'', '"']);
            (key.trim().to_string(), Json::String(value.into()))
        };
        let entries =
            text_of(&path)?.lines().filter_map(|line| line.split_once('=')).map(entry).collect();
        Ok(Config { path, values: Json::Object(entries) })
    }

    fn read(path: PathBuf, constants: &Constants) -> Result<Config> {
        match yaml::parse(&constants.put_into(&text_of(&path)?)) {
            Ok(values @ (Json::Object(_) | Json::Null)) => Ok(Config { path, values }),
            Ok(_) => files::fail_at(&path, "expected keys with values"),
            Err(yaml::Error { line, cause }) => {
                fail(format_args!("{}:{line}: {cause}", files::shown(&path)))
            }
        }
    }

    /// The items of a list, or the words of a string.
    fn words(&self, key: &str) -> Vec<String> {
        match &self.values[key] {
            Json::String(text) => text.split_whitespace().map(String::from).collect(),
            list => list.texts().map(String::from).collect(),
        }
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        match &self.values[key] {
            Json::Null => Ok(None),
            value => match value.text().parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Some(number)),
                _ => self
                    .error(format_args!("expected a number for `{key}`, found {:?}", value.text())),
            },
        }
    }

    fn unsupported<T>(&self, what: impl Display) -> Result<T> {
        self.error(format_args!("{what} is not supported"))
    }

    fn error<T>(&self, cause: impl Display) -> Result<T> {
        files::fail_at(&self.path, terminal::printable(&cause.to_string()))
    }
}
