//! Cargo's own build of the program, as IR. It tells pruning which functions can run, and the
//! check compares the bundle with it.
//!
//! Cargo builds it in a folder of ours, with xtask as the `wrapper` around rustc. That migrates
//! older crates to the bundle's `edition`, so the two can be compared instruction by instruction.
//! There is one `variant` of the build for each way to set the `cfg`s that the code tests.

mod copy;
mod edition;
mod instrument;
mod invocation;
mod stamps;
mod variant;
pub mod wrapper;

pub use variant::Variant;

use super::load::Loaded;
use super::migrate::Fixes;
use super::model::{Crate, CrateId, Job, Live, loaded_as};
use super::rustc::ir::{self, Ir};
use crate::error::{Error, Result};
use crate::project::Edition;
use std::collections::{BTreeMap, HashMap};
use variant::Request;

/// Cargo's own build of the program, which the bundle is compared with.
pub struct Reference {
    /// The edition that older crates are migrated to.
    pub edition: Edition,
    state: State,
}

/// Whether cargo has built the program.
enum State {
    /// The bundle is not going to be compared with anything.
    NotWanted,
    Failed(BuildFailure),
    Built(Box<Builds>),
}

/// Why there is no reference.
pub enum BuildFailure {
    /// Cargo cannot build the program as it stands.
    AsWritten(Error),
    /// It can, but not once `krate` and any other older crates are migrated to `edition`.
    OnceMigrated { krate: CrateId, edition: Edition, errors: Error },
}

/// What cargo has built.
struct Builds {
    /// One for each way to set the `cfg`s that the code tests. The judge's own is first.
    variants: Vec<Variant>,
    /// The first variant with no crate migrated, if that is another build.
    original: Option<Variant>,
    /// The functions that some variant can reach, unless the IR does not tell.
    live: Option<Live>,
}

/// Has cargo build the `loaded` program, unless nothing would use that.
pub fn build(loaded: &Loaded, job: &Job) -> Reference {
    let crates = &loaded.crates;
    let on_every_platform = libraries_where(crates, |id| crates[id].platforms.is_none());
    let target = edition::choose(crates, &on_every_platform, &job.options.settings);
    let edition_without_build = edition::newest(crates, &on_every_platform).min(target);

    let needs_no_change =
        |krate: &Crate| krate.edition() >= target && !krate.target.is_proc_macro();
    // A test kit is never submitted, so it only has to compile.
    if job.problem.is_kit() || job.options.no_check && crates.iter().all(needs_no_change) {
        return Reference { edition: edition_without_build, state: State::NotWanted };
    }
    build_in_right_edition(loaded, job).unwrap_or_else(|failure| Reference {
        edition: edition_without_build,
        state: State::Failed(failure),
    })
}

/// Builds the program in the bundle's edition. That depends on which libraries are used, and only a
/// build shows that. So we guess that
/// it is the direct dependencies, and build again if that gave the wrong edition.
fn build_in_right_edition(loaded: &Loaded, job: &Job) -> Result<Reference, BuildFailure> {
    let crates = &loaded.crates;
    let settings = &job.options.settings;
    let keeps_everything = job.options.keeps_everything();

    let direct = &crates[CrateId::BINARY].dependencies;
    let guessed =
        libraries_where(crates, |id| keeps_everything || direct.values().any(|&own| own == id));
    let first = build_in(edition::choose(crates, &guessed, settings), loaded, job)?;

    let used = libraries_where(crates, |id| {
        let is_built_here = first.variants()[0].has_crate(id);
        is_built_here && (keeps_everything || edition::is_used(id, loaded, first.live()))
    });
    let needed = edition::choose(crates, &used, settings);
    if needed == first.edition { Ok(first) } else { build_in(needed, loaded, job) }
}

fn libraries_where(crates: &[Crate], is_wanted: impl Fn(CrateId) -> bool) -> Vec<CrateId> {
    CrateId::libraries(crates).map(|(id, _)| id).filter(|&id| is_wanted(id)).collect()
}

