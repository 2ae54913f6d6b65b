//! Finds where functions and instructions are in the source, from the IR's debug metadata.
//!
//! ```text
//! call void @f(), !dbg !9
//! !9 = !DILocation(line: 3, column: 5, scope: !8)
//! !8 = !DISubprogram(name: "main", file: !2, line: 1)
//! !2 = !DIFile(filename: "src/main.rs", directory: "/app")
//! ```

use super::{Instruction, Ir, SymbolId};
use std::path::PathBuf;

/// A place in a source file, as rustc names it.
pub struct Position {
    pub file: PathBuf,
    pub line: usize,
    /// In bytes, from 1. A function has 0.
    pub column: usize,
}

impl Ir<'_> {
    /// A function's own name, such as `len`, and where its header is.
    pub fn definition(&self, id: SymbolId) -> Option<(String, Position)> {
        let symbol = &self.symbols[id];
        let (_, reference) = symbol.definition?.lines().next()?.rsplit_once("!dbg ")?;
        let function = self.metadata(id, reference.trim_end_matches([' ', '{']))?;
        let name = string(function, "name")?.split('<').next()?.into();
        let line = field(function, "line")?.parse().ok()?;
        Some((name, Position { file: self.file_of(id, function)?, line, column: 0 }))
    }

    /// Where an `instruction` of `function` came from.
    pub fn position(&self, function: SymbolId, instruction: &Instruction) -> Option<Position> {
        let (_, reference) = instruction.text.rsplit_once("!dbg ")?;
        let location = self.metadata(function, super::body::lex(reference).next()?)?;
        let scope = self.metadata(function, field(location, "scope")?)?;
        Some(Position {
            file: self.file_of(function, scope)?,
            line: field(location, "line")?.parse().ok()?,
            column: field(location, "column").and_then(|text| text.parse().ok()).unwrap_or(0),
        })
    }

    fn file_of(&self, symbol: SymbolId, scope: &str) -> Option<PathBuf> {
        let file = self.metadata(symbol, field(scope, "file")?)?;
        Some(PathBuf::from(string(file, "directory")?).join(string(file, "filename")?))
    }

    /// The node of this `name`, such as `!8`, in the crate of `symbol`.
    fn metadata(&self, symbol: SymbolId, name: &str) -> Option<&str> {
        let number: usize = name.strip_prefix('!')?.parse().ok()?;
        let line = self.crates[self.symbols[symbol].krate].metadata.get(number)?;
        line.strip_prefix(name)?.strip_prefix(" = ")
    }
}

/// The value of `key` in a node such as `!DILocation(line: 3, scope: !8)`.
fn field<'t>(node: &'t str, key: &str) -> Option<&'t str> {
    let mut tokens = super::body::lex(node).skip_while(|token| *token != key);
    tokens.nth(2)
}

/// A field that is a string, in which any byte may be written as `\XX`.
fn string(node: &str, key: &str) -> Option<String> {
    let text = field(node, key)?.trim_matches('"').replace("\\\\", "\\5C");
    let mut pieces = text.split('\\');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
