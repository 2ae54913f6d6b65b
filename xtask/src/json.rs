//! Reads the JSON that cargo, rustc and the browser extension write.

use std::ops::Index;
use std::str::Chars;

/// The reader recurses, so deeper nesting is refused.
const MAX_DEPTH: usize = 512;

/// Any JSON value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Reads a whole `text`, if it is JSON.
    pub fn parse(text: &str) -> Option<Json> {
        let mut reader = Reader(text);
        let value = reader.value(0)?;
        reader.0.trim_ascii().is_empty().then_some(value)
    }

    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    /// The string, or an empty one for any other value.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// A copy of the string, if it is one.
    pub fn string(&self) -> Option<String> {
        self.as_str().map(String::from)
    }

    /// Copies of the [`Json::texts`].
    pub fn strings(&self) -> Vec<String> {
        self.texts().map(String::from).collect()
    }

    /// The number, if it is a whole one from 0 up.
    pub fn as_count(&self) -> Option<usize> {
        match *self {
            Json::Number(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as usize),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Json::Number(number) = self { Some(*number) } else { None }
    }

    /// The truth value, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Json::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The items of a list, or any other value alone.
    pub fn as_list(&self) -> &[Json] {
        if let Json::Array(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The keys and values of an object. Any other value has none.
    pub fn members(&self) -> &[(String, Json)] {
        if let Json::Object(members) = self { members } else { &[] }
    }

    /// The value of `key`, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Whether it is `true`.
    pub fn is_true(&self) -> bool {
        *self == Json::Bool(true)
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Json] {
        if let Json::Array(items) = self { items } else { &[] }
    }

    /// The [`Json::text`] of each item of a list.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().map(Json::text)
    }
}

/// A missing key gives `Null`, so that lookups chain.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        self.get(key).unwrap_or(&Json::Null)
    }
}

/// The text that is still unread.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    /// Reads a value that stands `depth` brackets deep.
    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("[").is_some() {
            self.list("]", |reader| reader.value(depth + 1)).map(Json::Array)
        } else if self.eat("{").is_some() {
            self.list("}", |reader| reader.member(depth + 1)).map(Json::Object)
        } else if self.eat("\"").is_some() {
            self.string().map(Json::String)
        } else {
            self.word()
        }
    }

    /// Reads `"name": value`.
    fn member(&mut self, depth: usize) -> Option<(String, Json)> {
        self.eat("\"")?;
        let name = self.string()?;
        self.eat(":")?;
        Some((name, self.value(depth)?))
    }

    /// Reads `null`, `true`, `false` or a number.
    fn word(&mut self) -> Option<Json> {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let (word, rest) = self.0.split_at(self.0.find(|c| !is_in_word(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        match word {
            "null" => Some(Json::Null),
            "true" | "false" => Some(Json::Bool(word == "true")),
            _ => word.parse().ok().filter(|number: &f64| number.is_finite()).map(Json::Number),
        }
    }

    /// Reads items with commas between them, up to the bracket `close`.
    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.eat(close).is_none() {
            if !items.is_empty() {
                self.eat(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    /// The rest of a string whose opening quote has been read.
    fn string(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let (plain, rest) = self.0.split_at(self.0.find(['"', '\\'])?);
            text += plain;
            // A character outside the basic plane is two escapes in a row.
            let mut chars = rest.chars();
            let mut units = Vec::new();
            while chars.as_str().starts_with('\\') {
                chars.next();
                units.push(escape(&mut chars)?);
            }
            text += &String::from_utf16_lossy(&units);
            self.0 = chars.as_str();
            if let Some(after) = self.0.strip_prefix('"') {
                self.0 = after;
                return Some(text);
            }
        }
    }

    /// Passes over blanks, and then over `token` if that comes next.
    fn eat(&mut self, token: &str) -> Option<()> {
        self.0 = self.0.trim_ascii_start();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }
}

/// The UTF-16 unit that follows a backslash.
fn escape(chars: &mut Chars) -> Option<u16> {
    Some(match chars.next()? {
        'u' => {
            let mut unit = 0;
            for _ in 0..4 {
                unit = unit * 16 + chars.next()?.to_digit(16)?;
            }
            unit as u16
        }
        'b' => 8,
        't' => 9,
        'n' => 10,
        'f' => 12,
        'r' => 13,
        same @ ('"' | '\\' | '/') => same as u16,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_every_kind_of_value() {
        let json = Json::parse(r#" {"a": [1, -2.5e1, true, null], "b": {"c": "\n\"é"}} "#).unwrap();
        let expected = [Json::Number(1.0), Json::Number(-25.0), Json::Bool(true), Json::Null];
        assert_eq!(json["a"].items(), expected);
        assert_eq!(json["b"]["c"].text(), "\n\"é");
        assert_eq!(json["no"]["such"], Json::Null);
    }

    #[test]
    fn refuses_what_is_not_json() {
        for text in ["", "[1,]", "[1 2]", "{1:2}", "\"\\q\"", "nul", "1 1", &"[".repeat(1 << 20)] {
            assert_eq!(Json::parse(text), None);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn survives_any_text(text in r#"([\[\]{}",:\\u0-9e. -]|true|.){0,40}"#) {
            // Whatever it makes of the text, it makes the same of it in a list.
            if let Some(value) = Json::parse(&text) {
                prop_assert_eq!(Json::parse(&format!("[{text}]")), Some(Json::Array(vec![value])));
            }
        }

        #[test]
        fn reads_back_any_escaped_string(text: String) {
            let escaped: String = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
            prop_assert_eq!(Json::parse(&format!("\"{escaped}\"")), Some(Json::String(text)));
        }
    }
}
