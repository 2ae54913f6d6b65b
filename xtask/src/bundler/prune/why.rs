//! Answers `XTASK_WHY`: which rule keeps a unit, and because of which other unit.

use super::marks::{Marks, Reason};
use crate::bundler::prune::units::{Unit, UnitId};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::print::plain;

impl Marks<'_, '_> {
    /// A line for each kept unit of this `name`, or impl with it in its header. Below each come
    /// its cause, the cause of that, and so on.
    pub fn explain(&self, name: &str) -> String {
        let mut lines = Vec::new();
        for (id, unit) in UnitId::enumerate(&self.units.all) {
            if unit.item.name() == name || unit.header.words.iter().any(|word| word == name) {
                lines.extend(self.chain_of_causes(id));
            }
        }
        if lines.is_empty() {
            return format!("nothing called `{name}` stays");
        }
        lines.join("\n")
    }

    fn chain_of_causes(&self, start: UnitId) -> Vec<String> {
        let mut lines = Vec::new();
        let mut next = Some(start);
        while let Some(id) = next
            && let Some(Reason { rule, cause }) = self.reasons[id]
        {
            let unit = &self.units.all[id];
            let lead = if id == start { "" } else { "    because of " };
            let place = &unit.item.rest[0].place;
            lines.push(format!("{lead}{place}: `{}` stays by the rule {rule:?}", title(unit)));
            next = cause;
        }
        lines
    }
}

/// A unit as a reader would call it, such as `fn len`, `impl Eq for A` or `unit!`.
fn title(unit: &Unit) -> String {
    let item = &unit.item;
    match item.kind {
        ItemKind::Impl => plain(&item.rest[..item.rest.len() - 1]),
        ItemKind::MacroCall => format!("{}!", item.name()),
        _ => format!("{} {}", item.rest[0].text, item.name()),
    }
}
