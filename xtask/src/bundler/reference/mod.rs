//! Cargo's own build of the program, as IR, with older crates lifted to the bundle's edition.
//! It tells pruning which functions can run, and the bundle must compile to the same code.
//!
//! Cargo builds it in a folder of ours, with xtask wrapped around rustc.

mod call;
mod copy;
mod instrument;
mod stamps;
pub mod trail;
mod variant;
pub mod wrapper;

pub use variant::Variant;

use super::editions::Advice;
use super::load::Loaded;
use super::model::{Crate, Job, Live, loaded_as};
use super::rustc::ir::{self, Ir};
use super::syntax::tree::{macro_call, names_in, rules_of};
use crate::error::Result;
use crate::project::Edition;
use std::collections::HashMap;

/// It has no variants if it was not wanted, or if cargo has failed.
pub struct Reference {
    /// The edition of the bundle's code. A judge that has only older ones uses its newest.
    pub edition: Edition,
    /// One for each way to set the `cfg`s that the code tests. The judge's own is first.
    pub variants: Vec<Variant>,
    /// The functions that some variant can reach, unless the IR does not tell.
    pub live: Option<Live>,
    /// Why cargo could not build the program.
    pub failure: Option<String>,
}

/// Builds it in the newest edition among the crates that the program uses here, or in the
/// judge's if that is newer. Only a build shows which crates those are, so a wrong guess at
/// them costs a second one.
pub fn build(job: &Job, loaded: &Loaded) -> Reference {
    let crates = &loaded.crates;
    let newest = |is_used: &dyn Fn(usize) -> bool| {
        let libraries = (1..crates.len()).filter(|&krate| is_used(krate));
        let editions = libraries.map(|krate| crates[krate].edition());
        // Libraries pass their macros on with `use`, which takes edition 2018.
        let least = if crates.len() > 1 { Edition::E2018 } else { Edition::E2015 };
        editions.fold(crates[0].edition().max(least), Ord::max)
    };
    let is_code = |krate: usize| !crates[krate].target.is_proc_macro();
    let unproved = newest(&|krate| is_code(krate) && crates[krate].platforms.is_none());
    let for_judge = |edition| job.options.settings.edition_for(edition).max(edition);
    let is_plain =
        |krate: &Crate| krate.edition() == for_judge(unproved) && !krate.target.is_proc_macro();
    let without = |failure| Reference { edition: unproved, variants: vec![], live: None, failure };
    // A test kit is never submitted, so it only has to compile.
    if job.problem.is_kit() || job.options.no_check && crates.iter().all(is_plain) {
        return without(None);
    }
    let keeps_all = job.options.keep_unused || job.options.no_check;
    let is_direct = |krate| crates[0].dependencies.values().any(|&direct| direct == krate);
    let guess = for_judge(newest(&|krate| is_code(krate) && (keeps_all || is_direct(krate))));
    let built = build_in(guess, job, loaded).and_then(|reference| {
        let is_built = |krate| reference.variants[0].has_crate(krate);
        let runs = |krate| reference.live.as_ref().is_none_or(|live| live.crates.contains(&krate));
        let is_used = |krate| keeps_all || runs(krate) || lends_macro(loaded, krate);
        match for_judge(newest(&|krate| is_built(krate) && is_used(krate))) {
            needed if needed == guess => Ok(reference),
            needed => build_in(needed, job, loaded),
        }
    });
    built.unwrap_or_else(|cause| without(Some(cause.to_string())))
}

/// Whether the binary calls one of the crate's macros.
fn lends_macro(loaded: &Loaded, krate: usize) -> bool {
    let own = names_in(&loaded.trees[krate].inner, rules_of);
    names_in(&loaded.trees[0].inner, macro_call).iter().any(|called| own.contains(called))
}

fn build_in(edition: Edition, job: &Job, loaded: &Loaded) -> Result<Reference> {
    let judge = &job.options.settings.compiler;
    let is_tested = |names: &[&str]| loaded.trees.iter().any(|tree| tree.holds(names));
    let (mut flag_sets, mut varied_cfgs) = (vec![Vec::new()], Vec::new());
    // `debug_assert!` only adds code, so a build with it shows all of one without.
    let debug = vec!["--cfg=debug_assertions".to_string()];
    if is_tested(&["debug_assertions"]) {
        varied_cfgs.push("debug_assertions".to_string());
        flag_sets.push(debug);
    } else {
        flag_sets[0] = debug;
    }
    if is_tested(&Vec::from_iter(judge.cfg_names())) {
        varied_cfgs.extend(judge.cfg_names().map(String::from));
        let with_cfgs = flag_sets.iter().map(|flags| [flags.clone(), judge.cfg_flags()].concat());
        flag_sets = with_cfgs.chain(flag_sets.clone()).collect();
    }
    let variants = variant::build_all(flag_sets, edition, job, loaded)?;
    let live = live(&variants, Live::new(varied_cfgs), job, &loaded.crates);
    Ok(Reference { edition, variants, live, failure: None })
}

fn live(variants: &[Variant], mut live: Live, job: &Job, crates: &[Crate]) -> Option<Live> {
    let mut owners = HashMap::new();
    for variant in variants {
        let ir = Ir::read(&variant.texts);
        for id in ir.reachable(ir.roots()) {
            let Some((name, position)) = ir.definition(id) else { continue };
            let full_name = Some(ir.symbols[id].name).filter(|name| !ir::is_mangled(name));
            let path = job.problem.workspace.root.join(position.file);
            for &(krate, file) in
                &*owners.entry(path).or_insert_with_key(|path| loaded_as(crates, path))
            {
                live.add(krate, &name, full_name, file, position.line);
            }
        }
    }
    (!live.crates.is_empty()).then_some(live)
}

impl Reference {
    /// Rustc's advice on lifting each crate, from all variants.
    pub fn advice(&self, job: &Job, crate_count: usize) -> Vec<Advice> {
        let mut advice = Vec::from_iter((0..crate_count).map(|_| Advice::default()));
        for notes in self.variants.iter().flat_map(|variant| &variant.notes) {
            advice[notes.krate].add(&notes.lints, &job.problem.workspace.root);
        }
        advice
    }
}
