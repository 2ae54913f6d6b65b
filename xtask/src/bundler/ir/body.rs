//! A function's instructions, in a form that is equal wherever the meaning is:
//! locals are numbered by first use, and types and data are spelt out.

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

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'t> {
    Word(&'t str),
    /// A variable or a block.
    Local(usize),
    Function(SymbolId),
    /// The size and the alignment in a vtable.
    VtableData(&'t str),
}

pub struct Instruction<'t> {
    pub tokens: Vec<Token<'t>>,
    /// The metadata with its position in the source.
    pub(super) location: Option<&'t str>,
}

pub struct Block<'t> {
    pub label: Token<'t>,
    pub instructions: Vec<Instruction<'t>>,
}

impl<'t> Instruction<'t> {
    /// Such as `call` or `add`.
    pub fn operation(&self) -> &'t str {
        match self.tokens[..] {
            [Token::Local(_), Token::Word("="), Token::Word(word), ..]
            | [Token::Word(word), ..] => word,
            _ => "",
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = SymbolId> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Function(id) => Some(*id),
            _ => None,
        })
    }
}

impl<'t> Ir<'t> {
    /// A function's blocks, after one that holds its signature. Data is one instruction.
    pub fn body(&self, id: SymbolId) -> Vec<Block<'t>> {
        let Symbol { definition, krate, is_function, .. } = self.symbols[id];
        let mut reader =
            Reader { ir: self, locals: HashMap::new(), statics: Vec::new(), tokens: Vec::new() };
        let mut blocks = Vec::new();
        let mut block = Block { label: Token::Word("signature"), instructions: Vec::new() };
        for line in definition.into_iter().flat_map(str::lines) {
            let words = Vec::from_iter(lex(line));
            match words[..] {
                // Each use of a stack slot says how much of it is used.
                [] | [_, "=", "alloca", ..] => continue,
                [label, ":"] => {
                    let next = Block { label: reader.local(label), instructions: Vec::new() };
                    blocks.push(std::mem::replace(&mut block, next));
                    continue;
                }
                _ if !is_function => reader.add_symbol(id),
                _ => {
                    let direct = self.without_tls_shim(&words, krate);
                    let (words, krate) =
                        direct.as_ref().map_or((&words, krate), |(words, krate)| (words, *krate));
                    let code = words.split(|word| word.starts_with('!')).next().unwrap_or_default();
                    let code = code.strip_suffix(&[","]).unwrap_or(code);
                    let is_signature = line.starts_with("define ");
                    for word in code.iter().filter(|word| !(is_signature && word.starts_with('@')))
                    {
                        reader.add(word, krate, Token::Word);
                    }
                }
            }
            let location = words.windows(2).find(|pair| pair[0] == "!dbg").map(|pair| pair[1]);
            block
                .instructions
                .push(Instruction { tokens: std::mem::take(&mut reader.tokens), location });
            reader.statics.clear();
        }
        blocks.push(block);
        blocks
    }

    /// On Windows, another crate's thread-local is reached through a small function. For a
    /// call of one, this gives the direct access that a single crate has, and that access's crate.
    fn without_tls_shim(&self, words: &[&'t str], krate: usize) -> Option<(Vec<&'t str>, usize)> {
        let [result, "=", "call", ..] = *words else { return None };
        let callee = words.iter().find(|word| word.starts_with("@_RNS"))?;
        let shim = &self.symbols[self.resolve(krate, callee)?];
        if !shim.name.ends_with("{shim:tls#0}") {
            return None;
        }
        let access = shim.definition?.lines().find(|line| line.contains("@llvm.threadlocal"))?;
        Some(([result].into_iter().chain(lex(access).skip(1)).collect(), shim.krate))
    }

    /// Whether the data is a file, a line and a column for a panic. Those differ by design.
    fn is_panic_location(&self, words: &[&str], krate: usize) -> bool {
        let Some(at) = words.iter().position(|word| word.starts_with('@')) else { return false };
        let [file, ",", "[", "16" | "12", "x", "i8", "]", _, "}", ..] = words[at..] else {
            return false;
        };
        let file = self.resolve(krate, file).and_then(|file| self.symbols[file].definition);
        file.is_some_and(|text| text.contains("\\00\",") || text.contains(".rs\","))
    }
}

