//! Cargo's own build of the program, as IR. It tells pruning which functions can run, and the
//! check compares the bundle with it.
//!
//! Cargo builds it in a folder of ours, with xtask wrapped around rustc. The wrapper migrates
//! older crates to the bundle's edition, so the two can be compared instruction by instruction.

mod call;
mod copy;
mod instrument;
mod stamps;
pub mod trail;
mod variant;
pub mod wrapper;

pub use variant::Variant;

use super::check::Change;
use super::editions::Advice;
use super::load::Loaded;
use super::model::{Crate, Job, Live, loaded_as};
use super::rustc::ir::{self, Ir};
use super::syntax::tree::{macro_call, names_in, rules_of};
use crate::error::{Error, Result, fail};
use crate::project::Edition;
use std::collections::HashMap;
use variant::Request;

/// Cargo's own build of the program, which the bundle is compared with.
pub struct Reference {
    /// The edition of the bundle's code. A judge that has only older ones uses its newest.
    pub edition: Edition,
    state: State,
}

enum State {
    /// The bundle is not going to be compared with anything.
    NotWanted,
    /// Cargo cannot build the program, and this says why.
    Failed(Error),
    Built(Box<Builds>),
}

struct Builds {
    /// One for each way to set the `cfg`s that the code tests. The judge's own is first.
    variants: Vec<Variant>,
    /// The first variant with no crate migrated, if that is another build.
    original: Option<Variant>,
    /// The functions that some variant can reach, unless the IR does not tell.
    live: Option<Live>,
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
    // A test kit is never submitted, so it only has to compile.
    if job.problem.is_kit() || job.options.no_check && crates.iter().all(is_plain) {
        return Reference { edition: unproved, state: State::NotWanted };
    }
    let keeps_all = job.options.keep_unused || job.options.no_check;
    let is_direct = |krate| crates[0].dependencies.values().any(|&direct| direct == krate);
    let guess = for_judge(newest(&|krate| is_code(krate) && (keeps_all || is_direct(krate))));
    let built = build_in(guess, job, loaded).and_then(|reference| {
        let is_built = |krate| reference.variants()[0].has_crate(krate);
        let runs = |krate| reference.live().is_none_or(|live| live.crates.contains(&krate));
        let is_used = |krate| keeps_all || runs(krate) || lends_macro(loaded, krate);
        match for_judge(newest(&|krate| is_built(krate) && is_used(krate))) {
            needed if needed == guess => Ok(reference),
            needed => build_in(needed, job, loaded),
        }
    });
    built.unwrap_or_else(|cause| Reference { edition: unproved, state: State::Failed(cause) })
}

/// Whether the binary calls one of the crate's macros.
fn lends_macro(loaded: &Loaded, krate: usize) -> bool {
    let own = names_in(&loaded.trees[krate].inner, rules_of);
    names_in(&loaded.trees[0].inner, macro_call).iter().any(|called| own.contains(called))
}

fn build_in(edition: Edition, job: &Job, loaded: &Loaded) -> Result<Reference> {
    let (flag_sets, varied_cfgs) = cfg_combinations(job, loaded);
    let mut requests: Vec<Request> =
        flag_sets.iter().map(|cfgs| Request { cfgs, migrate_to: Some(edition) }).collect();
    let older = loaded.crates.iter().find(|krate| krate.edition() < edition);
    if older.is_some() && !job.options.no_check {
        requests.push(Request { cfgs: &flag_sets[0], migrate_to: None });
    }

    let mut results = variant::build_all(&requests, job, loaded)?;
    let not_built = |errors| format!("cargo cannot build {}\n{errors}", job.problem.label());
    let original = results.split_off(flag_sets.len()).pop().transpose().map_err(not_built)?;
    if let (Err(errors), Some(older), Some(_)) = (&results[0], older, &original) {
        let Change { cause, cure } = Change::of(older, edition, job);
        return fail(format_args!(
            "the bundle does not compile, where {cause}\n{errors}\n\nmend that for both editions, or {cure}"
        ));
    }
    let variants: Vec<Variant> = results.into_iter().collect::<Result<_>>().map_err(not_built)?;
    let live = live(&variants, Live::new(varied_cfgs), job, &loaded.crates);
    Ok(Reference { edition, state: State::Built(Box::new(Builds { variants, original, live })) })
}

