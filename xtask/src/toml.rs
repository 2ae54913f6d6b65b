//! Finds and adds keys in TOML text, and leaves all the rest of it as it is.
//!
//! Cargo reads manifests for us, but it cannot edit them, and it does not read `info.toml`. This
//! reader knows the structure of TOML and interprets no value. Where the text is not TOML, it
//! stops.

use std::hash::Hash;
use std::ops::Range;

/// The keys and tables of one text.
pub struct Document<'t> {
    text: &'t str,
    entries: Vec<Entry>,
    tables: Vec<Table>,
    /// What follows the part that is TOML.
    unread: &'t str,
}

/// A key with its value.
struct Entry {
    /// The whole key, such as `["workspace", "members"]`.
    path: Vec<String>,
    /// The index of the table that it is written in.
    table: usize,
    value: Range<usize>,
}

/// A place where keys can be written: below a `[header]`, in `{ }`, or at the top of the text.
struct Table {
    path: Vec<String>,
    /// Where its first key can go.
    start: usize,
    is_inline: bool,
}

impl<'t> Document<'t> {
    /// Reads as much of `text` as is TOML.
    pub fn parse(text: &'t str) -> Self {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let top = Table { path: Vec::new(), start, is_inline: false };
        let document = Document { text, entries: Vec::new(), tables: vec![top], unread: "" };
        let mut reader = Reader { document, at: start };
        reader.read_lines();
        Document { unread: reader.rest(), ..reader.document }
    }

    /// Where the value of the key at `path` stands in the text.
    pub fn span_of(&self, path: &[&str]) -> Option<Range<usize>> {
        Some(self.entries.iter().find(|entry| entry.path == path)?.value.clone())
    }

    /// The value of the key at `path`, as it is written.
    pub fn value(&self, path: &[&str]) -> Option<&'t str> {
        Some(&self.text[self.span_of(path)?])
    }

    /// The names of the keys and subtables in the table at `path`. A name may come twice.
    pub fn keys_in(&self, path: &[&str]) -> Vec<&str> {
        let paths = self.entries.iter().map(|entry| &entry.path);
        let inside = paths.filter(|own| starts_with(own, path));
        inside.filter_map(|own| own.get(path.len())).map(String::as_str).collect()
    }

    /// All that the text says but for the keys that `is_ignored`, in a form that can be hashed.
    pub fn contents_without(&self, is_ignored: impl Fn(&[String]) -> bool) -> impl Hash {
        let entries = self.entries.iter().filter(|entry| !is_ignored(&entry.path));
        let entries = entries.map(|entry| (&entry.path, &self.text[entry.value.clone()]));
        (entries.collect::<Vec<_>>(), self.unread)
    }

    /// The text with more `assignments`, such as `a = 1`, in the table at `path`. They follow
    /// the way in which that table is written. The parts of `path` must be bare keys.
    pub fn with_keys(&self, path: &[&str], assignments: &[String]) -> String {
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let Some(table) = self.table_for(path) else {
            let header = format!("[{}]", path.join("."));
            let lines = [self.text.trim_end(), "", &header, &assignments.join(line_end), ""];
            return lines.join(line_end);
        };

        let prefix: String =
            path[table.path.len()..].iter().map(|part| format!("{part}.")).collect();
        let keys: Vec<String> = assignments.iter().map(|key| format!("{prefix}{key}")).collect();
        let (before, after) = self.text.split_at(table.start);
        if table.is_inline {
            let comma = if after.trim_start().starts_with('}') { "" } else { "," };
            return format!("{before} {}{comma}{after}", keys.join(", "));
        }
        let is_mid_line = !table.path.is_empty() && !before.ends_with('\n');
        let lead = if is_mid_line { line_end } else { "" };
        format!("{before}{lead}{}{line_end}{after}", keys.join(line_end))
    }

    /// Where keys of the table at `path` must be written, unless it can have a new header.
    fn table_for(&self, path: &[&str]) -> Option<&Table> {
        let own = self.tables.iter().find(|table| table.path == path);
        let of_dotted_keys = self.entries.iter().find_map(|entry| {
            let table = &self.tables[entry.table];
            (starts_with(&entry.path, path) && table.path.len() < path.len()).then_some(table)
        });
        // No header can add to an inline table.
        let enclosing = self.tables.iter().rfind(|table| {
            table.is_inline
                && table.path.len() < path.len()
                && table.path == path[..table.path.len()]
        });
        own.or(of_dotted_keys).or(enclosing)
    }
}

fn starts_with(path: &[String], prefix: &[&str]) -> bool {
    path.get(..prefix.len()).is_some_and(|start| start == prefix)
}

/// Fills in a document. Each method gives `None` where the text is not TOML.
struct Reader<'t> {
    document: Document<'t>,
    at: usize,
}

impl<'t> Reader<'t> {
    /// Reads headers and assignments until the text ends or stops being TOML.
    fn read_lines(&mut self) -> Option<()> {
        let mut table = 0;
        loop {
            self.skip_blanks();
            if self.eat("[") {
                // An array of tables has two brackets.
                self.eat("[");
                let path = self.key()?;
                self.skip_line();
                table = self.add_table(Table { path, start: self.at, is_inline: false });
            } else {
                self.assignment(table)?;
            }
        }
    }

