//! The `constants` in a Kattis package's `problem.yaml`.
//! In a group's settings, `{{eps}}` stands for the value of `eps`.

use crate::error::Result;
use crate::files;
use crate::json::Json;
use crate::text::fill_in;
use std::path::Path;

/// Each placeholder, such as `{{eps}}`, with its value.
#[derive(Default)]
pub struct Constants(Vec<(String, String)>);

impl Constants {
    /// Reads the `table` of constants. Each is one value, or a map of variants that has a `value`.
    pub fn of(table: &Json) -> Constants {
        let mut constants = Constants::default();
        for (name, constant) in table.members() {
            for (variant, value) in constant.members() {
                constants.add(&format!("{name}.{variant}"), value.text());
            }
            let value = constant.as_str().unwrap_or(constant["value"].text());
            constants.add(name, value);
            constants.add(&format!("{name}.value"), value);
        }
        constants
    }

    fn add(&mut self, name: &str, value: &str) {
        self.0.push((["{{", name, "}}"].concat(), value.into()));
    }

    /// `text` with each placeholder replaced by its value.
    pub fn put_into(&self, text: &str) -> String {
        fill_in(text, &self.0)
    }

    /// A placeholder that some file at `path` or below it holds.
    pub fn used_below(&self, path: &Path) -> Result<Option<&str>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        if !path.is_dir() {
            let text = String::from_utf8_lossy(&files::read(path)?).into_owned();
            let mut placeholders = self.0.iter().map(|(placeholder, _)| placeholder.as_str());
            return Ok(placeholders.find(|placeholder| text.contains(placeholder)));
        }
        for part in files::list(path)? {
            if let Some(placeholder) = self.used_below(&part)? {
                return Ok(Some(placeholder));
            }
        }
        Ok(None)
    }
}
