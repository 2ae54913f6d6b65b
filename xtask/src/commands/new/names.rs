//! Checks the names that a user gives to crates and problems, and makes a name from a page's title.

use super::alphabets;
use crate::bundler::is_keyword;
use crate::error::{Error, Result};

const MAX_LEN: usize = 64;
/// A name made from a title is cut at a word, to about this length.
const SHORT_LEN: usize = 24;

/// Cargo's own folders, the standard crates, and Windows's devices.
const RESERVED: &str = "build deps examples incremental src target \
    alloc core proc_macro proptest std test aux con nul prn";

/// What one name on the command line asks for.
pub enum Wanted<'a> {
    Crate(&'a str),
    Problem { contest: &'a str, name: &'a str },
}

impl Wanted<'_> {
    /// Reads `NAME` or `CONTEST/NAME`, and fails if either part cannot be used.
    pub fn parse(word: &str) -> Result<Wanted<'_>> {
        let Some((contest, name)) = word.split_once('/') else {
            refuse(word, crate_fault(word))?;
            return Ok(Wanted::Crate(word));
        };
        refuse(word, contest_fault(contest).or(problem_fault(name)))?;
        Ok(Wanted::Problem { contest, name })
    }
}

/// Fails if `name` cannot be a contest's.
pub fn check_contest(name: &str) -> Result<()> {
    refuse(name, contest_fault(name))
}

/// Fails if `word` has a `fault`, which is what the functions below say of a bad name.
fn refuse(word: &str, fault: Option<&str>) -> Result<()> {
    match fault {
        Some(cause) => Err(Error::Usage(format!("{word:?} cannot name a problem: {cause}"))),
        None => Ok(()),
    }
}

/// What cargo is to call a contest's package.
pub fn package_of(contest: &str) -> String {
    let is_numbered = contest.starts_with(|c: char| c.is_ascii_digit());
    if is_numbered { format!("contest-{contest}") } else { contest.into() }
}

fn contest_fault(name: &str) -> Option<&'static str> {
    crate_fault(&package_of(name))
}

/// What is wrong with `name` as a crate's, if anything.
fn crate_fault(name: &str) -> Option<&'static str> {
    let starts_with_letter = name.starts_with(|c: char| c.is_ascii_lowercase());
    if !starts_with_letter || !is_plain(name) || name != name.to_lowercase() {
        return Some("a crate's name is a lower-case letter, then up to 63 of a-z, 0-9, - and _");
    }
    reservation(name)
}

/// What is wrong with `name` as that of a contest's problem, if anything.
fn problem_fault(name: &str) -> Option<&'static str> {
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !is_plain(name) {
        Some("after the slash, expected a letter or a digit, then up to 63 of those, - and _")
    } else if name == env!("CARGO_PKG_NAME") || name.ends_with("-testkit") {
        Some("xtask reserves it")
    } else {
        reservation(&name.to_lowercase())
    }
}

fn is_plain(name: &str) -> bool {
    name.len() <= MAX_LEN && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// The fault of a `name` that is reserved.
fn reservation(name: &str) -> Option<&'static str> {
    let is_port = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let is_reserved =
        is_keyword(name) || is_port || RESERVED.split(' ').any(|word| are_alike(word, name));
    is_reserved.then_some("Rust, cargo or Windows reserves it")
}

/// Whether cargo or a file system could take the two for the same.
pub fn are_alike(a: &str, b: &str) -> bool {
    a.replace('-', "_").eq_ignore_ascii_case(&b.replace('-', "_"))
}

/// The index that a title starts with, such as `e2` in "E2. Game".
pub fn index_in(title: &str) -> Option<String> {
    let title = plain_title(title);
    let (first, rest) =
        title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(title.len()));
    let letters = first.chars().filter(char::is_ascii_alphabetic).count();
    let is_marked =
        rest.is_empty() || [". ", ": ", ") ", " - "].iter().any(|mark| rest.starts_with(mark));
    // AtCoder calls its last problem "Ex".
    let is_index = is_marked && !first.is_empty() && (letters <= 1 || first == "ex");
    is_index.then(|| first.into())
}

/// A `title` in lower-case ASCII as far as possible, without a word for "problem" at its start.
fn plain_title(title: &str) -> String {
    let title = alphabets::in_ascii(&title.trim().to_lowercase());
    let prefixes = ["problem ", "zadacha "];
    prefixes.iter().find_map(|prefix| title.strip_prefix(prefix)).unwrap_or(&title).into()
}

/// A problem's name from its title: its index if it has one, or else its first words.
/// A title that we cannot spell, such as a Korean one, adds a checksum to tell it apart.
pub fn from_title(title: &str) -> String {
    let words = index_in(title).unwrap_or_else(|| plain_title(title));
    let mut name = String::new();
    for word in words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if name.is_empty() {
            name = word.chars().take(SHORT_LEN).collect();
        } else if name.len() + word.len() < SHORT_LEN {
            name += &format!("-{word}");
        } else {
            break;
        }
    }
    if problem_fault(&name).is_some() {
        name = format!("{name}-problem").trim_start_matches('-').into();
    }
    if words.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
        let checksum = title.bytes().fold(0u16, |sum, byte| sum.wrapping_mul(31) ^ u16::from(byte));
        name += &format!("-{checksum:04x}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn titles_give_short_plain_names() {
        for (title, name) in [
            ("A. Two Towers", "a"),
            ("E2. Game (Hard Version)", "e2"),
            ("Ex - Sum", "ex"),
            ("Problem B: Hay", "b"),
            ("1000. A+B", "1000"),
            ("A Different Problem", "a-different-problem"),
            ("Mr. Kitayuta's Colorful Graph", "mr-kitayutas-colorful"),
            ("../../Con", "con-problem"),
            ("Сумма чисел", "summa-chisel"),
            ("Задача B. Сумма", "b"),
            ("Soma Fácil", "soma-facil"),
            ("Soma Fa\u{301}cil", "soma-facil"),
            ("Żółć und Größe", "zolc-und-grosse"),
            ("B - 高橋くん", "b"),
        ] {
            assert_eq!(from_title(title), name);
        }
    }

    #[test]
    fn titles_that_cannot_be_spelt_get_different_names() {
        let names = ["수열", "트리", "数列 2", "木 2"].map(from_title);
        assert_eq!(std::collections::HashSet::from(names.clone()).len(), 4, "{names:?}");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_title_gives_a_valid_name(title in "([a-zA-Z0-9]{1,30}|[-. /:]|test|-testkit|.){0,8}") {
            prop_assert_eq!(problem_fault(&from_title(&title)), None);
        }
    }
}
