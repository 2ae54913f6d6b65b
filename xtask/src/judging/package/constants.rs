//! The `constants` of `problem.yaml`. In a group's settings, `{{eps}}` stands for the value of `eps`.

use crate::error::Result;
use crate::files;
use crate::json::Json;
use std::path::Path;

/// Each sequence with its value.
#[derive(Default)]
pub struct Constants(Vec<(String, String)>);

impl Constants {
    /// A constant is one value, or a map of variants that has a `value`.
    pub fn of(table: &Json) -> Constants {
        let mut all = Vec::new();
        for (name, constant) in table.members() {
            let value = constant.as_str().unwrap_or(constant["value"].text());
            let variants = constant
                .members()
                .iter()
                .map(|(variant, text)| (format!("{name}.{variant}"), text.text()));
            for (key, value) in
                variants.chain([(name.clone(), value), (format!("{name}.value"), value)])
            {
                all.push((format!("{{{{{key}}}}}"), value.to_string()));
            }
        }
        Constants(all)
    }

    pub fn put_into(&self, text: &str) -> String {
        crate::text::fill_in(text, &self.0)
    }

    /// A sequence that some file at `path` or below it holds.
    pub fn used_below(&self, path: &Path) -> Result<Option<&str>> {
        if self.0.is_empty() {
            return Ok(None);
        } else if path.is_dir() {
            return files::list(path)?
                .iter()
                .find_map(|part| self.used_below(part).transpose())
                .transpose();
        }
        let text = String::from_utf8_lossy(&files::read(path)?).into_owned();
        Ok(self.0.iter().map(|(sequence, _)| &**sequence).find(|sequence| text.contains(sequence)))
    }
}
