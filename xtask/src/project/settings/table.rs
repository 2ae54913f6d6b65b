//! Looks up the user's settings in Cargo.toml. A key may be set for one problem, for its package or
//! for the workspace, and the nearest of those *layers* wins. A message about a key names its
//! layer.

use crate::error::{Result, fail};
use crate::json::Json;
use crate::project::Problem;
use crate::{files, spelling, terminal};
use std::path::{Path, PathBuf};

/// Where a key is set. The nearest layer wins.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// `[package.metadata.judge.NAME]`.
    Problem,
    /// `[package.metadata.judge]`.
    Package,
    /// `[workspace.metadata.judge]`.
    Workspace,
}

/// One table of settings, such as `judge`, as one problem sees it. An odd key or value earns a
/// warning and is passed over.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    problem: Problem<'a>,
    name: &'static str,
}

impl<'a> Table<'a> {
    /// The keys about the judge.
    pub fn judge(problem: Problem<'a>) -> Self {
        Table { problem, name: "judge" }
    }

    /// The keys about `stress` and `bench`.
    pub fn testkit(problem: Problem<'a>) -> Self {
        Table { problem, name: "testkit" }
    }

    /// The value of `key` in the nearest layer that has it.
    pub fn value(self, key: &str) -> Option<&'a Json> {
        self.find(key).map(|(_, value)| value)
    }

    /// The value of `key` in the problem's own subtable.
    pub fn own_value(self, key: &str) -> Option<&'a Json> {
        self.layer(Layer::Problem).get(key)
    }

    /// Whether `key` is set for this problem alone.
    pub fn is_own(self, key: &str) -> bool {
        match self.layer_of(key) {
            Some(Layer::Problem) => true,
            Some(Layer::Package) => self.problem.is_whole_package(),
            Some(Layer::Workspace) | None => false,
        }
    }

    /// The name of the table in which a key would affect this problem alone.
    pub fn own_name(self) -> String {
        if self.problem.is_whole_package() {
            format!("package.metadata.{}", self.name)
        } else {
            format!("package.metadata.{}.{}", self.name, self.problem.name)
        }
    }

    /// The value of `key` as `read` understands it. If it does not, a warning says what was
    /// `expected`.
    pub fn get<T>(self, key: &str, expected: &str, read: impl Fn(&Json) -> Option<T>) -> Option<T> {
        let value = self.value(key)?;
        let found = read(value);
        if found.is_none() {
            self.warn(key, &format!("is ignored: expected {expected}, found {}", describe(value)));
        }
        found
    }

    /// A key that is `true` or `false`, and by default `false`.
    pub fn flag(self, key: &str) -> bool {
        self.get(key, "true or false", Json::as_bool).unwrap_or(false)
    }

    /// A path, which is relative to the manifest that holds it.
    pub fn path(self, key: &str) -> Option<PathBuf> {
        Some(self.folder_of(key).join(self.get(key, "a file's path", text)?))
    }

    /// The value for the name that `key` holds. The first of the `choices` is the default.
    pub fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> T {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        let pick = |value: &Json| choices.iter().find(|(name, _)| *name == value.text());
        let (_, chosen) = self.get(key, &names.join(" or "), pick).unwrap_or(&choices[0]);
        *chosen
    }

    /// A list of limits or sizes, or one. These are too important to pass over if they are wrong.
    pub fn counts(self, key: &str) -> Result<Vec<usize>> {
        let expected = format!("a whole number from 1 to {}", u32::MAX);
        // Cargo passes TOML's `inf` and `nan` on as null. Those earn only a warning.
        let unless_infinite = |value: &Json| (*value != Json::Null).then(|| value.clone());
        let Some(value) = self.get(key, &expected, unless_infinite) else { return Ok(Vec::new()) };
        match value.as_list().iter().map(count).collect() {
            Some(counts) => Ok(counts),
            None => fail(format_args!(
                "{} must be {expected}, found {}",
                self.place(key),
                describe(&value)
            )),
        }
    }

    /// One limit or size.
    pub fn count(self, key: &str) -> Result<Option<usize>> {
        let first = self.counts(key)?.first().copied();
        if let Some(list @ Json::Array(_)) = self.value(key) {
            let used = first.map_or("the default".into(), |first| first.to_string());
            self.warn(
                key,
                &format!("should be one number, found {}; using {used}", describe(list)),
            );
        }
        Ok(first)
    }

    /// Warns of each key that is neither `known` nor a problem's subtable.
    pub fn warn_of_unknown(self, known: &[&str]) {
        for (key, value) in LAYERS.into_iter().flat_map(|layer| self.layer(layer).members()) {
            if !known.contains(&key.as_str()) && !self.is_subtable(key, value) {
                let (kind, hint) = match value {
                    Json::Object(_) => ("problem", spelling::hint(key, self.problem_names())),
                    _ => ("setting", spelling::hint(key, known.iter().copied())),
                };
                self.warn(key, &format!("is no {kind}, and is ignored{hint}"));
            }
        }
    }

    /// Warns about `key`. The `predicate` completes a sentence that starts with its place.
    pub fn warn(self, key: &str, predicate: &str) {
        terminal::warn(terminal::printable(&format!("{} {predicate}", self.place(key))));
    }

    /// The manifest and the full name of `key`.
    pub fn place(self, key: &str) -> String {
        let manifest = files::shown(&self.folder_of(key).join("Cargo.toml"));
        let table = self.name;
        match self.layer_of(key).unwrap_or(Layer::Package) {
            Layer::Problem => {
                format!("{manifest}: package.metadata.{table}.{}.{key}", self.problem.name)
            }
            Layer::Package => format!("{manifest}: package.metadata.{table}.{key}"),
            Layer::Workspace => format!("{manifest}: workspace.metadata.{table}.{key}"),
        }
    }

    /// The folder of the manifest that holds `key`.
    pub fn folder_of(self, key: &str) -> &'a Path {
        match self.layer_of(key) {
            Some(Layer::Workspace) => &self.problem.workspace.root,
            _ => self.problem.package.folder(),
        }
    }

    /// The table as one `layer` has it. That is null if the layer has none.
    fn layer(self, layer: Layer) -> &'a Json {
        let Problem { workspace, package, name, .. } = self.problem;
        match layer {
            Layer::Problem => &package.metadata[self.name][name],
            Layer::Package => &package.metadata[self.name],
            Layer::Workspace => &workspace.metadata[self.name],
        }
    }

    fn layer_of(self, key: &str) -> Option<Layer> {
        self.find(key).map(|(layer, _)| layer)
    }

    /// The nearest layer that has `key`, and its value there. A problem may have the name of a key,
    /// such as `title`, so we pass over the subtables of problems.
    fn find(self, key: &str) -> Option<(Layer, &'a Json)> {
        let mut values =
            LAYERS.into_iter().filter_map(|layer| Some((layer, self.layer(layer).get(key)?)));
        values.find(|(_, value)| !self.is_subtable(key, value))
    }

    fn is_subtable(self, key: &str, value: &Json) -> bool {
        matches!(value, Json::Object(_)) && self.problem_names().any(|name| name == key)
    }

    fn problem_names(self) -> impl Iterator<Item = &'a str> {
        self.problem.package.programs().map(|program| program.name.as_str())
    }
}

const LAYERS: [Layer; 3] = [Layer::Problem, Layer::Package, Layer::Workspace];

/// Reads a whole number from 1 up.
pub fn count(value: &Json) -> Option<usize> {
    value.as_count().filter(|count| (1..=u32::MAX as usize).contains(count))
}

/// Reads a string that is not empty.
pub fn text(value: &Json) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(String::from)
}

/// Reads a list of such strings, or one.
pub fn texts(value: &Json) -> Option<Vec<String>> {
    value.as_list().iter().map(text).collect()
}

/// A value as TOML writes it. Cargo turns what JSON cannot hold into null.
fn describe(value: &Json) -> String {
    match value {
        Json::Null => "nan or inf".into(),
        Json::Bool(truth) => truth.to_string(),
        Json::Number(number) => number.to_string(),
        Json::String(text) => format!("{text:?}"),
        Json::Array(items) => {
            let items: Vec<String> = items.iter().map(describe).collect();
            format!("[{}]", items.join(", "))
        }
        Json::Object(_) => "a table".into(),
    }
}
