//! Splits any text into tokens. Blanks and comments are tokens too, so the
//! pieces put together are the text.

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Comment,
    /// A doc comment, which macros see as an attribute.
    Doc,
    Ident,
    Lifetime,
    Number,
    /// A string or a character, of any form.
    Quoted,
    Punct,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// A string, character or comment that never closes.
    Unterminated,
}

/// The marks that are one token together. The longer ones come first.
const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-",
];

/// Each token of `text`, with its kind.
pub fn tokens(mut text: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let mut cursor = Cursor(text);
        let kind = cursor.token()?;
        let (token, rest) = text.split_at(text.len() - cursor.0.len());
        text = rest;
        Some((kind, token))
    })
}

/// Source text as rustc sees it: no byte order mark, no CRLF and no shebang.
pub fn normalise(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let is_attribute = |rest: &str| {
        let mut code =
            tokens(rest).filter(|(kind, _)| !matches!(kind, Kind::Blank | Kind::Comment));
        code.next().is_some_and(|(_, token)| token == "[")
    };
    if text.strip_prefix("#!").is_some_and(|rest| !is_attribute(rest)) {
        text.replace_range(..text.find('\n').unwrap_or(text.len()), "");
    }
    text
}

/// Whether `right`, written straight after `left`, would change either token.
pub fn would_join((kind, left): (Kind, &str), right: &str) -> bool {
    let Some(next) = right.chars().next() else { return false };
    let extends_word = is_word(next) || "\"'#".contains(next);
    match kind {
        Kind::Ident | Kind::Lifetime | Kind::Quoted => extends_word,
        Kind::Number => {
            extends_word || next == '.' || left.ends_with(['e', 'E']) && "+-".contains(next)
        }
        Kind::Punct => {
            // Edition 2024 reserves the last two.
            let mut joined = OPERATORS.iter().chain(&["//", "/*", "##", "#\""]);
            joined.any(|op| op.strip_prefix(left).is_some_and(|rest| rest.starts_with(next)))
        }
        _ => false,
    }
}