struct Reader<'r, 't> {
    ir: &'r Ir<'t>,
    locals: HashMap<&'t str, usize>,
    /// Those that this instruction has spelt out. Statics can refer to each other.
    statics: Vec<SymbolId>,
    tokens: Vec<Token<'t>>,
}

impl<'t> Reader<'_, 't> {
    fn local(&mut self, name: &'t str) -> Token<'t> {
        let next = self.locals.len();
        Token::Local(*self.locals.entry(name).or_insert(next))
    }

    /// `plain` makes the token for a word that is no name.
    fn add(&mut self, word: &'t str, krate: usize, plain: fn(&'t str) -> Token<'t>) {
        if let Some(name) = word.strip_prefix('%') {
            match self.ir.crates[krate].types.get(word) {
                Some(layout) => lex(layout).for_each(|part| self.add(part, krate, plain)),
                None => {
                    let local = self.local(name);
                    self.tokens.push(local);
                }
            }
        } else if word.starts_with('@')
            && let Some(id) = self.ir.resolve(krate, word)
        {
            self.add_symbol(id);
        } else if !word.starts_with('#') && !LINKAGE.contains(&word) {
            self.tokens.push(plain(word));
        }
    }

    fn add_symbol(&mut self, id: SymbolId) {
        let Symbol { link_name, is_function, definition, krate, .. } = self.ir.symbols[id];
        if is_function {
            return self.tokens.push(Token::Function(id));
        }
        let Some(definition) = definition else { return self.tokens.push(Token::Word(link_name)) };
        let words =
            Vec::from_iter(lex(definition).skip(1).take_while(|word| !word.starts_with('!')));
        if self.ir.is_panic_location(&words, krate) || self.statics.contains(&id) {
            return;
        } else if !words.contains(&"private") {
            self.statics.push(id);
        }
        let plain = if link_name.starts_with("@vtable") { Token::VtableData } else { Token::Word };
        words.iter().for_each(|word| self.add(word, krate, plain));
    }
}

/// The names, numbers, strings and single marks of a line, up to its comment.
pub fn lex(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.$-+".contains(c);
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let first = rest.chars().next().filter(|&c| c != ';')?;
        let after_first = &rest[first.len_utf8()..];
        let has_prefix = "@%!c".contains(first);
        let after =
            match rest.strip_prefix('"').or(after_first.strip_prefix('"').filter(|_| has_prefix)) {
                // A quote within a string is written as `\22`.
                Some(string) => string.split_once('"').map_or("", |(_, after)| after),
                None if is_name(first) || "@%!#".contains(first) => {
                    after_first.trim_start_matches(is_name)
                }
                None => after_first,
            };
        let token;
        (token, rest) = rest.split_at(rest.len() - after.len());
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_string_or_a_quoted_name_is_one_token() {
        let line = r#"  %a.0 = call i8 @"f g"(ptr c"x; \22", i8 -1) #7, !dbg !9 ; preds"#;
        let expected = r#"%a.0|=|call|i8|@"f g"|(|ptr|c"x; \22"|,|i8|-1|)|#7|,|!dbg|!9"#;
        assert_eq!(Vec::from_iter(lex(line)).join("|"), expected);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_that_is_no_ir_has_no_main(text in r#"(define |@a|%t| = |type |!1|"|\n|\n\}|:|.){0,40}"#) {
            let texts = [text];
            let ir = Ir::read(&texts);
            prop_assert_eq!(ir.main(), None);
            for id in ir.reachable(ir.roots()) {
                prop_assert!(ir.definition(id).is_none());
            }
        }
    }
}
