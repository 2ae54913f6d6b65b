//! Lists the names that a piece of code mentions, without resolving them. `a::f(x.len())` mentions
//! the paths `a::f` and `x`, and the member `len`.

use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::is_keyword;
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::shapes::{
    arguments_of, follows, macro_call, names_in, path_at, precedes, rules_of, starts_global_path,
    variable,
};
use crate::bundler::syntax::tree::Node;
use crate::bundler::syntax::words_in;
use std::collections::BTreeSet;

/// How a path is written, which limits what it can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Form {
    /// A type or a value.
    Word,
    /// Before `!`.
    Macro,
    /// In an import, an attribute or a macro's arguments, where it can be anything.
    Any,
    /// The module of `use module::*` inside a function.
    Glob,
    /// A method or an associated item, which has no path.
    Member,
    /// A function or a constant inside other code, which may implement a trait's member.
    Definition,
    /// The `f` of `$module::f`, which may be in any module.
    InAnyModule,
    /// The `module` of `module::$name`.
    ModuleOfVariable,
}

/// One path or member that some code has.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mention {
    pub form: Form,
    pub path: Vec<String>,
}

/// Macros of std whose arguments are ordinary code.
const TRANSPARENT: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne \
    eprint eprintln format format_args matches panic print println unreachable vec write writeln";

/// Each operator, with the method that it calls.
#[rustfmt::skip]
const OPERATORS: [(&str, &str); 12] = [
    ("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "div"), ("%", "rem"), ("<<", "shl"), (">>", "shr"),
    ("&", "bitand"), ("|", "bitor"), ("^", "bitxor"), ("-", "neg"), ("!", "not"),
];

/// Methods of std, each with the method of the user's that it calls.
const FORWARDS: [(&str, &str); 4] =
    [("into", "from"), ("try_into", "try_from"), ("parse", "from_str"), ("collect", "from_iter")];

/// All that `nodes` mention, but for the token that names them. `is_own_macro`
/// tells the program's macros, which may shadow those of std.
pub fn read(
    nodes: &[Node],
    name: Option<&Node>,
    is_own_macro: &dyn Fn(&str) -> bool,
) -> BTreeSet<Mention> {
    let mut reader = Reader {
        name,
        is_own_macro,
        found: BTreeSet::new(),
        aliases: Vec::new(),
        has_module: false,
    };
    reader.walk(nodes, Zone::Code);
    // Twice, since one local import can build on another.
    reader.add_meanings_of_local_imports();
    reader.add_meanings_of_local_imports();
    reader.found
}

/// What kind of text is being read.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Code,
    Attribute,
    /// A macro can put any of its arguments anywhere.
    Arguments,
}

/// Collects the mentions of one piece of code.
struct Reader<'a> {
    /// The token that names the code, which is no mention.
    name: Option<&'a Node>,
    is_own_macro: &'a dyn Fn(&str) -> bool,
    found: BTreeSet<Mention>,
    /// The names that imports inside the code bind, with their paths.
    aliases: Vec<(String, Vec<String>)>,
    /// The code has a module inside it.
    has_module: bool,
}