fn is_blank(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Whether `c` can be part of a name. Outside ASCII this takes more than rustc does, which then
/// says so itself.
fn is_word(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || !c.is_ascii() && !is_blank(c)
}

/// The text that is still unread. Each of its methods for a kind of token reads the rest of that
/// token, and gives `None` if it never ends.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    /// Reads one token, and gives its kind. Gives `None` at the end of the text.
    fn token(&mut self) -> Option<Kind> {
        let start = self.0;
        if start.starts_with(|c: char| c.is_ascii_punctuation())
            && let Some(operator) = OPERATORS.iter().find(|op| start.starts_with(**op))
        {
            self.eat(operator);
            return Some(Kind::Punct);
        }
        let closed = match self.bump()? {
            '/' if self.eat("/") => Some(self.line_comment()),
            '/' if self.eat("*") => self.block_comment(),
            '"' => self.quoted('"'),
            '\'' => self.lifetime_or_char(),
            '(' | '[' | '{' => Some(Kind::Open),
            ')' | ']' | '}' => Some(Kind::Close),
            '0'..='9' => Some(self.number(start)),
            c if is_blank(c) => {
                self.eat_while(is_blank);
                Some(Kind::Blank)
            }
            c if is_word(c) => {
                self.0 = start;
                self.word()
            }
            _ => Some(Kind::Punct),
        };
        Some(closed.unwrap_or(Kind::Unterminated))
    }

    fn line_comment(&mut self) -> Kind {
        match self.eat_while(|c| c != '\n').as_bytes() {
            [b'/', b'/', ..] => Kind::Comment,
            [b'/' | b'!', ..] => Kind::Doc,
            _ => Kind::Comment,
        }
    }

    fn block_comment(&mut self) -> Option<Kind> {
        let kind = match self.0.as_bytes() {
            [b'*', b'*' | b'/', ..] => Kind::Comment,
            [b'*' | b'!', ..] => Kind::Doc,
            _ => Kind::Comment,
        };
        let mut depth = 1;
        while depth > 0 {
            if self.eat("/*") {
                depth += 1;
            } else if self.eat("*/") {
                depth -= 1;
            } else {
                self.bump()?;
            }
        }
        Some(kind)
    }

    /// An identifier, or a literal that starts with letters.
    fn word(&mut self) -> Option<Kind> {
        match self.eat_while(is_word) {
            "b" | "c" if self.eat("\"") => self.quoted('"'),
            "b" if self.eat("'") => self.quoted('\''),
            "r" | "br" | "cr" if self.0.trim_start_matches('#').starts_with('"') => {
                self.raw_string()
            }
            word => {
                self.finish_raw_name(word);
                Some(Kind::Ident)
            }
        }
    }

    /// Reads the `#name` of `r#name`, if the `word` before it is that `r`.
    fn finish_raw_name(&mut self, word: &str) {
        if word == "r" && self.0.strip_prefix('#').is_some_and(|rest| rest.starts_with(is_word)) {
            self.bump();
            self.eat_while(is_word);
        }
    }

    fn raw_string(&mut self) -> Option<Kind> {
        let close = format!("\"{}", self.eat_while(|c| c == '#'));
        self.bump();
        while !self.eat(&close) {
            self.bump()?;
        }
        self.eat_while(is_word);
        Some(Kind::Quoted)
    }

    fn quoted(&mut self, quote: char) -> Option<Kind> {
        loop {
            match self.bump()? {
                '\\' => drop(self.bump()),
                c if c == quote => break,
                _ => {}
            }
        }
        self.eat_while(is_word);
        Some(Kind::Quoted)
    }

    fn lifetime_or_char(&mut self) -> Option<Kind> {
        if !self.0.starts_with(is_word) || self.0.chars().nth(1) == Some('\'') {
            return self.quoted('\'');
        }
        let word = self.eat_while(is_word);
        self.finish_raw_name(word);
        Some(Kind::Lifetime)
    }

    /// Reads a number, whose whole text `start` begins with.
    fn number(&mut self, start: &str) -> Kind {
        let is_digit = |c: char| c.is_ascii_digit() || c == '_';
        self.eat_while(is_digit);
        // In `1..2` and `1.max(2)` the dot is no part of the number.
        let takes_dot =
            |rest: &str| !rest.starts_with(|c: char| c == '.' || is_word(c) && !c.is_ascii_digit());
        if self.0.strip_prefix('.').is_some_and(takes_dot) {
            self.bump();
            self.eat_while(is_digit);
        }
        if !start.starts_with("0x") {
            let signed_exponents = ["e+", "e-", "E+", "E-"];
            if let Some(exponent) = signed_exponents.iter().find(|mark| self.0.starts_with(**mark))
            {
                self.eat(exponent);
            }
        }
        self.eat_while(is_word);
        Kind::Number
    }

    /// Reads one character.
    fn bump(&mut self) -> Option<char> {
        let c = self.0.chars().next()?;
        self.0 = &self.0[c.len_utf8()..];
        Some(c)
    }

    /// Reads `prefix` if that comes next, and returns whether it did.
    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.0.strip_prefix(prefix) else { return false };
        self.0 = rest;
        true
    }

    /// Reads the `wanted` characters that come next, and gives them.
    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (eaten, rest) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        eaten
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn each_form_is_one_token() {
        let forms: [(Kind, &[&str]); 7] = [
            (
                Kind::Quoted,
                &[r#""a\"//""#, r##"br#"a"b"#"##, r#"c"x""#, r#"r"\""#, r"'\''", "b'\"'", "'é'"],
            ),
            (Kind::Lifetime, &["'a", "'static", "'r#fn", "'_"]),
            (Kind::Ident, &["r#mod", "r", "naïve", "_1"]),
            (Kind::Number, &["1.", "1.5e-3f32", "0xfe", "1_000u64", "1e+9"]),
            (Kind::Comment, &["//", "//// x", "/**/", "/*** x */", "/* /* \" */ */"]),
            (Kind::Doc, &["///", "//! x", "/** x */", "/*! x */"]),
            (Kind::Unterminated, &["\"x", "r#\"x\"", "/* /* */", "'"]),
        ];
        for (kind, texts) in forms {
            for &text in texts {
                assert_eq!(tokens(text).collect::<Vec<_>>(), [(kind, text)]);
            }
        }
    }

    #[test]
    fn tells_a_shebang_from_an_attribute() {
        assert_eq!(normalise("\u{feff}#!/bin/run [x]\r\nfn"), "\nfn");
        for attribute in ["#![a]", "#! /* c */ [a]", "#! // c\n[a]"] {
            assert_eq!(normalise(attribute), attribute);
        }
    }

    #[test]
    fn numbers_leave_operators_alone() {
        let texts: Vec<&str> = tokens("1..=2.max(0xe-1)").map(|(_, text)| text).collect();
        assert_eq!(texts, ["1", "..=", "2", ".", "max", "(", "0xe", "-", "1", ")"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn loses_no_byte(text in r##"([/*"'\\#rbc!.e0-9 \n+-]|.){0,60}"##) {
            prop_assert!(tokens(&text).all(|(_, token)| !token.is_empty()));
            prop_assert_eq!(tokens(&text).map(|(_, token)| token).collect::<String>(), text);
        }
    }
}