/// Builds every variant in `edition`, and the original if that is another build.
fn build_in(edition: Edition, loaded: &Loaded, job: &Job) -> Result<Reference, BuildFailure> {
    let CfgCombinations { flag_sets, varied_cfgs } = cfg_combinations(job, loaded);
    let mut requests: Vec<Request> =
        flag_sets.iter().map(|cfgs| Request { cfgs, migrate_to: Some(edition) }).collect();

    // If a crate is migrated, the check also needs a build in which it is not.
    let older = CrateId::enumerate(&loaded.crates).find(|(_, krate)| krate.edition() < edition);
    let older = older.map(|(id, _)| id).filter(|_| !job.options.no_check);
    if older.is_some() {
        requests.push(Request { cfgs: &flag_sets[0], migrate_to: None });
    }

    let mut results =
        variant::build_all(&requests, job, loaded).map_err(BuildFailure::AsWritten)?;
    let not_built = |errors: Error| {
        let message = format!("cargo cannot build {}\n{errors}", job.problem.label());
        BuildFailure::AsWritten(Error::Failed(message))
    };
    let original = if older.is_some() { results.pop() } else { None };
    let original = original.transpose().map_err(not_built)?;
    if let Some(krate) = older
        && let Err(errors) = &results[0]
    {
        return Err(BuildFailure::OnceMigrated { krate, edition, errors: errors.clone() });
    }

    let variants: Vec<Variant> = results.into_iter().collect::<Result<_>>().map_err(not_built)?;
    let live = live(&variants, Live::new(varied_cfgs), job, &loaded.crates);
    Ok(Reference { edition, state: State::Built(Box::new(Builds { variants, original, live })) })
}

/// The ways to set the `cfg`s that the code tests.
struct CfgCombinations {
    /// Rustc's flags for each way. The judge's is first.
    flag_sets: Vec<Vec<String>>,
    /// The `cfg`s that are on in some ways and off in others.
    varied_cfgs: Vec<String>,
}

/// Turns `debug_assertions` and the judge's `cfg`s on and off, where the code tests them.
fn cfg_combinations(job: &Job, loaded: &Loaded) -> CfgCombinations {
    let judge = &job.options.settings.compiler;
    if loaded.crates[CrateId::BINARY].switches.is_for_judge_only {
        return CfgCombinations { flag_sets: vec![judge.cfg_flags()], varied_cfgs: Vec::new() };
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
    CfgCombinations { flag_sets, varied_cfgs }
}

/// Adds to `live` each function that one of the `variants` can reach. Gives `None` if there is
/// none, which means that we cannot read this IR.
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

    /// The builds in the bundle's edition, one for each way to set the `cfg`s. The judge's is
    /// first.
    pub fn variants(&self) -> &[Variant] {
        self.builds().map_or(&[], |builds| &builds.variants)
    }

    /// The build with the judge's `cfg`s in which every crate has its own edition, if some crate
    /// has been migrated for the variants.
    pub fn original(&self) -> Option<&Variant> {
        self.builds()?.original.as_ref()
    }

    /// The functions that cargo's build can call, if that is known.
    pub fn live(&self) -> Option<&Live> {
        self.builds()?.live.as_ref()
    }

    /// Why cargo could not build the program, if it could not.
    pub fn failure(&self) -> Option<&BuildFailure> {
        match &self.state {
            State::Failed(failure) => Some(failure),
            State::NotWanted | State::Built(_) => None,
        }
    }

    /// Rustc's fixes for migrating each crate, from all variants.
    pub fn fixes(&self, job: &Job) -> BTreeMap<CrateId, Fixes> {
        let mut fixes: BTreeMap<CrateId, Fixes> = BTreeMap::new();
        for log in self.variants().iter().flat_map(|variant| &variant.logs) {
            fixes.entry(log.krate).or_default().add(&log.lints, &job.problem.workspace.root);
        }
        fixes
    }
}
