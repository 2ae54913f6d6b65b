//! Reads what `reference/recorder.rs` has logged.

use crate::bundler::model::{Crate, loaded_as};
use crate::bundler::syntax::lexer::{self, Kind};
use crate::bundler::syntax::macros::needs_parentheses;
use crate::bundler::syntax::tree::{MAX_DEPTH, Node, Place};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Attribute,
    Derive,
    Function,
}

/// One call of a proc macro.
pub struct Record {
    pub sort: Sort,
    pub name: String,
    /// The attributes that belong to a derive.
    pub helpers: Vec<String>,
    pub call: Place,
    pub input: Vec<Node>,
    pub output: Vec<Node>,
}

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
    pub fn new(crates: &'a [Crate], folder: &'a Path) -> Self {
        Reader { crates, folder, files: HashMap::new() }
    }

    /// A record that cannot be read is left out. Its call then stays, and is refused.
    /// So is one of a macro that the judge provides, which may stay.
    pub fn records(&mut self, log: &str) -> Vec<Record> {
        let texts = log.strip_prefix("!\t").unwrap_or_default().split("\n!\t");
        texts.filter_map(|text| self.record(text)).collect()
    }

    fn record(&mut self, text: &str) -> Option<Record> {
        let mut lines = text.lines();
        let (call, about) = self.line(lines.next()?)?;
        let mut words = about.split(' ').map(String::from);
        let home = words.next()?;
        let is_home = |krate: &Crate| krate.target.is_proc_macro() && krate.name() == home;
        self.crates.iter().find(|krate| is_home(krate))?;
        let sort = match &*words.next()? {
            "attribute" => Sort::Attribute,
            "derive" => Sort::Derive,
            _ => Sort::Function,
        };
        let input = self.tokens(lines.by_ref().take_while(|line| *line != "="))?;
        Some(Record {
            sort,
            name: words.next()?,
            helpers: words.collect(),
            call,
            input,
            output: self.tokens(lines)?,
        })
    }

    fn tokens<'t>(&mut self, lines: impl Iterator<Item = &'t str>) -> Option<Vec<Node>> {
        // The groups that are open, each with the tokens before it.
        let mut open: Vec<(Vec<Node>, Node)> = Vec::new();
        let mut nodes = Vec::new();
        for line in lines {
            let (mut place, text) = self.line(line)?;
            if text == INVISIBLE && open.len() < MAX_DEPTH {
                open.push((std::mem::take(&mut nodes), Node::new(Kind::Open, INVISIBLE, &place)));
                continue;
            }
            for (kind, token) in lexer::tokens(&text) {
                match kind {
                    Kind::Blank | Kind::Comment => {}
                    Kind::Open if open.len() == MAX_DEPTH => return None,
                    Kind::Open => {
                        open.push((std::mem::take(&mut nodes), Node::new(kind, token, &place)))
                    }
                    Kind::Close => {
                        let (before, mut group) = open.pop()?;
                        group.inner = std::mem::replace(&mut nodes, before);
                        nodes.push(group);
                    }
                    _ => nodes.push(Node::new(kind, token, &place)),
                }
                place.column += token.chars().count();
            }
        }
        Some(spell_out(nodes))
    }

    fn line(&mut self, line: &str) -> Option<(Place, String)> {
        let [file, number, column, text] = Vec::from_iter(line.splitn(4, '\t'))[..] else {
            return None;
        };
        let own_name = || match loaded_as(self.crates, &self.folder.join(file)).first() {
            Some(&(_, name)) => name.clone(),
            None => Path::new(file).into(),
        };
        let file = self.files.entry(file.into()).or_insert_with(own_name).clone();
        let place = Place { file, line: number.parse().ok()?, column: column.parse().ok()? };
        Some((place, text.replace('\u{1}', "\n").replace('\u{2}', "\r")))
    }
}

/// A fragment such as `$e` reaches a proc macro as an invisible group, which text cannot have.
fn spell_out(nodes: Vec<Node>) -> Vec<Node> {
    let (mut spelt, mut unread) = (Vec::<Node>::new(), nodes.into_iter().peekable());
    while let Some(mut node) = unread.next() {
        node.inner = spell_out(node.inner);
        if !node.is(INVISIBLE) {
            spelt.push(node);
        } else if needs_parentheses(spelt.last(), &node.inner, unread.peek()) {
            spelt.push(Node { text: "(".into(), ..node });
        } else {
            spelt.extend(node.inner);
        }
    }
    spelt
}
