//! Reads one file of settings in a Kattis problem package, such as `problem.yaml`. Its errors name
//! the file.

use super::constants::Constants;
use super::yaml;
use crate::error::{Result, fail};
use crate::files::{self, saved};
use crate::json::Json;
use crate::terminal;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The keys and values of one file. A missing file has none. Every value is still a string.
pub struct Config {
    path: PathBuf,
    pub values: Json,
}

impl Config {
    /// Reads a YAML file, with these `constants` filled in.
    pub fn read(path: PathBuf, constants: &Constants) -> Result<Config> {
        match yaml::parse(&constants.put_into(&text_of(&path)?)) {
            Ok(values @ (Json::Object(_) | Json::Null)) => Ok(Config { path, values }),
            Ok(_) => files::fail_at(&path, "expected keys with values"),
            Err(yaml::Error { line, cause }) => {
                fail(format_args!("{}:{line}: {cause}", files::shown(&path)))
            }
        }
    }

    /// Reads a file of lines such as `key = 'value' ; comment`.
    pub fn read_ini(path: PathBuf) -> Result<Config> {
        let mut entries = Vec::new();
        for (key, rest) in text_of(&path)?.lines().filter_map(|line| line.split_once('=')) {
            let value = rest.split([';', '#']).next().unwrap_or_default();
            let value = value.trim().trim_matches(['\'', '"']);
            entries.push((key.trim().to_string(), Json::String(value.into())));
        }
        Ok(Config { path, values: Json::Object(entries) })
    }

    /// The table under `key`.
    pub fn section(&self, key: &str) -> Config {
        Config { path: self.path.clone(), values: self.values[key].clone() }
    }

    /// Adds those keys of `outer` that are `passed_down`. Its own values still come first.
    pub fn inheriting(self, outer: &Json, is_passed_down: impl Fn(&str) -> bool) -> Config {
        let inherited = outer.members().iter().filter(|(key, _)| is_passed_down(key));
        let members = self.values.members().iter().chain(inherited).cloned().collect();
        Config { values: Json::Object(members), ..self }
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self, key: &str) -> Vec<String> {
        match &self.values[key] {
            Json::String(text) => text.split_whitespace().map(String::from).collect(),
            list => list.strings(),
        }
    }

    /// The value of `key`, which must be a number if it is there.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        if self.values[key] == Json::Null {
            return Ok(None);
        }
        let text = self.values[key].text();
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => self.error(format_args!("expected a number for `{key}`, found {text:?}")),
        }
    }

    /// Fails because the file asks for `what`, which we cannot judge rightly.
    pub fn unsupported<T>(&self, what: impl Display) -> Result<T> {
        self.error(format_args!("{what} is not supported"))
    }

    /// Fails with an error about this file.
    pub fn error<T>(&self, cause: impl Display) -> Result<T> {
        files::fail_at(&self.path, terminal::printable(&cause.to_string()))
    }
}

/// The text of a file, which is empty if the file is missing.
pub fn text_of(path: &Path) -> Result<String> {
    if path.exists() { saved::read_text(path) } else { Ok(String::new()) }
}
