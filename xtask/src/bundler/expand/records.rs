//! Reads the log that `reference/recorder.rs` writes while cargo builds the program.
//!
//! The log has a record for each call of a proc macro. Each of its lines but `=` has four fields,
//! parted by tabs: a file, a line, a column and a text.
//!
//! ```text
//! ! POSITION  CRATE KIND NAME HELPERS     the call
//! POSITION  TOKEN                         a line for each token of its input
//! =
//! POSITION  TOKEN                         a line for each token of its output
//! ```

use crate::bundler::model::{Crate, loaded_as};
use crate::bundler::syntax::fragments::needs_parentheses;
use crate::bundler::syntax::lexer::{self, Kind};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::{MAX_DEPTH, Node};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

/// The three kinds of proc macro.
#[derive(Clone, Copy, PartialEq)]
pub enum MacroKind {
    Attribute,
    Derive,
    Function,
}

/// One call of a proc macro.
pub struct Record {
    pub kind: MacroKind,
    pub name: String,
    /// The attributes that belong to a derive.
    pub helpers: Vec<String>,
    pub call: Place,
    pub input: Vec<Node>,
    pub output: Vec<Node>,
}

/// Reads the logs of one program.
pub struct Reader<'a> {
    crates: &'a [Crate],
    /// Where rustc ran.
    folder: &'a Path,
    /// Our own name for each file that rustc has named.
    files: HashMap<String, Rc<Path>>,
}

/// What `recorder.rs` writes for the opening of an invisible group.
const INVISIBLE: &str = "$(";

impl<'a> Reader<'a> {
    /// A reader for the logs of a rustc that ran in `folder`.
    pub fn new(crates: &'a [Crate], folder: &'a Path) -> Self {
        Reader { crates, folder, files: HashMap::new() }
    }

    /// The records in one crate's `log`. One that cannot be read is left out, so its call stays
    /// and is refused. The same goes for a macro that the judge provides, but that call may stay.
    pub fn records(&mut self, log: &str) -> Vec<Record> {
        let texts = log.strip_prefix("!\t").unwrap_or_default().split("\n!\t");
        texts.filter_map(|text| self.record(text)).collect()
    }

    /// Reads the `text` of one record.
    fn record(&mut self, text: &str) -> Option<Record> {
        let mut lines = text.lines();
        let (call, about) = self.line(lines.next()?)?;
        let words: Vec<&str> = about.split(' ').collect();
        let [home, kind, name, ref helpers @ ..] = words[..] else { return None };
        if !self.crates.iter().any(|krate| krate.target.is_proc_macro() && krate.name() == home) {
            return None;
        }

        let kind = match kind {
            "attribute" => MacroKind::Attribute,
            "derive" => MacroKind::Derive,
            _ => MacroKind::Function,
        };
        let helpers = helpers.iter().map(|helper| helper.to_string()).collect();
        let input = self.tokens(lines.by_ref().take_while(|line| *line != "="))?;
        let output = self.tokens(lines)?;
        Some(Record { kind, name: name.into(), helpers, call, input, output })
    }

    /// Nests the tokens on some `lines` by their brackets.
    fn tokens<'t>(&mut self, lines: impl Iterator<Item = &'t str>) -> Option<Vec<Node>> {
        // The groups that are open, each with the tokens before it.
        let mut open: Vec<(Vec<Node>, Node)> = Vec::new();
        let mut nodes = Vec::new();
        for line in lines {
            let (mut place, text) = self.line(line)?;
            let tokens = match text.as_str() {
                INVISIBLE => vec![(Kind::Open, INVISIBLE)],
                _ => lexer::tokens(&text).collect(),
            };
            for (kind, token) in tokens {
                let node = Node::new(kind, token, &place);
                match kind {
                    Kind::Blank | Kind::Comment => {}
                    Kind::Open if open.len() == MAX_DEPTH => return None,
                    Kind::Open => open.push((std::mem::take(&mut nodes), node)),
                    Kind::Close => {
                        let (before, mut group) = open.pop()?;
                        group.inner = std::mem::replace(&mut nodes, before);
                        nodes.push(group);
                    }
                    _ => nodes.push(node),
                }
                place.column += token.chars().count();
            }
        }
        Some(without_invisible_groups(nodes))
    }

    /// The position and the text on one `line` of the log.
    fn line(&mut self, line: &str) -> Option<(Place, String)> {
        let fields: Vec<&str> = line.splitn(4, '\t').collect();
        let [file, number, column, text] = fields[..] else { return None };
        let file = self.own_name_of(file);
        let place = Place { file, line: number.parse().ok()?, column: column.parse().ok()? };
        // The recorder writes line breaks within a token as these two.
        Some((place, text.replace('\u{1}', "\n").replace('\u{2}', "\r")))
    }

    /// The name that our places have for what rustc calls `file`.
    fn own_name_of(&mut self, file: &str) -> Rc<Path> {
        let name = self.files.entry(file.into()).or_insert_with(|| {
            match loaded_as(self.crates, &self.folder.join(file)).first() {
                Some(&(_, name)) => name.clone(),
                None => Path::new(file).into(),
            }
        });
        name.clone()
    }
}

/// A fragment such as `$e` reaches a proc macro as an invisible group, which text cannot have.
/// This puts each in parentheses if it needs them, and unpacks it if not.
fn without_invisible_groups(nodes: Vec<Node>) -> Vec<Node> {
    let mut visible: Vec<Node> = Vec::new();
    let mut unread = nodes.into_iter().peekable();
    while let Some(mut node) = unread.next() {
        node.inner = without_invisible_groups(node.inner);
        if !node.is(INVISIBLE) {
            visible.push(node);
        } else if needs_parentheses(visible.last(), &node.inner, unread.peek()) {
            visible.push(Node { text: "(".into(), ..node });
        } else {
            visible.extend(node.inner);
        }
    }
    visible
}