impl Reader<'_> {
    /// After `use a::b;` inside a function, `b::f` also mentions `a::b::f`.
    fn add_meanings_of_local_imports(&mut self) {
        let mut meanings = Vec::new();
        for Mention { form, path } in &self.found {
            let (head, rest) = path.split_at(1);
            if !rest.is_empty() || *form == Form::Glob {
                for (_, target) in self.aliases.iter().filter(|(alias, _)| *alias == head[0]) {
                    meanings.push(Mention { form: *form, path: [target, rest].concat() });
                }
            }
            // In a module inside a function, `super` is the module around that.
            if self.has_module && !rest.is_empty() && head[0] == "super" {
                meanings.push(Mention { form: *form, path: rest.to_vec() });
            }
        }
        self.found.extend(meanings);
    }

    /// Adds a mention of one `name`.
    fn add(&mut self, form: Form, name: &str) {
        self.found.insert(Mention { form, path: vec![name.into()] });
        for (_, callee) in FORWARDS.iter().filter(|(own, _)| form == Form::Member && *own == name) {
            self.add(form, callee);
        }
    }

    /// Reads `nodes`. Each step gives the number of nodes that it has read.
    fn walk(&mut self, nodes: &[Node], zone: Zone) {
        let mut at = 0;
        while let Some(node) = nodes.get(at) {
            at += match node.kind {
                Kind::Ident if node.is("use") && !precedes(nodes, at, &["<"]) => {
                    self.import(&nodes[at + 1..])
                }
                Kind::Ident => self.word(nodes, at, zone),
                Kind::Quoted => {
                    for name in captured(&node.text) {
                        self.add(Form::Word, name);
                    }
                    1
                }
                Kind::Open => {
                    self.group(nodes, at, zone);
                    1
                }
                _ => {
                    self.operator(nodes, at);
                    1
                }
            };
        }
    }

    /// Reads an operator: `a + b` calls `add`, `a += b` calls `add_assign`, and `-a` calls `neg`.
    fn operator(&mut self, nodes: &[Node], at: usize) {
        let ends_operand = |node: &Node| {
            node.is("?") || node.is("self") || node.kind != Kind::Punct && !is_keyword(&node.text)
        };
        let is_binary = nodes[..at].last().is_some_and(ends_operand);
        for (mark, method) in OPERATORS {
            let takes_two = !["neg", "not"].contains(&method);
            match nodes[at].text.strip_prefix(mark) {
                Some("") if is_binary == takes_two => self.add(Form::Member, method),
                Some("=") if is_binary => self.add(Form::Member, &format!("{method}_assign")),
                _ => {}
            }
        }
    }

    /// Reads what the brackets `nodes[at]` enclose.
    fn group(&mut self, nodes: &[Node], at: usize, zone: Zone) {
        let inner = &nodes[at].inner;
        let is_opaque =
            |name| !TRANSPARENT.split(' ').any(|known| known == name) || (self.is_own_macro)(name);
        if rules_of(nodes, at).is_some() {
            for template in (0..inner.len()).filter(|&body| follows(inner, body, &["=>"])) {
                self.walk(&inner[template].inner, zone);
            }
        } else if arguments_of(nodes, at).is_some_and(is_opaque) {
            self.walk(inner, Zone::Arguments);
        } else {
            let is_attribute = zone == Zone::Code && follows(nodes, at, &["#"]);
            self.walk(inner, if is_attribute { Zone::Attribute } else { zone });
        }
    }

    /// Reads what follows `use`, and returns how many nodes the whole takes.
    fn import(&mut self, rest: &[Node]) -> usize {
        let tree = rest.split(|node| node.is(";")).next().unwrap_or_default();
        let has_variable = names_in(tree, variable).iter().any(|name| *name != "crate");
        for leaf in leaves(tree).into_iter().filter(|leaf| !leaf.path.is_empty()) {
            if has_variable {
                for name in &leaf.path {
                    self.add(Form::InAnyModule, name);
                }
                if let [module @ .., _] = &leaf.path[..]
                    && !module.is_empty()
                {
                    self.found
                        .insert(Mention { form: Form::ModuleOfVariable, path: module.to_vec() });
                }
            }
            let form = if leaf.binding.is_some() { Form::Any } else { Form::Glob };
            self.aliases.extend(leaf.binding.map(|name| (name, leaf.path.clone())));
            self.found.insert(Mention { form, path: leaf.path });
        }
        1 + tree.len()
    }

    /// Reads the path that starts at `nodes[at]`, and returns how many nodes it takes.
    fn word(&mut self, nodes: &[Node], at: usize, zone: Zone) -> usize {
        let node = &nodes[at];
        let name = node.name().unwrap_or_default();
        self.has_module |= node.is("mod");
        let is_variable = follows(nodes, at, &["$"]) && !node.is("crate");
        let starts_path =
            node.is_any(&["self", "Self", "super", "crate"]) && precedes(nodes, at, &["::"]);
        let is_grammar = is_keyword(&node.text) && !starts_path;
        if is_variable || is_grammar || self.name.is_some_and(|own| own.id == node.id) {
            return 1;
        }

        let path = path_at(&nodes[at..]);
        let end = at + 2 * (path.len() - 1);
        if follows(nodes, at, &["."]) {
            // Anything else after a dot is a field.
            if zone == Zone::Arguments || precedes(nodes, at, &["(", "::", "$"]) {
                self.add(Form::Member, name);
            }
            return 1;
        }
        // The start of this path is no word, as in `<A>::new` or `$module::f`.
        if follows(nodes, at, &["::"]) {
            let is_after_variable =
                !starts_global_path(nodes, at - 1) && at >= 2 && follows(nodes, at - 2, &["$"]);
            for name in &path {
                self.add(if is_after_variable { Form::InAnyModule } else { Form::Member }, name);
            }
            return end - at + 1;
        }

        let is_definition = follows(nodes, at, &["fn"])
            || follows(nodes, at, &["const"]) && precedes(nodes, at, &[":"]);
        if is_definition {
            self.add(Form::Definition, name);
        } else if zone == Zone::Arguments && end == at {
            self.add(Form::Member, name);
        }
        if matches!(macro_call(nodes, end), Some("write" | "writeln")) {
            self.add(Form::Member, "write_fmt");
        }

        let form = match zone {
            _ if precedes(nodes, end, &["::"]) && precedes(nodes, end + 1, &["$"]) => {
                Form::ModuleOfVariable
            }
            _ if macro_call(nodes, end).is_some() => Form::Macro,
            Zone::Code if is_definition => return 1,
            Zone::Code => Form::Word,
            _ => Form::Any,
        };
        self.found.insert(Mention { form, path });
        end - at + 1
    }
}

/// The words within braces of a string, which `format!` may capture.
fn captured(literal: &str) -> impl Iterator<Item = &str> {
    let fields = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    fields.flat_map(words_in)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    #[test]
    fn tells_paths_from_members_and_fields() {
        for (code, expected) in [
            ("a::f(x.len(), y.field)", "Word a::f, Word x, Word y, Member len"),
            (
                "m!(z); vec![<A>::new(); \"{N}\"]",
                "Word A, Word N, Macro m, Macro vec, Any z, Member new, Member z",
            ),
            ("use a::{b, c::*}; b::f()", "Word a::b::f, Word b::f, Any a::b, Glob a::c"),
            (
                "macro_rules! m { (no) => { $crate::a::$f($t::g) } }",
                "Word m, Word macro_rules, InAnyModule g, ModuleOfVariable crate::a",
            ),
        ] {
            let found = read(&sample(code).inner, None, &|_| false);
            let shown = found
                .iter()
                .map(|mention| format!("{:?} {}", mention.form, mention.path.join("::")));
            assert_eq!(shown.collect::<Vec<_>>().join(", "), expected);
        }
    }
}
