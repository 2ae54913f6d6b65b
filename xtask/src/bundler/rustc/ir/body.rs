//! Reads a function's LLVM instructions into a form that can be compared between two builds.
//!
//! Builds name things differently. So locals are numbered by first use, types and constant data are
//! spelt out, and metadata is dropped: `%x = load %Pair, ptr %_7, !dbg !9` becomes
//! `Local(0) = load { i32, i32 }, ptr Local(1)`.

use super::{Ir, Symbol, SymbolId};
use std::collections::HashMap;

/// These words say who may see a symbol, not what it does.
const LINKAGE: [&str; 9] = [
    "internal",
    "private",
    "hidden",
    "dso_local",
    "dllimport",
    "unnamed_addr",
    "weak_odr",
    "linkonce_odr",
    "comdat",
];

/// One token of an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'t> {
    /// Anything that is compared as it is written.
    Word(&'t str),
    /// A variable or a block.
    Local(usize),
    /// A function or a static. Constants have no identity, so they are spelt out.
    Symbol(SymbolId),
}

/// One instruction or label of a function.
#[derive(Clone)]
pub struct Instruction<'t> {
    pub tokens: Vec<Token<'t>>,
    /// As rustc wrote it.
    pub text: &'t str,
}

impl<'t> Instruction<'t> {
    /// What it does, such as `call` or `add`.
    pub fn operation(&self) -> &'t str {
        match self.tokens[..] {
            [Token::Local(_), Token::Word("="), Token::Word(word), ..]
            | [Token::Word(word), ..] => word,
            _ => "",
        }
    }

    /// The number of the block that it opens, if it is a label.
    pub fn label(&self) -> Option<usize> {
        match self.tokens[..] {
            [Token::Local(label)] => Some(label),
            _ => None,
        }
    }

    /// The function that it calls, unless it does so through a pointer.
    pub fn callee(&self) -> Option<SymbolId> {
        self.tokens.windows(2).find_map(|pair| match pair {
            [Token::Symbol(callee), Token::Word("(")] => Some(*callee),
            _ => None,
        })
    }

    /// The functions and statics that it refers to.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Symbol(id) => Some(*id),
            _ => None,
        })
    }
}

impl<'t> Ir<'t> {
    /// A function's signature, labels and instructions. Data is one instruction.
    pub fn body(&self, id: SymbolId) -> Vec<Instruction<'t>> {
        let Symbol { definition, krate, link_name, .. } = self.symbols[id];
        let mut reader = Reader { ir: self, locals: HashMap::new(), tokens: Vec::new() };
        let mut body = Vec::new();
        for text in lines(definition.unwrap_or_default()) {
            let words: Vec<&str> = lex(text).collect();
            match words[..] {
                // Each use of a stack slot says how much of it is used.
                [] | [_, "=", "alloca", ..] => continue,
                [label, ":"] => reader.add_local(label),
                _ => {
                    let (mut words, krate) =
                        self.without_tls_shim(&words, krate).unwrap_or((words, krate));
                    // The first line has the name of the symbol itself, which may differ.
                    if body.is_empty() {
                        words.retain(|word| *word != link_name);
                    }
                    reader.add(&words, krate);
                }
            }
            body.push(Instruction { tokens: std::mem::take(&mut reader.tokens), text });
        }
        body
    }

    /// On Windows, one crate reaches another's thread-local through a small function, where a
    /// bundle reaches it directly. If `words` call such a shim, this gives the direct access and
    /// its crate.
    fn without_tls_shim(&self, words: &[&'t str], krate: usize) -> Option<(Vec<&'t str>, usize)> {
        let [result, "=", "call", ..] = *words else { return None };
        let callee = words.iter().find(|word| word.starts_with("@_RNS"))?;
        let shim = &self.symbols[self.resolve(krate, callee)?];
        if !shim.is_tls_shim() {
            return None;
        }
        let access = shim.definition?.lines().find(|line| line.contains("@llvm.threadlocal"))?;
        Some(([result].into_iter().chain(lex(access).skip(1)).collect(), shim.krate))
    }

    /// Whether the data is a file, a line and a column for a panic. Those differ by design.
    fn is_panic_location(&self, words: &[&str], krate: usize) -> bool {
        let Some(at) = words.iter().position(|word| word.starts_with('@')) else { return false };
        // It is a pointer to the name of the file, and then a length, a line and a column as bytes.
        let [file, ",", "[", "16" | "12", "x", "i8", "]", _, "}", ..] = words[at..] else {
            return false;
        };
        let file = self.resolve(krate, file).and_then(|file| self.symbols[file].definition);
        // Newer compilers end the name with a zero byte.
        file.is_some_and(|text| text.contains("\\00\",") || text.contains(".rs\","))
    }
}

/// The lines of a definition. A `switch` has a line for each of its cases, and we keep it whole.
fn lines(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let last_line = if text.starts_with("  switch ") { text.find("\n  ]") } else { None };
        let start = last_line.map_or(0, |feed| feed + 1);
        let end = text[start..].find('\n').map_or(text.len(), |feed| start + feed);
        lines.push(&text[..end]);
        text = text.get(end + 1..).unwrap_or_default();
    }
    lines
}

