//! Finds the record that belongs to a call of a proc macro. A [`Record`] holds the input and the
//! output of one call, as cargo's build has logged them.
//!
//! A call that the user wrote is known by its position. But all tokens that a macro makes may have
//! one position, so the calls within an output are also told apart by name, by input and by order.
//!
//! ```text
//! twice!(a)     at 3:5, in the source     the record at 3:5
//! one!(x)       at 3:5, in its output     the first unused record of `one` with the input `x`
//! one!(y)       at 3:5, in its output     the first unused record of `one` with the input `y`
//! ```

use super::records::{MacroKind, Record};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Some code that may be a call of a proc macro.
pub struct CallSite<'a> {
    pub form: Form<'a>,
    /// The nodes that start with the macro's path.
    pub path: &'a [Node],
    pub place: &'a Place,
}

/// How a macro is called.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// `#[name]`
    Attribute,
    /// `#[derive(Name)]`
    Derive,
    /// `name!(arguments)`, as the user wrote it.
    InSource { arguments: &'a [Node] },
    /// `name!(arguments)` in another macro's output.
    InOutput { arguments: &'a [Node] },
}

impl Form<'_> {
    fn kind(self) -> MacroKind {
        match self {
            Form::Attribute => MacroKind::Attribute,
            Form::Derive => MacroKind::Derive,
            Form::InSource { .. } | Form::InOutput { .. } => MacroKind::Function,
        }
    }
}

/// The records of one crate, and which of them have been handed out.
pub struct Records<'a> {
    all: &'a [Record],
    is_used: Vec<bool>,
}

impl<'a> Records<'a> {
    /// Starts with none used.
    pub fn new(all: &'a [Record]) -> Self {
        Records { all, is_used: vec![false; all.len()] }
    }

    /// The names of the macros whose records have been used.
    pub fn used_names(&self) -> BTreeSet<String> {
        self.used().map(|record| record.name.clone()).collect()
    }

    /// Whether `meta`, which is the inside of an attribute, names a derive or an attribute macro.
    pub fn is_named_in(&self, meta: &[Node]) -> bool {
        let mut on_items = self.all.iter().filter(|record| record.kind != MacroKind::Function);
        on_items.any(|record| meta.iter().any(|node| node.holds(&[&record.name])))
    }

    /// The record that fits `call` best, which then counts as used. Of several that fit, one at the
    /// same position wins, then one that is unused, and then the earliest.
    pub fn take(&mut self, call: &CallSite) -> Option<&'a Record> {
        let name = last_segment(call.path)?;
        let candidates =
            (0..self.all.len()).filter(|&at| self.may_be_for(&self.all[at], call, name));
        let best = candidates.max_by_key(|&at| {
            let is_here = self.all[at].call == *call.place;
            (is_here, !self.is_used[at], Reverse(at))
        })?;

        // Only a call in another macro's arguments can be copied, and so come up twice.
        if self.is_used[best] && call.form.kind() != MacroKind::Function {
            return None;
        }
        self.is_used[best] = true;
        Some(&self.all[best])
    }

    /// Whether `record` can be that of `call`, whose macro goes by `name` there.
    fn may_be_for(&self, record: &Record, call: &CallSite, name: &str) -> bool {
        if record.kind != call.form.kind() {
            return false;
        }
        let has_same_name = record.name == name;
        let is_here = record.call == *call.place;
        let is_on_same_line =
            record.call.file == call.place.file && record.call.line == call.place.line;
        // An import may have renamed the macro. Then the position must do, which it can only until
        // a call here has been expanded, since all of that output is here too.
        let is_first_here = is_here && self.used().all(|used| used.call != *call.place);

        match call.form {
            Form::Attribute | Form::Derive => is_first_here || has_same_name && is_on_same_line,
            Form::InSource { .. } if is_here => true,
            Form::InSource { arguments } | Form::InOutput { arguments } => {
                (has_same_name || is_first_here) && spelling(arguments) == spelling(&record.input)
            }
        }
    }

    fn used(&self) -> impl Iterator<Item = &Record> {
        let pairs = self.all.iter().zip(&self.is_used);
        pairs.filter(|(_, is_used)| **is_used).map(|(record, _)| record)
    }
}

/// The `c` of nodes that start with `a::b::c`.
fn last_segment(nodes: &[Node]) -> Option<&str> {
    let path = nodes.iter().take_while(|node| node.name().is_some() || node.is_any(&["::", "$"]));
    path.last()?.name()
}

/// The tokens of `nodes` without blanks or parentheses, which passing through a macro may add.
fn spelling(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        node.visit(&mut |token| {
            if !token.is("(") {
                text += &token.text;
            }
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::print::plain;
    use crate::bundler::syntax::tree::sample;

    /// A call at the start of the sample file, which has made `output`.
    fn record(kind: MacroKind, name: &str, input: &str, output: &str) -> Record {
        let [input, output] = [input, output].map(|text| sample(text).inner);
        let call = sample("").place;
        Record { kind, name: name.into(), helpers: Vec::new(), call, input, output }
    }

    fn output_for(records: &mut Records, path: &str, form: Form) -> Option<String> {
        let path = sample(path);
        let found = records.take(&CallSite { form, path: &path.inner, place: &path.place })?;
        Some(plain(&found.output))
    }

    #[test]
    fn calls_at_one_position_are_told_apart_by_name_and_input() {
        let all = [("twice", "a", "outer"), ("one", "x", "first"), ("one", "y", "second")]
            .map(|(name, input, output)| record(MacroKind::Function, name, input, output));
        let mut records = Records::new(&all);
        let in_source = Form::InSource { arguments: &[] };
        assert_eq!(output_for(&mut records, "renamed", in_source).as_deref(), Some("outer"));
        for (path, input, output) in [
            ("kit::one", "y", Some("second")),
            ("one", "x", Some("first")),
            ("one", "x", Some("first")),
            ("one", "z", None),
            ("vec", "x", None),
        ] {
            let form = Form::InOutput { arguments: &sample(input).inner };
            assert_eq!(output_for(&mut records, path, form).as_deref(), output, "{path}!({input})");
        }
    }

    #[test]
    fn a_derives_record_serves_one_derive() {
        let all = [record(MacroKind::Derive, "Read", "", "made")];
        let mut records = Records::new(&all);
        assert_eq!(output_for(&mut records, "Read", Form::Attribute), None);
        assert_eq!(output_for(&mut records, "Read", Form::Derive).as_deref(), Some("made"));
        assert_eq!(output_for(&mut records, "Read", Form::Derive), None);
    }
}
