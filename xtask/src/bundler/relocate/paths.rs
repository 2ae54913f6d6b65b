//! Points absolute paths at where their crate now lives: `crate::a`,
//! `$crate::a`, `::dependency::a` and `pub(crate)`.

use super::survey::{Context, Site};
use crate::bundler::syntax::tree::{
    Node, arguments_of, code, follows, macro_call, precedes, rules_of, starts_global_path,
};
use crate::error::Result;

/// Spells out `local_inner_macros`: every plain call goes through `$crate`.
pub fn qualify_calls(rules: &mut Node) {
    rules.visit_mut(&mut |group| {
        for at in (0..group.inner.len()).rev() {
            if macro_call(&group.inner, at).is_some() && !follows(&group.inner, at, &["::", "$"]) {
                let name = &group.inner[at];
                let path = code(&format!("$crate::{}", name.text), &name.place);
                group.replace(at..at + 1, path);
            }
        }
    });
}

/// Rewrites `$crate` in the rules of a macro whose crate is now at `home`.
pub fn rewrite_dollar_crate(rules: &mut Node, home: &str) {
    rules.visit_mut(&mut |group| {
        for at in (0..group.inner.len()).rev() {
            if group.inner[at].is("crate") && follows(&group.inner, at, &["$"]) {
                let path = code(home, &group.inner[at].place);
                group.replace(at..at + 1, path);
            }
        }
    });
}

/// Rewrites the other paths. Macro rules are left out unless `group` is some.
pub fn rewrite(group: &mut Node, context: &Context, site: &Site, is_rules: bool) -> Result<()> {
    Rewriter { context, is_rules }.walk(group, site, None)
}

struct Rewriter<'a> {
    context: &'a Context<'a>,
    is_rules: bool,
}

impl Rewriter<'_> {
    /// Within the arguments of macros, `argument_of` names one of them: if any
    /// shows its arguments as text, that one.
    fn walk(&self, group: &mut Node, site: &Site, argument_of: Option<&str>) -> Result<()> {
        let home = self.context.layout.path(site.krate);
        let is_moved = home != "crate";
        for at in (0..group.inner.len()).rev() {
            let nodes = &group.inner;
            let is_macro_text = self.is_rules || argument_of.is_some();
            let mut len = 1;
            let path = if nodes[at].is("crate") && !follows(nodes, at, &["$", "extern"]) {
                let is_path = precedes(nodes, at, &["::", "as"]) || follows(nodes, at, &["in"]);
                (is_path && is_moved).then(|| home.clone())
            } else if starts_global_path(nodes, at) {
                len = 2;
                let known = &self.context.preludes[site.krate].crates;
                let dependency = nodes.get(at + 1).and_then(|name| known.get(name.name()?));
                dependency.map(|(path, _)| path.clone())
            } else if follows(nodes, at, &["pub"])
                && matches!(&nodes[at].inner[..], [word] if word.is("crate"))
            {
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
                    let shown_by = argument_of.filter(|name| self.context.shows_arguments(name));
                    let site = site.inside(nodes, at);
                    self.walk(
                        &mut group.inner[at],
                        &site,
                        shown_by.or(call.as_deref()).or(argument_of),
                    )?;
                }
                None
            };
            let Some(path) = path else { continue };
            let place = &group.inner[at].place;
            if let Some(name) = argument_of.filter(|name| self.context.shows_arguments(name)) {
                let cause =
                    format!("`{name}!` shows its arguments as text, and this path must change");
                return Err(
                    place.error(format_args!("cannot bundle: {cause}; import it with `use`"))
                );
            }
            let path = code(&path, place);
            group.replace(at..at + len, path);
        }
        Ok(())
    }
}
