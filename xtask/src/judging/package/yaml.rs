//! Reads the YAML that problem packages use: maps and lists by indentation or in
//! brackets, and plain, quoted and block strings. Every scalar stays a string.

use crate::json::Json;

/// The reader recurses, so deeper nesting is refused.
const MAX_DEPTH: usize = 32;

/// Why a text cannot be read.
#[derive(Debug, PartialEq)]
pub struct Error {
    pub line: usize,
    pub cause: &'static str,
}

/// Reads a whole `text`.
pub fn parse(text: &str) -> Result<Json, Error> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let text = line.trim_start_matches([' ', '\t']);
        let line = Line { number, indent: line.len() - text.len(), text: text.trim_end() };
        let code = without_comment(line.text);
        let is_document_marker = line.indent == 0 && ["---", "..."].contains(&code);
        if !code.is_empty() && !is_document_marker {
            lines.push(line);
        }
    }
    lines.reverse();

    let mut reader = Reader { lines };
    let value = reader.block(0, 0)?;
    match reader.lines.last() {
        Some(line) => Err(line.error("this line is out of place")),
        None => Ok(value),
    }
}

/// A line that holds something.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    /// Without the blanks around it.
    text: &'a str,
}

impl<'a> Line<'a> {
    fn error(&self, cause: &'static str) -> Error {
        Error { line: self.number, cause }
    }

    /// What follows the dash of a list's item.
    fn item(&self) -> Option<&'a str> {
        let rest = self.text.strip_prefix('-')?;
        (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim_start())
    }

    /// The key and the rest of `key: value`.
    fn entry(&self) -> Option<(String, &'a str)> {
        let code = without_comment(self.text);
        if code.starts_with(['[', '{']) {
            return None;
        }
        let mut flow = Flow(code);
        let key = flow.quoted().unwrap_or_else(|| flow.plain(&[':']));
        let rest = flow.0.trim_start().strip_prefix(':')?;
        (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| (key, rest.trim_start()))
    }
}

/// Reads the values that are laid out by indentation. [`Flow`] reads those within a line.
struct Reader<'a> {
    /// The lines that are still unread, the next one last.
    lines: Vec<Line<'a>>,
}

impl Reader<'_> {
    /// The value that the next lines make, if they are indented at least this far.
    fn block(&mut self, least_indent: usize, depth: usize) -> Result<Json, Error> {
        let Some(&first) = self.lines.last().filter(|line| line.indent >= least_indent) else {
            return Ok(Json::Null);
        };
        if depth > MAX_DEPTH {
            Err(first.error("this is nested too deep"))
        } else if first.item().is_some() {
            self.list(first.indent, depth)
        } else if first.entry().is_some() {
            self.map(first.indent, depth)
        } else {
            self.lines.pop();
            self.inline(first, first.text, least_indent)
        }
    }

    /// Reads the items whose dashes have this `indent`.
    fn list(&mut self, indent: usize, depth: usize) -> Result<Json, Error> {
        let mut items = Vec::new();
        while let Some(line) =
            self.lines.pop_if(|line| line.indent == indent && line.item().is_some())
        {
            // What follows the dash is read as a line of its own.
            let text = line.item().unwrap_or_default();
            let rest = Line { indent: indent + line.text.len() - text.len(), text, ..line };
            if !without_comment(text).is_empty() {
                self.lines.push(rest);
            }
            items.push(self.block(indent + 1, depth + 1)?);
        }
        Ok(Json::Array(items))
    }

    /// Reads the entries whose keys have this `indent`.
    fn map(&mut self, indent: usize, depth: usize) -> Result<Json, Error> {
        let mut members = Vec::new();
        while let Some(line) =
            self.lines.pop_if(|line| line.indent == indent && line.item().is_none())
        {
            let (key, rest) = line.entry().ok_or(line.error("expected `key: value`"))?;
            // A list may stand as far left as its key.
            let starts_list = self.lines.last().is_some_and(|next| next.item().is_some());
            let value = match rest {
                "" => self.block(indent + usize::from(!starts_list), depth + 1)?,
                _ => self.inline(line, rest, indent + 1)?,
            };
            members.push((key, value));
        }
        Ok(Json::Object(members))
    }

    /// The value that starts with `start`, and goes on over the lines indented this far.
    fn inline(&mut self, line: Line, start: &str, least_indent: usize) -> Result<Json, Error> {
        let closes =
            |line: &Line| start.starts_with(['[', '{']) && line.text.starts_with([']', '}']);
        let mut more = Vec::new();
        while let Some(next) = self.lines.pop_if(|next| next.indent >= least_indent || closes(next))
        {
            more.push(next.text);
        }

        if start.starts_with(['|', '>']) {
            let separator = if start.starts_with('|') { "\n" } else { " " };
            return Ok(Json::String(more.join(separator)));
        }
        if start.starts_with(['&', '*', '!']) {
            return Err(line.error("anchors, aliases and tags are not supported"));
        }

        let parts: Vec<&str> = [start].into_iter().chain(more).map(without_comment).collect();
        let text = parts.join(" ");
        let mut flow = Flow(&text);
        match flow.value(&[], 0) {
            Some(value) if flow.0.trim().is_empty() => Ok(value),
            _ => Err(line.error("a quote or a bracket is not closed, or text follows it")),
        }
    }
}

