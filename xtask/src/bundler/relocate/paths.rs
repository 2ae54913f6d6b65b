//! Points absolute paths at where their crate now lives: `crate::a`,
//! `$crate::a`, `::dependency::a` and `pub(crate)`.
//!
//! In the library `kit`, `crate::a` becomes `crate::deps::kit::a`.

use super::survey::{Context, Site};
use crate::bundler::model::{CrateId, Refusals};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{
    arguments_of, follows, macro_call, precedes, rules_of, starts_global_path,
};
use crate::bundler::syntax::tree::{Node, code};
use crate::project::Edition::E2024;

/// What kind of text is being rewritten.
#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    /// Ordinary code. The rules of any macros in it are left alone.
    Code,
    /// The rules of a macro.
    Rules,
}

/// Turns each `m!()` in a macro's `template` into `$crate::m!()`, as `local_inner_macros` does.
pub fn qualify_calls(template: &mut Node) {
    template.rewrite(&mut |nodes, at| {
        let is_plain_call = macro_call(nodes, at).is_some() && !follows(nodes, at, &["::", "$"]);
        is_plain_call.then(|| format!("$crate::{}", nodes[at].text))
    });
}

/// Rewrites `$crate` in the rules of a macro whose crate is now at `home`.
pub fn rewrite_dollar_crate(rules: &mut Node, home: &str) {
    rules.rewrite(&mut |nodes, at| {
        (nodes[at].is("crate") && follows(nodes, at, &["$"])).then(|| home.into())
    });
}

/// Rewrites all absolute paths in `group` but those that start with `$crate`.
pub fn rewrite(
    group: &mut Node,
    context: &Context,
    site: &Site,
    text: Text,
    refusals: &mut Refusals,
) {
    Rewriter { context, text, refusals }.walk(group, site, None);
}

/// Keeps each `pub(crate)` in a macro's text within `krate`. The text may end up
/// in any module, so the scope is a full path. A rule for the literal tokens
/// would no longer match, so if there is one, all stays as it is.
pub fn narrow_in_macro_text(text: &mut Node, context: &Context, krate: CrateId) {
    if krate != CrateId::BINARY && !context.matches_on_visibility {
        let scope = format!("(in {})", context.layout.path(krate));
        text.rewrite(&mut |nodes, at| is_crate_scope(nodes, at).then(|| scope.clone()));
    }
}

/// Whether `nodes[at]` is the `(crate)` of `pub(crate)`.
fn is_crate_scope(nodes: &[Node], at: usize) -> bool {
    follows(nodes, at, &["pub"]) && matches!(&nodes[at].inner[..], [word] if word.is("crate"))
}

/// Holds the arguments of [`rewrite`] that stay the same at every depth.
struct Rewriter<'a> {
    context: &'a Context<'a>,
    text: Text,
    refusals: &'a mut Refusals,
}

/// New code for the next `len` nodes.
struct NewPath {
    len: usize,
    code: String,
}

