//! Chooses the edition of a bundle.
//!
//! A file has one edition, and code can only be migrated upwards. So it is the newest edition among
//! the crates that the program uses, or the judge's if that is newer. A crate that is loaded but
//! never used does not count, which only a build can show.

use crate::bundler::load::Loaded;
use crate::bundler::model::{Crate, CrateId, Live};
use crate::bundler::syntax::shapes::{macro_call, names_in, rules_of};
use crate::project::Edition;
use crate::project::settings::BuildSettings;

/// The edition for a bundle of the binary and the `used` libraries, for the judge of `settings`.
pub fn choose(crates: &[Crate], used: &[CrateId], settings: &BuildSettings) -> Edition {
    let newest = newest(crates, used);
    newest.max(settings.edition_for(newest))
}

/// The oldest edition that the binary and the `used` libraries can share.
pub fn newest(crates: &[Crate], used: &[CrateId]) -> Edition {
    let mut edition = crates[CrateId::BINARY].edition();
    // Libraries pass their macros on with `use`, which takes edition 2018.
    if crates.len() > 1 {
        edition = edition.max(Edition::E2018);
    }
    // A proc macro's own code never enters the bundle.
    for library in used.iter().map(|&id| &crates[id]) {
        if !library.target.is_proc_macro() {
            edition = edition.max(library.edition());
        }
    }
    edition
}

/// Whether the program runs a function of `library` or calls one of its macros, as far as we know.
pub fn is_used(library: CrateId, loaded: &Loaded, live: Option<&Live>) -> bool {
    if live.is_none_or(|live| live.crates.contains(&library)) {
        return true;
    }
    let defined = names_in(&loaded.trees[library].inner, rules_of);
    let called = names_in(&loaded.trees[CrateId::BINARY].inner, macro_call);
    called.iter().any(|name| defined.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::model::Role;
    use crate::bundler::testing::empty_crate;
    use Edition::{E2015, E2018, E2021, E2024};

    struct Example {
        binary: Edition,
        used: &'static [Edition],
        unused: &'static [Edition],
        /// The editions that the judge offers. None means any.
        judge: &'static [Edition],
        bundle: Edition,
    }

    #[rustfmt::skip]
    const EXAMPLES: [Example; 8] = [
        Example { binary: E2015, used: &[],             unused: &[],      judge: &[],             bundle: E2015 },
        Example { binary: E2015, used: &[E2015],        unused: &[],      judge: &[],             bundle: E2018 },
        Example { binary: E2021, used: &[E2018],        unused: &[],      judge: &[],             bundle: E2021 },
        Example { binary: E2021, used: &[E2018, E2024], unused: &[],      judge: &[],             bundle: E2024 },
        Example { binary: E2021, used: &[E2018],        unused: &[E2024], judge: &[],             bundle: E2021 },
        Example { binary: E2021, used: &[E2018],        unused: &[],      judge: &[E2024],        bundle: E2024 },
        Example { binary: E2021, used: &[],             unused: &[],      judge: &[E2021, E2024], bundle: E2021 },
        // Nothing can be migrated downwards. The check tries this text in the judge's edition.
        Example { binary: E2024, used: &[],             unused: &[],      judge: &[E2021],        bundle: E2024 },
    ];

    #[test]
    fn it_is_the_newest_that_the_code_or_the_judge_needs() {
        for (row, example) in EXAMPLES.iter().enumerate() {
            let mut crates = Vec::new();
            for &edition in [&example.binary].into_iter().chain(example.used).chain(example.unused)
            {
                let mut krate = empty_crate("any", Role::Dependency);
                krate.target.edition = edition;
                crates.push(krate);
            }
            let libraries = CrateId::libraries(&crates).map(|(id, _)| id);
            let used: Vec<CrateId> = libraries.take(example.used.len()).collect();
            let settings = BuildSettings { editions: example.judge.into(), ..Default::default() };
            assert_eq!(choose(&crates, &used, &settings), example.bundle, "row {row}");
        }
    }
}
