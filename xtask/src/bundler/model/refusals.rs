//! Code that cannot be bundled.

use crate::bundler::syntax::tree::{Node, Place, follows, macro_call};
use crate::error::Error;
use std::collections::HashMap;
use std::fmt::Display;

/// Why no bundle is written: the user's line, what is wrong there, and how to mend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    place: Place,
    cause: String,
    cure: String,
}

impl Refusal {
    /// The `cause` and the `cure` are sentences without a capital or a full stop.
    pub fn new(place: &Place, cause: impl Display, cure: impl Display) -> Refusal {
        Refusal { place: place.clone(), cause: cause.to_string(), cure: cure.to_string() }
    }
}

impl From<Refusal> for Error {
    fn from(Refusal { place, cause, cure }: Refusal) -> Error {
        place.error(format_args!("cannot bundle: {cause}\n{cure}"))
    }
}

/// Such code is no reason to refuse unless the program
/// uses it, so each error waits, under the place of a token, until after pruning.
#[derive(Clone, Default)]
pub struct Refusals(HashMap<Place, Pending>);

#[derive(Clone)]
enum Pending {
    Ready(Error),
    /// The error is to name the place where this macro is used.
    AtUse {
        name: String,
        cause: String,
    },
}

impl Refusals {
    pub fn add(&mut self, place: &Place, cause: impl Display) {
        // Only a file outside the workspace has a full path.
        let hint = if place.file.is_absolute() {
            "\nif the judge has this crate, name it in --provided"
        } else {
            ""
        };
        self.add_error(place, place.error(format_args!("cannot bundle: {cause}{hint}")));
    }

    pub fn add_error(&mut self, token: &Place, error: Error) {
        self.0.entry(token.clone()).or_insert(Pending::Ready(error));
    }

    /// Refuses any use of the macro that the token `name` defines.
    pub fn add_macro(&mut self, name: &Node, cause: String) {
        self.0.insert(name.place.clone(), Pending::AtUse { name: name.text.clone(), cause });
    }

    /// The first error whose token is still in `part` of the `program`.
    pub fn first_in(&self, part: &Node, program: &Node) -> Option<Error> {
        let own = match self.0.get(&part.place) {
            Some(Pending::Ready(error)) => Some(error.clone()),
            Some(Pending::AtUse { name, cause }) => first_use(program, name)
                .map(|place| place.error(format_args!("cannot bundle: {cause}"))),
            None if self.0.is_empty() => return None,
            None => None,
        };
        own.or_else(|| part.inner.iter().find_map(|node| self.first_in(node, program)))
    }
}

/// Where a macro is first called, or stands in an attribute.
fn first_use<'a>(group: &'a Node, name: &str) -> Option<&'a Place> {
    group.locate(&|nodes, at| {
        macro_call(nodes, at) == Some(name)
            || follows(nodes, at, &["#"]) && nodes[at].holds(&[name])
    })
}
