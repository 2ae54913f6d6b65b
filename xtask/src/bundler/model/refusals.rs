//! Code that cannot be bundled. A stage that finds some does not stop: it files a [`Refusal`],
//! which counts only if that code is still there after pruning.

use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{follows, macro_call};
use crate::bundler::syntax::tree::Node;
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

/// The refusals that wait for the result of pruning, each under the place of one token.
#[derive(Clone, Default)]
pub struct Refusals(HashMap<Place, Pending>);

/// A refusal that counts only if its token stays in the bundle.
#[derive(Clone)]
enum Pending {
    Ready(Error),
    /// The token defines this macro, and the refusal is to name the place where it is used.
    AtUseOf {
        name: String,
        cause: String,
        cure: String,
    },
}

impl Refusals {
    /// Refuses the token at `place`. The `cause` and the `cure` are as for [`Refusal::new`].
    pub fn add(&mut self, place: &Place, cause: impl Display, cure: &str) {
        // Only a file outside the workspace has a full path, and the user cannot edit that.
        let is_third_party = place.file.is_absolute();
        let cure = if is_third_party {
            "if the judge has this crate, name it in --provided"
        } else {
            cure
        };
        self.add_error(place, Refusal::new(place, cause, cure).into());
    }

    /// Makes it an `error` to keep the token at this place.
    pub fn add_error(&mut self, token: &Place, error: Error) {
        self.0.entry(token.clone()).or_insert(Pending::Ready(error));
    }

    /// Refuses any use of the macro that the token `name` defines.
    pub fn add_macro(&mut self, name: &Node, cause: String, cure: &str) {
        let pending = Pending::AtUseOf { name: name.text.clone(), cause, cure: cure.into() };
        self.0.insert(name.place.clone(), pending);
    }

    /// The first error whose token is still in `part` of the `program`.
    pub fn first_in(&self, part: &Node, program: &Node) -> Option<Error> {
        if self.0.is_empty() {
            return None;
        }
        let own = self.0.get(&part.place).and_then(|pending| match pending {
            Pending::Ready(error) => Some(error.clone()),
            Pending::AtUseOf { name, cause, cure } => {
                Some(Refusal::new(first_use(program, name)?, cause, cure).into())
            }
        });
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
