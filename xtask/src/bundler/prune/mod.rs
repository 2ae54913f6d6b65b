//! Leaves out the library code that the program does not use.
//!
//! Two sources must agree that an item is needed: live code mentions its name,
//! and rustc does not call it dead. Names know nothing of types, and rustc knows
//! only this machine's `cfg`, so its word counts only against code that it saw.

mod cut;
mod expansions;
mod impls;
mod mark;
mod mentions;
mod sweep;
mod units;

use crate::bundler::model::compiler::{Compiler, Unused, Verdict};
use crate::bundler::model::names::Names;
use crate::bundler::syntax::tree::Node;
use crate::error::Result;
use std::collections::BTreeSet;

/// Cuts until nothing more goes. `unused` is rustc's word on `program`, and
/// what is returned has compiled too.
pub fn prune(
    mut program: Node,
    wrapper: &str,
    mut unused: Unused,
    compiler: &Compiler,
) -> Result<Node> {
    let (mut pinned, mut trusts_rustc) = (BTreeSet::new(), true);
    loop {
        if !trusts_rustc {
            unused.clear();
        }
        let Some(mut smaller) = without_unused(&program, wrapper, &unused, &pinned) else {
            return Ok(program);
        };
        match compiler.check(&mut smaller)? {
            Verdict::Compiles(next) => (program, unused) = (smaller, next),
            // The cut went too far. Keep what the errors name, or failing that
            // all that is mentioned, or failing that everything.
            Verdict::Fails { names, .. } if !names.is_subset(&pinned) => pinned.extend(names),
            Verdict::Fails { .. } if trusts_rustc => trusts_rustc = false,
            Verdict::Fails { .. } => return Ok(program),
        }
    }
}

/// A smaller program, if anything can go.
fn without_unused(
    program: &Node,
    wrapper: &str,
    unused: &Unused,
    pinned: &BTreeSet<String>,
) -> Option<Node> {
    let (revealed, made) = expansions::reveal(program, wrapper);
    let mut names = Names::new(&revealed);
    names.resolve_imports();
    let library = names.module_at(&format!("crate::{wrapper}"))?;
    let graph = units::collect(&names, library, made);
    let doomed = sweep::doomed(&mark::mark(&graph, &names, unused, pinned));
    let mut smaller = program.clone();
    cut::cut(&mut smaller, &doomed).then_some(smaller)
}