/// Rustc's flags for each way to set the `cfg`s that the code tests, with the judge's way first,
/// and the names of those `cfg`s.
fn cfg_combinations(job: &Job, loaded: &Loaded) -> (Vec<Vec<String>>, Vec<String>) {
    let judge = &job.options.settings.compiler;
    if loaded.crates[0].switches.is_for_judge_only {
        return (vec![judge.cfg_flags()], Vec::new());
    }
    let is_tested = |name: &str| loaded.trees.iter().any(|tree| tree.holds(&[name]));
    let debug = vec!["--cfg=debug_assertions".to_string()];

    // `debug_assert!` only adds code, so a build with it shows all of one without.
    let mut flag_sets = vec![debug];
    let mut varied_cfgs = Vec::new();
    if is_tested("debug_assertions") {
        varied_cfgs.push("debug_assertions".to_string());
        flag_sets.insert(0, Vec::new());
    }
    if judge.cfg_names().any(is_tested) {
        varied_cfgs.extend(judge.cfg_names().map(String::from));
        let with_cfgs = flag_sets.iter().map(|flags| [flags.clone(), judge.cfg_flags()].concat());
        flag_sets = with_cfgs.chain(flag_sets.clone()).collect();
    }
    (flag_sets, varied_cfgs)
}

/// Adds to `live` each function that one of the `variants` can reach.
fn live(variants: &[Variant], mut live: Live, job: &Job, crates: &[Crate]) -> Option<Live> {
    let mut owners_by_file = HashMap::new();
    for variant in variants {
        let ir = Ir::read(&variant.texts);
        for id in ir.reachable(ir.roots()) {
            let Some((name, position)) = ir.definition(id) else { continue };
            let full_name = Some(ir.symbols[id].name).filter(|name| !ir::is_mangled(name));
            let path = job.problem.workspace.root.join(position.file);
            let owners =
                owners_by_file.entry(path).or_insert_with_key(|path| loaded_as(crates, path));
            for &(krate, file) in owners.iter() {
                live.add(krate, &name, full_name, file, position.line);
            }
        }
    }
    (!live.crates.is_empty()).then_some(live)
}

impl Reference {
    fn builds(&self) -> Option<&Builds> {
        match &self.state {
            State::Built(builds) => Some(builds),
            State::NotWanted | State::Failed(_) => None,
        }
    }

    /// The builds in the bundle's edition, one for each way to set the `cfg`s. The judge's is first.
    pub fn variants(&self) -> &[Variant] {
        self.builds().map_or(&[], |builds| &builds.variants)
    }

    /// The build with the judge's `cfg`s in which every crate has its own edition.
    pub fn original(&self) -> Option<&Variant> {
        let builds = self.builds()?;
        builds.original.as_ref().or(builds.variants.first())
    }

    /// The functions that cargo's build can call, if that is known.
    pub fn live(&self) -> Option<&Live> {
        self.builds()?.live.as_ref()
    }

    /// Why cargo could not build the program, if it could not.
    pub fn failure(&self) -> Option<&Error> {
        match &self.state {
            State::Failed(cause) => Some(cause),
            State::NotWanted | State::Built(_) => None,
        }
    }

    /// Rustc's advice on lifting each crate, from all variants.
    pub fn advice(&self, job: &Job, crate_count: usize) -> Vec<Advice> {
        let mut advice: Vec<Advice> = (0..crate_count).map(|_| Advice::default()).collect();
        for notes in self.variants().iter().flat_map(|variant| &variant.notes) {
            advice[notes.krate].add(&notes.lints, &job.problem.workspace.root);
        }
        advice
    }
}
