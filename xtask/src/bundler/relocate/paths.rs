//! Points absolute paths at where their crate now lives: `crate::a`,
//! `$crate::a`, `::dependency::a` and `pub(crate)`.
//!
//! In the library `kit`, `crate::a` becomes `crate::deps::kit::a`.

use super::survey::{Context, Site};
use crate::bundler::model::Refusals;
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{
    Node, arguments_of, code, follows, macro_call, precedes, rules_of, starts_global_path,
};
use crate::project::Edition::E2024;

/// Spells out `local_inner_macros`: every plain call goes through `$crate`.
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

/// Rewrites the other paths. It skips macro rules, unless `group` itself `is_rules`.
pub fn rewrite(
    group: &mut Node,
    context: &Context,
    site: &Site,
    is_rules: bool,
    refusals: &mut Refusals,
) {
    Rewriter { context, is_rules, refusals }.walk(group, site, None);
}

/// Keeps each `pub(crate)` in a macro's text within `krate`. The text may end up
/// in any module, so the scope is a full path. A rule for the literal tokens
/// would no longer match, so if there is one, all stays as it is.
pub fn narrow_in_macro_text(text: &mut Node, context: &Context, krate: usize) {
    if krate > 0 && !context.matches_on_visibility {
        let scope = format!("(in {})", context.layout.path(krate));
        text.rewrite(&mut |nodes, at| is_crate_scope(nodes, at).then(|| scope.clone()));
    }
}

/// Whether `nodes[at]` is the `(crate)` of `pub(crate)`.
fn is_crate_scope(nodes: &[Node], at: usize) -> bool {
    follows(nodes, at, &["pub"]) && matches!(&nodes[at].inner[..], [word] if word.is("crate"))
}

struct Rewriter<'a> {
    context: &'a Context<'a>,
    is_rules: bool,
    refusals: &'a mut Refusals,
}

impl Rewriter<'_> {
    /// `argument_of` names a macro whose arguments enclose `group`. Of several, it is one that
    /// shows its arguments as text, if any does.
    fn walk(&mut self, group: &mut Node, site: &Site, argument_of: Option<&str>) {
        let home = self.context.layout.path(site.krate);
        let is_moved = home != "crate";
        let shown_by = argument_of.filter(|name| self.context.showing_macros.contains(*name));
        for at in (0..group.inner.len()).rev() {
            let nodes = &group.inner;
            let is_macro_text = self.is_rules || argument_of.is_some();
            let mut len = 1;
            let path = if nodes[at].is("crate") && !follows(nodes, at, &["$", "extern"]) {
                let is_path = precedes(nodes, at, &["::", "as"]) || follows(nodes, at, &["in"]);
                (is_path && is_moved).then(|| home.clone())
            } else if follows(nodes, at, &["use"])
                && nodes[at].is("::")
                && precedes(nodes, at, &["{"])
            {
                // `use ::{kit::a}` becomes `use {kit::a}`, which linking then redirects.
                Some(String::new())
            } else if starts_global_path(nodes, at) {
                len = 2;
                let known = &self.context.preludes[site.krate].crates;
                let dependency = nodes.get(at + 1).and_then(|name| known.get(name.name()?));
                dependency.map(|known| known.path.clone())
            } else if is_crate_scope(nodes, at) {
                // Wider visibility could change which method or glob import wins.
                let scope = match site.modules.len() {
                    0 => "(self)".into(),
                    1 => "(super)".into(),
                    _ => format!("(in {home})"),
                };
                (is_moved && !is_macro_text).then_some(scope)
            } else {
                let call = arguments_of(nodes, at).map(String::from);
                if call.as_deref() != Some("stringify")
                    && (self.is_rules || rules_of(nodes, at).is_none())
                {
                    let (inside, node) = (site.inside(nodes, at), &mut group.inner[at]);
                    if node.kind == Kind::Open {
                        self.walk(node, &inside, shown_by.or(call.as_deref()).or(argument_of));
                    } else if let Some((name, change)) = shown_by.zip(self.lifted(node, site)) {
                        let cause = format!("`{name}!` shows its arguments as text, and {change}");
                        self.refusals.add(&node.place, cause);
                    }
                    if !is_macro_text
                        && call.is_some_and(|name| !self.context.showing_macros.contains(&name))
                    {
                        narrow_in_macro_text(node, self.context, site.krate);
                    }
                }
                None
            };
            let Some(path) = path else { continue };
            let place = &group.inner[at].place;
            if let Some(name) = shown_by {
                let cause =
                    format!("`{name}!` shows its arguments as text, and this path must change");
                self.refusals.add(place, format_args!("{cause}; import it with `use`"));
            }
            let path = code(&path, place);
            group.replace(at..at + len, path);
        }
    }

    /// How the bundle's edition has changed a token, if it may have.
    fn lifted(&self, token: &Node, site: &Site) -> Option<&'static str> {
        let krate = &self.context.layout.crates[site.krate];
        if token.is("r#gen") && krate.edition() < E2024 {
            return Some("this name is a keyword in the bundle's edition");
        }
        krate
            .fixed_lines
            .contains(&token.place.whole_line())
            .then_some("the bundle's edition changes this line")
    }
}