    /// Reads `key = value` in the table with this index.
    fn assignment(&mut self, table: usize) -> Option<()> {
        let key = self.key()?;
        let path = [self.document.tables[table].path.clone(), key].concat();
        if !self.eat("=") {
            return None;
        }
        self.skip_blanks();
        let start = self.at;
        if self.eat("{") {
            self.inline_table(path.clone())?;
        } else {
            self.skip_value()?;
        }
        let end = start + self.document.text[start..self.at].trim_end().len();
        self.document.entries.push(Entry { path, table, value: start..end });
        Some(())
    }

    /// Reads the rest of a table whose `{` has been read.
    fn inline_table(&mut self, path: Vec<String>) -> Option<()> {
        const MAX_DEPTH: usize = 64;
        if path.len() > MAX_DEPTH {
            return None;
        }
        let table = self.add_table(Table { path, start: self.at, is_inline: true });
        loop {
            self.skip_blanks();
            if self.eat("}") {
                return Some(());
            }
            if !self.eat(",") {
                self.assignment(table)?;
            }
        }
    }

    /// Reads a key such as `target.'cfg(a = "b")'.dependencies`, and the blanks after it.
    fn key(&mut self) -> Option<Vec<String>> {
        let mut parts = Vec::new();
        loop {
            self.skip_blanks();
            let part = self.string().or_else(|| self.bare_key())?;
            parts.push(part.to_string());
            self.skip_blanks();
            if !self.eat(".") {
                return Some(parts);
            }
        }
    }

    fn bare_key(&mut self) -> Option<&'t str> {
        let rest = self.rest();
        let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
        let key = &rest[..rest.len() - after.len()];
        self.at += key.len();
        (!key.is_empty()).then_some(key)
    }

    /// Reads a string of any of the four kinds, if one comes next. Escapes stay as they are.
    fn string(&mut self) -> Option<&'t str> {
        let quote = ["\"\"\"", "\'\'\'", "\"", "'"].into_iter().find(|quote| self.eat(quote))?;
        let start = self.at;
        loop {
            // A long string may end in quotes of its own.
            let is_early = quote.len() == 3 && self.rest().starts_with(&quote[..1].repeat(4));
            if !is_early && self.eat(quote) {
                return Some(&self.document.text[start..self.at - quote.len()]);
            }
            if self.next_char()? == '\\' && quote.starts_with('"') {
                self.next_char()?;
            }
        }
    }

    /// Passes over a string, an array, or a value such as a number.
    fn skip_value(&mut self) -> Option<()> {
        let mut depth = 0;
        loop {
            if self.string().is_some() {
                continue;
            }
            match self.rest().chars().next() {
                None | Some('\n' | '#' | ',' | '}') if depth == 0 => return Some(()),
                Some('#') => self.skip_line(),
                _ => match self.next_char()? {
                    '[' | '{' => depth += 1,
                    ']' | '}' => depth -= 1,
                    _ => {}
                },
            }
        }
    }

    /// Passes over blanks, line ends and comments.
    fn skip_blanks(&mut self) {
        loop {
            self.at = self.document.text.len() - self.rest().trim_start().len();
            if !self.rest().starts_with('#') {
                return;
            }
            self.skip_line();
        }
    }

    fn skip_line(&mut self) {
        self.at += self.rest().split_inclusive('\n').next().map_or(0, str::len);
    }

    fn add_table(&mut self, table: Table) -> usize {
        self.document.tables.push(table);
        self.document.tables.len() - 1
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    fn rest(&self) -> &'t str {
        &self.document.text[self.at..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn finds_a_value_whatever_stands_before_it() {
        for text in [
            "[a]\nb = 7",
            "\u{feff}[ a ] # c\r\n\"b\" = 7 # c\r\n",
            "[t.'cfg(a = \"b\")'.d]\nb = 1\n[a]\nb = 7",
            "s = \"\"\"\n[a]\nb = \\\"1\"\"\"\"\nl = [\n  [1], # ]\n  { b = ']' },\n]\na.b = 7",
            "a = { c = 'x', b = 7 }",
        ] {
            assert_eq!(Document::parse(text).value(&["a", "b"]), Some("7"), "{text}");
        }
    }

    #[test]
    fn adds_a_key_as_the_table_is_written() {
        for (before, after) in [
            ("x = 1\r\n", "x = 1\r\n\r\n[a.b]\r\nk = 2\r\n"),
            ("[a.b] # c\nx = 1\n", "[a.b] # c\nk = 2\nx = 1\n"),
            ("[a.b]", "[a.b]\nk = 2\n"),
            ("[a]\nb.x = 1\n", "[a]\nb.k = 2\nb.x = 1\n"),
            ("[a]\nb = { x = 1 }\n", "[a]\nb = { k = 2, x = 1 }\n"),
            ("a = {}\n", "a = { b.k = 2}\n"),
        ] {
            assert_eq!(Document::parse(before).with_keys(&["a", "b"], &["k = 2".into()]), after);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_follows_a_key_cannot_change_it(rest in r#"([\[\]{}"',.=#\\a \n]|.){0,40}"#) {
            let text = format!("b = 7\n{rest}");
            prop_assert_eq!(Document::parse(&text).value(&["b"]), Some("7"));
        }
    }
}