/// `text` up to its comment. A `#` starts one after a blank, outside of quotes that start a value.
fn without_comment(text: &str) -> &str {
    let mut rest = Flow(text);
    let mut previous = ' ';
    // All that has been read, without the blanks at its end.
    let mut before = "";
    while let Some(next) = rest.0.chars().next() {
        if next == '#' && previous.is_whitespace() {
            return before;
        }
        let starts_value = before.is_empty() || before.ends_with([':', '-', ',', '[', '{']);
        if !starts_value || rest.quoted().is_none() {
            rest.0 = &rest.0[next.len_utf8()..];
        }
        if !next.is_whitespace() {
            before = &text[..text.len() - rest.0.len()];
        }
        previous = next;
    }
    text
}

/// The text of a value on one line that is still unread.
struct Flow<'a>(&'a str);

impl Flow<'_> {
    /// Reads any value. If that is a plain string, it ends at one of `stops`.
    fn value(&mut self, stops: &[char], depth: usize) -> Option<Json> {
        self.0 = self.0.trim_start();
        if depth > MAX_DEPTH {
            None
        } else if self.eat('[') {
            self.list(']', |flow| flow.value(&[',', ']'], depth + 1)).map(Json::Array)
        } else if self.eat('{') {
            self.list('}', |flow| flow.member(depth + 1)).map(Json::Object)
        } else if self.0.starts_with(['"', '\'']) {
            self.quoted().map(Json::String)
        } else {
            let text = self.plain(stops);
            Some(if ["", "~", "null"].contains(&&*text) { Json::Null } else { Json::String(text) })
        }
    }

    /// Reads `key: value` in braces, or a key alone.
    fn member(&mut self, depth: usize) -> Option<(String, Json)> {
        let key = self.value(&[',', '}', ':'], depth)?.text().to_string();
        let value = if self.eat(':') { self.value(&[',', '}'], depth)? } else { Json::Null };
        Some((key, value))
    }

    /// Reads items with commas between them, up to the bracket `close`.
    fn list<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') {
                return self.eat(close).then_some(items);
            }
        }
        Some(items)
    }

    /// Reads a string without quotes, up to one of `stops`. A colon stops it only before a blank.
    fn plain(&mut self, stops: &[char]) -> String {
        let is_inside = |at: usize| {
            self.0[at..].starts_with(':')
                && self.0[at + 1..].starts_with(|c: char| !c.is_whitespace())
        };
        let end = self.0.match_indices(stops).map(|(at, _)| at).find(|&at| !is_inside(at));
        let (text, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        text.trim_end().into()
    }

    /// Reads a string in quotes, if a whole one comes next.
    fn quoted(&mut self) -> Option<String> {
        let mut chars = self.0.chars();
        let quote = chars.next().filter(|c| ['"', '\''].contains(c))?;
        let mut text = String::new();
        loop {
            match chars.next()? {
                '\\' if quote == '"' => text.push(match chars.next()? {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                }),
                '\'' if quote == '\'' && chars.as_str().starts_with('\'') => {
                    text.extend(chars.next())
                }
                c if c == quote => break,
                c => text.push(c),
            }
        }
        self.0 = chars.as_str();
        Some(text)
    }

    /// Passes over blanks and `token`, if that comes next.
    fn eat(&mut self, token: char) -> bool {
        let Some(rest) = self.0.trim_start().strip_prefix(token) else { return false };
        self.0 = rest;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_what_packages_use() {
        let yaml = "---\n# note\nname: Bob's # note\nurl: http://a#b\nempty:\nlimits:\n  memory: 512\n  \"a b\": 'it''s # so'\n\
            type:\n- scoring\n-   k: v\n    l: [a, \"b,\", {c: 1},\n      d,\n    ]\ntext: >-\n  one\n  two: 2\nlong: a\n  b\n";
        let json = r#"{"name": "Bob's", "url": "http://a#b", "empty": null, "limits": {"memory": "512", "a b": "it's # so"},
            "type": ["scoring", {"k": "v", "l": ["a", "b,", {"c": "1"}, "d"]}], "text": "one two: 2", "long": "a b"}"#;
        assert_eq!(parse(yaml).ok(), Json::parse(json));
    }

    #[test]
    fn names_the_line_of_what_it_cannot_read() {
        for text in ["a: 1\nb: [1", "a: 1\nb: *c", "a: 1\nb", "a: 1\n- b", "a: 1\nb: \"c\" d"] {
            assert_eq!(parse(text).unwrap_err().line, 2, "{text}");
        }
        assert!(parse(&"- ".repeat(1000)).is_err() && parse(&"[".repeat(1000)).is_err());
    }

    #[test]
    fn a_long_run_of_blanks_is_read() {
        let name = format!("a{}b", " ".repeat(1 << 20));
        assert_eq!(parse(&format!("name: {name} # note")).unwrap()["name"].text(), name);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

        #[test]
        fn survives_any_text(text in r#"([\[\]{}"',:#|>\\&a-]|: |- | |\n|\n  |.){0,40}"#) {
            if let Err(error) = parse(&text) {
                prop_assert!((1..=text.lines().count()).contains(&error.line));
            }
        }
    }
}
