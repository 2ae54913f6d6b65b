//! Chooses the edition of a bundle.
//!
//! A file has one edition. It is the judge's nearest to the newest among the crates that the program
//! uses. Older crates are migrated to it and no further, so that we write no syntax which the judge
//! may lack. Newer crates stay as they are, and the check compares them across editions.
//!
//! A crate that is loaded but never used does not count, which only a build can show.

use crate::bundler::load::Loaded;
use crate::bundler::model::{Crate, CrateId, Live};
use crate::bundler::syntax::shapes::{macro_call, names_in, rules_of};
use crate::project::Edition;
use crate::project::settings::BuildSettings;

/// The edition to migrate to, for a bundle of the binary and the `used` libraries and the judge of
/// `settings`.
pub fn choose(crates: &[Crate], used: &[CrateId], settings: &BuildSettings) -> Edition {
    settings.edition_for(newest(crates, used)).max(lowest(crates))
}

/// Libraries pass their macros on with `use`, which takes edition 2018. A judge with only 2015 can
/// still compile that text if it has no such macros.
fn lowest(crates: &[Crate]) -> Edition {
    if crates.len() > 1 { Edition::E2018 } else { Edition::E2015 }
}

/// The oldest edition that the binary and the `used` libraries can share.
pub fn newest(crates: &[Crate], used: &[CrateId]) -> Edition {
    let mut edition = crates[CrateId::BINARY].edition().max(lowest(crates));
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
    const EXAMPLES: [Example; 10] = [
        Example { binary: E2015, used: &[],             unused: &[],      judge: &[],             bundle: E2015 },
        Example { binary: E2015, used: &[E2015],        unused: &[],      judge: &[],             bundle: E2018 },
        Example { binary: E2021, used: &[E2018],        unused: &[],      judge: &[],             bundle: E2021 },
        Example { binary: E2021, used: &[E2018, E2024], unused: &[],      judge: &[],             bundle: E2024 },
        Example { binary: E2021, used: &[E2018],        unused: &[E2024], judge: &[],             bundle: E2021 },
        Example { binary: E2021, used: &[E2018],        unused: &[],      judge: &[E2024],        bundle: E2024 },
        Example { binary: E2021, used: &[],             unused: &[],      judge: &[E2021, E2024], bundle: E2021 },
        Example { binary: E2024, used: &[],             unused: &[],      judge: &[E2021],        bundle: E2021 },
        Example { binary: E2021, used: &[E2024],        unused: &[],      judge: &[E2021],        bundle: E2021 },
        Example { binary: E2021, used: &[E2021],        unused: &[],      judge: &[E2015],        bundle: E2018 },
    ];

    #[test]
    fn it_is_the_judges_nearest_to_the_newest_code() {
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
