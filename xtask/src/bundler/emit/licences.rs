//! Credits other people's crates, as their licences ask.
//!
//! Each gets a line such as `// kit 1.2.0, licensed under MIT` and its copyright
//! notices. The text of each licence follows once.

use crate::bundler::model::{Crate, Role};
use crate::files::{self, Inputs};
use crate::project::{Package, Source};
use crate::terminal::printable;
use std::path::{Path, PathBuf};

/// These ask for nothing, and their texts are long.
const DEDICATIONS: [&str; 2] = ["CC0-1.0", "Unlicense"];

/// The comment that ends a bundle of these crates.
pub fn notices<'a>(crates: impl Iterator<Item = &'a Crate>, inputs: &Inputs) -> String {
    let (mut credits, mut licences) = (String::new(), Vec::<(Vec<String>, String)>::new());
    for Crate { package, .. } in crates.filter(|krate| krate.role == Role::ThirdParty) {
        let read =
            |path: PathBuf| Some(String::from_utf8_lossy(&inputs.read(&path).ok()?).into_owned());
        let texts =
            |prefixes| Vec::from_iter(files_named(package, prefixes).into_iter().filter_map(read));
        let mut offered = texts(&["LICENSE", "LICENCE", "COPYING", "UNLICENSE"]);
        offered.extend(
            package.license_file.as_deref().and_then(|file| read(package.folder().join(file))),
        );
        let expression = package.license.as_deref().unwrap_or("the terms below, if it gives any");
        credits += &format!("\n{} {}, licensed under {expression}", package.name, package.version);

        let mut lines = Vec::new();
        for text in offered.iter().chain(&texts(&["COPYRIGHT"])) {
            lines.extend(
                text.lines().map(str::trim).filter(|line| is_copyright(line)).map(String::from),
            );
        }
        let authors = package.authors.join(", ");
        if lines.is_empty() && !authors.is_empty() {
            lines.push(format!("By {authors}"));
        }
        lines.extend(texts(&["NOTICE"]).iter().flat_map(|text| text.lines().map(String::from)));
        for (at, line) in lines.iter().enumerate() {
            if !lines[..at].contains(line) {
                credits += &format!("\n  {line}");
            }
        }
        for terms in binding(expression, &offered) {
            match licences.iter_mut().find(|(_, known)| wording(known) == wording(&terms)) {
                Some((names, _)) if names.last().is_some_and(|name| *name == package.name) => {}
                Some((names, _)) => names.push(package.name.clone()),
                None => licences.push((vec![package.name.clone()], terms)),
            }
        }
    }
    for (names, terms) in licences {
        credits += &format!("\n\nThe licence of {}:\n\n{terms}", names.join(", "));
    }
    let comment =
        |line: &str| format!("// {}", printable(&line.replace('\t', " "))).trim_end().to_string();
    credits
        .lines()
        .enumerate()
        .map(|(at, line)| if at == 0 { "\n".into() } else { comment(line) + "\n" })
        .collect()
}

/// The terms that must be given, without their copyright lines. Of a choice of
/// licences that is the shortest, leaving aside files that only point to others.
fn binding(expression: &str, offered: &[String]) -> Vec<String> {
    const SHORTEST_TERMS: usize = 500;
    let terms = offered.iter().map(|text| {
        let lines = Vec::from_iter(
            text.lines().map(str::trim_end).filter(|line| !is_copyright(line.trim())),
        );
        lines.join("\n").trim().replace("\n\n\n", "\n\n")
    });
    let is_choice =
        !expression.contains(" AND ") && (expression.contains(" OR ") || expression.contains('/'));
    if DEDICATIONS.contains(&expression) {
        Vec::new()
    } else if is_choice {
        Vec::from_iter(terms.min_by_key(|terms| (terms.len() < SHORTEST_TERMS, terms.len())))
    } else {
        terms.collect()
    }
}

/// Terms without their title and layout, to tell whether two are the same.
fn wording(terms: &str) -> String {
    const LONGEST_TITLE: usize = 40;
    let untitled = terms.split_once("\n\n").filter(|(title, _)| title.len() <= LONGEST_TITLE);
    let body = untitled.map_or(terms, |(_, body)| body);
    body.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `line` names a holder, and is neither a licence's prose nor its template.
fn is_copyright(line: &str) -> bool {
    let rest =
        ["Copyright", "COPYRIGHT (C)", "\u{a9}"].iter().find_map(|word| line.strip_prefix(word));
    rest.is_some_and(|rest| {
        !rest.starts_with('s')
            && !["yyyy", "<year>", "and Related"].iter().any(|word| rest.contains(word))
    })
}

/// The package's files whose names start with one of `prefixes`. A crate from
/// git may leave them at the root of its repository.
fn files_named(package: &Package, prefixes: &[&str]) -> Vec<PathBuf> {
    let find = |folder: &Path| {
        let is_wanted = |path: &PathBuf| {
            prefixes.iter().any(|prefix| files::name(path).to_uppercase().starts_with(prefix))
        };
        Vec::from_iter(files::list(folder).unwrap_or_default().into_iter().filter(is_wanted))
    };
    let own = find(package.folder());
    let is_from_git = package.source == Source::Git;
    let repository = package.folder().ancestors().find(|folder| folder.join(".git").exists());
    match repository {
        Some(root) if own.is_empty() && is_from_git => find(root),
        _ => own,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_of_licences_needs_only_the_shorter() {
        let [pointer, short, long] = [10, 600, 900].map(|len| "x".repeat(len));
        let offered = [pointer, format!("Copyright 2020 A\n\n{short}"), long];
        assert_eq!(binding("MIT OR Apache-2.0", &offered), [short]);
        assert_eq!(binding("(MIT OR Apache-2.0) AND Zlib", &offered).len(), 3);
        assert_eq!(wording("MIT License\n\nDo as\nyou like."), wording("Do as you like"));
    }
}