/// In these methods, `argument_of` names a macro whose arguments enclose the code at hand. Of
/// several, it is one that shows its arguments as text, if any does.
impl Rewriter<'_> {
    fn walk(&mut self, group: &mut Node, site: &Site, argument_of: Option<&str>) {
        for at in (0..group.inner.len()).rev() {
            let place = &group.inner[at].place;
            if let Some(path) = self.new_path(&group.inner, at, site, argument_of) {
                let cure = "import it with `use`";
                self.refuse_if_shown(place, argument_of, "this path must change", cure);
                let nodes = code(&path.code, place);
                group.replace(at..at + path.len, nodes);
            } else if group.inner[at].kind == Kind::Open {
                self.enter(group, at, site, argument_of);
            } else if argument_of.is_some()
                && let Some(change) = self.change_by_migration(&group.inner[at], site)
            {
                let cure = "migrate the crate with `cargo fix --edition`";
                self.refuse_if_shown(place, argument_of, change, cure);
            }
        }
    }

    /// Rewrites what the brackets at `at` enclose.
    fn enter(&mut self, group: &mut Node, at: usize, site: &Site, argument_of: Option<&str>) {
        let call = arguments_of(&group.inner, at).map(String::from);
        let is_left_for_later = self.text == Text::Code && rules_of(&group.inner, at).is_some();
        if call.as_deref() == Some("stringify") || is_left_for_later {
            return;
        }

        let inside = site.inside(&group.inner, at);
        let brackets = &mut group.inner[at];
        let showing = argument_of.filter(|name| self.shows_arguments(name));
        self.walk(brackets, &inside, showing.or(call.as_deref()).or(argument_of));

        let is_outermost_call = call.is_some() && !self.is_macro_text(argument_of);
        let is_shown = call.is_some_and(|name| self.shows_arguments(&name));
        if is_outermost_call && !is_shown {
            narrow_in_macro_text(brackets, self.context, site.krate);
        }
    }

    /// What the path that starts at `nodes[at]` becomes, if one starts there that must change.
    fn new_path(
        &self,
        nodes: &[Node],
        at: usize,
        site: &Site,
        argument_of: Option<&str>,
    ) -> Option<NewPath> {
        // `use ::{kit::a}` becomes `use {kit::a}`, which linking then redirects.
        if nodes[at].is("::") && follows(nodes, at, &["use"]) && precedes(nodes, at, &["{"]) {
            return Some(NewPath { len: 1, code: String::new() });
        }
        if starts_global_path(nodes, at) {
            let known = &self.context.preludes[site.krate].crates;
            let dependency = known.get(nodes.get(at + 1)?.name()?)?;
            return Some(NewPath { len: 2, code: dependency.path.clone() });
        }
        // The binary stays where it is.
        if site.krate == CrateId::BINARY {
            return None;
        }

        let home = || self.context.layout.path(site.krate);
        if starts_path_from_root(nodes, at) {
            return Some(NewPath { len: 1, code: home() });
        }
        // Wider visibility could change which method or glob import wins.
        if is_crate_scope(nodes, at) && !self.is_macro_text(argument_of) {
            let code = match site.modules.len() {
                0 => "(self)".into(),
                1 => "(super)".into(),
                _ => format!("(in {})", home()),
            };
            return Some(NewPath { len: 1, code });
        }
        None
    }

    /// How the bundle's edition has changed a token, if it may have.
    fn change_by_migration(&self, token: &Node, site: &Site) -> Option<&'static str> {
        let krate = &self.context.layout.crates[site.krate];
        if token.is("r#gen") && krate.edition() < E2024 {
            Some("this name is a keyword in the bundle's edition")
        } else if krate.fixed_lines.contains(&token.place.whole_line()) {
            Some("the bundle's edition changes this line")
        } else {
            None
        }
    }

    /// Refuses a `change` at `place` if a macro around it would print the changed text.
    fn refuse_if_shown(
        &mut self,
        place: &Place,
        argument_of: Option<&str>,
        change: &str,
        cure: &str,
    ) {
        if let Some(name) = argument_of.filter(|name| self.shows_arguments(name)) {
            let cause = format!("`{name}!` shows its arguments as text, and {change}");
            self.refusals.add(place, cause, cure);
        }
    }

    /// Whether the macro `name` may turn its arguments into text, with `stringify!`.
    fn shows_arguments(&self, name: &str) -> bool {
        self.context.showing_macros.contains(name)
    }

    fn is_macro_text(&self, argument_of: Option<&str>) -> bool {
        self.text == Text::Rules || argument_of.is_some()
    }
}

/// Whether `nodes[at]` is the `crate` of `crate::a`, `use crate as a` or `pub(in crate)`.
fn starts_path_from_root(nodes: &[Node], at: usize) -> bool {
    nodes[at].is("crate")
        && !follows(nodes, at, &["$", "extern"])
        && (precedes(nodes, at, &["::", "as"]) || follows(nodes, at, &["in"]))
}
