//! The names that a piece of code mentions.

use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{Node, arguments_of, follows, macro_call, rules_of};

/// How a name is written, which limits what it can refer to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Word,
    /// After `.` or `::`, as methods and associated items always are.
    Member,
    /// Before `!`.
    Macro,
    /// In a `use` inside a function, which can name a module with nothing in it.
    Import,
}

pub const ALL_FORMS: [Form; 4] = [Form::Word, Form::Member, Form::Macro, Form::Import];

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub form: Form,
    /// rustc may not count it as a use, and yet the name must stay.
    pub is_unseen: bool,
}

/// Macros of std that compile all their arguments on every machine.
const TRANSPARENT: [&str; 19] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub struct Reader<'a> {
    /// The program's own macros, which may shadow those of std.
    pub own_macros: Vec<&'a str>,
}

impl Reader<'_> {
    /// All that `nodes` mention, except for the token `own_name`.
    pub fn read<'n>(&self, nodes: &'n [Node], own_name: Option<&Node>) -> Vec<Mention<'n>> {
        let mut found = Vec::new();
        self.walk(nodes, own_name, Zone::Code, &mut found);
        found
    }

    fn walk<'n>(
        &self,
        nodes: &'n [Node],
        own_name: Option<&Node>,
        outer: Zone,
        found: &mut Vec<Mention<'n>>,
    ) {
        let mut zone = outer;
        for (at, node) in nodes.iter().enumerate() {
            if outer == Zone::Code && node.is_any(&["use", ";"]) {
                zone = if node.is("use") { Zone::Import } else { Zone::Code };
            }
            let mut add =
                |name, form| found.push(Mention { name, form, is_unseen: zone != Zone::Code });
            if let Some(name) = node.name().filter(|_| own_name.is_none_or(|own| own.id != node.id))
            {
                let is_variable = follows(nodes, at, &["$"]);
                for (form, applies) in [
                    (Form::Word, !follows(nodes, at, &["."])),
                    (Form::Member, follows(nodes, at, &[".", "::"]) || zone == Zone::Macro),
                    (Form::Macro, macro_call(nodes, at).is_some() || zone != Zone::Code),
                    (Form::Import, zone == Zone::Import),
                ] {
                    if applies && !is_variable {
                        add(name, form);
                    }
                }
            } else if node.kind == Kind::Quoted {
                captured(&node.text).for_each(|name| add(name, Form::Word));
            } else {
                let is_opaque =
                    |name| !TRANSPARENT.contains(&name) || self.own_macros.contains(&name);
                let is_macro =
                    arguments_of(nodes, at).is_some_and(is_opaque) || rules_of(nodes, at).is_some();
                self.walk(&node.inner, None, if is_macro { Zone::Macro } else { zone }, found);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Code,
    Import,
    /// A macro can put any of its words anywhere, or under a `cfg`.
    Macro,
}

/// The words within braces of a string, which `format!` may capture.
fn captured(literal: &str) -> impl Iterator<Item = &str> {
    let fields = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'))
}