/// Turns the words of one function into tokens.
struct Reader<'r, 't> {
    ir: &'r Ir<'t>,
    /// The number of each local so far.
    locals: HashMap<&'t str, usize>,
    tokens: Vec<Token<'t>>,
}

impl<'t> Reader<'_, 't> {
    fn add_local(&mut self, name: &'t str) {
        let next = self.locals.len();
        self.tokens.push(Token::Local(*self.locals.entry(name).or_insert(next)));
    }

    /// Adds the `words` of a line up to its metadata.
    fn add(&mut self, words: &[&'t str], krate: usize) {
        let code = words.split(|word| word.starts_with('!')).next().unwrap_or_default();
        for &word in code.strip_suffix(&[","]).unwrap_or(code) {
            if let Some(name) = word.strip_prefix('%') {
                match self.ir.crates[krate].types.get(word) {
                    Some(layout) => self.add(&lex(layout).collect::<Vec<_>>(), krate),
                    None => self.add_local(name),
                }
            } else if word.starts_with('@')
                && let Some(id) = self.ir.resolve(krate, word)
            {
                self.add_symbol(id);
            } else if !word.starts_with('#') && !LINKAGE.contains(&word) {
                self.tokens.push(Token::Word(word));
            }
        }
    }

    /// Adds a function or a static as one token, and a constant as its contents.
    fn add_symbol(&mut self, id: SymbolId) {
        let Symbol { is_constant, definition, krate, .. } = self.ir.symbols[id];
        match definition {
            Some(constant) if is_constant => {
                let words: Vec<&str> = lex(constant).skip(1).collect();
                if !self.ir.is_panic_location(&words, krate) {
                    self.add(&words, krate);
                }
            }
            _ => self.tokens.push(Token::Symbol(id)),
        }
    }
}

/// The names, numbers, strings and single marks of a line, up to its comment.
pub fn lex(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let first = rest.chars().next().filter(|&c| c != ';')?;
        let after_first = &rest[first.len_utf8()..];
        // A string may follow a mark, as in `@"a b"` or `c"text"`.
        let after_prefix = if "@%!c".contains(first) { after_first } else { rest };
        let after = match after_prefix.strip_prefix('"') {
            // A quote within a string is written as `\22`.
            Some(string) => string.split_once('"').map_or("", |(_, after)| after),
            None if is_in_name(rest.as_bytes()[0]) || "@%!#".contains(first) => {
                let len = after_first.bytes().position(|byte| !is_in_name(byte));
                &after_first[len.unwrap_or(after_first.len())..]
            }
            None => after_first,
        };
        let token = &rest[..rest.len() - after.len()];
        rest = after;
        Some(token)
    })
}

fn is_in_name(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | b'+')
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::hash_set;
    use proptest::prelude::*;

    #[test]
    fn a_string_or_a_quoted_name_is_one_token() {
        let line = r#"  %a.0 = call i8 @"f g"(ptr c"x; \22", i8 -1) #7, !dbg !9 ; preds"#;
        let expected = r#"%a.0|=|call|i8|@"f g"|(|ptr|c"x; \22"|,|i8|-1|)|#7|,|!dbg|!9"#;
        assert_eq!(lex(line).collect::<Vec<_>>().join("|"), expected);
    }

    #[test]
    fn a_thread_local_behind_a_windows_shim_is_used_directly() {
        let access = "call ptr @llvm.threadlocal.address(ptr @HELD)";
        let function = |name, code| format!("define ptr {name}() {{\n  %0 = {code}\n}}\n");
        let data = "@HELD = thread_local global i8 0\ndeclare ptr @llvm.threadlocal.address(ptr)\n";
        let texts = [
            format!("{data}; HELD::{{shim:tls#0}}\n{}", function("@_RNS", access)),
            function("@main", "call ptr @_RNS()") + "declare ptr @_RNS()\n",
        ];
        let ir = Ir::read(&texts);
        let used = ir.uses(ir.main().unwrap());
        let names: Vec<&str> = used.into_iter().map(|id| ir.symbols[id].name).collect();
        assert_eq!(names, ["@llvm.threadlocal.address", "@HELD"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn renaming_its_locals_does_not_change_a_function(names in hash_set("[a-z_][a-z0-9_.]{0,6}", 3)) {
            let [first, second, third] = names.iter().collect::<Vec<_>>()[..] else { unreachable!() };
            let usual = tokens_of_main("a", "b", "c", "a");
            prop_assert_eq!(&tokens_of_main(first, second, third, first), &usual);
            prop_assert_ne!(&tokens_of_main(first, second, third, second), &usual);
        }
    }

    /// The tokens of a `main` that has the parameters `x` and `y`, and subtracts `y` from `left`.
    fn tokens_of_main(x: &str, y: &str, result: &str, left: &str) -> Vec<String> {
        let signature = format!("define i8 @main(i8 %{x}, i8 %{y})");
        let texts = [format!(
            "{signature} {{\n  %{result} = sub i8 %{left}, %{y}\n  ret i8 %{result}\n}}\n"
        )];
        let ir = Ir::read(&texts);
        let tokens = ir.body(ir.main().unwrap()).into_iter().flat_map(|line| line.tokens);
        tokens.map(|token| format!("{token:?}")).collect()
    }
}
