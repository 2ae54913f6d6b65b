//! Credits the crates of a bundle, as their licences ask.
//!
//! Each gets a line such as `// kit 1.2.0, licensed under MIT` and its copyright
//! notices. The text of each licence follows once.

use crate::bundler::model::{Crate, Role};
use crate::files::{self, Inputs};
use crate::project::{Package, Source};
use crate::terminal::printable;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// These ask for nothing, and their texts are long.
const DEDICATIONS: [&str; 2] = ["CC0-1.0", "Unlicense"];

/// A file with fewer bytes than this only points to the real terms.
const SHORTEST_TERMS: usize = 500;

/// The terms of one licence, and the packages that have them.
struct Licence {
    packages: Vec<String>,
    terms: String,
}

/// The comment that ends a bundle of these `crates`. One of the user's own gets just its first line,
/// and that only if it names a licence.
pub fn notices(crates: &[&Crate], inputs: &Inputs) -> String {
    let mut lines = Vec::new();
    for Crate { package, .. } in crates.iter().filter(|krate| krate.role == Role::Dependency) {
        lines.extend(package.license.as_deref().map(|expression| title(package, expression)));
    }

    let mut licences = Vec::new();
    for Crate { package, .. } in crates.iter().filter(|krate| krate.role == Role::ThirdParty) {
        let expression = package.license.as_deref().unwrap_or("the terms below, if it gives any");
        let offered = licence_texts(package, inputs);
        lines.push(title(package, expression));
        lines.extend(credits(package, &offered, inputs).iter().map(|line| format!("  {line}")));
        for terms in required_terms(expression, &offered) {
            add_licence(&mut licences, &package.name, terms);
        }
    }
    for Licence { packages, terms } in licences {
        lines.push(format!("\nThe licence of {}:\n\n{terms}", packages.join(", ")));
    }

    if lines.is_empty() {
        return String::new();
    }
    let comment: String = lines.join("\n").lines().map(comment_line).collect();
    format!("\n{comment}")
}

fn title(package: &Package, expression: &str) -> String {
    format!("{} {}, licensed under {expression}", package.name, package.version)
}

fn comment_line(text: &str) -> String {
    let line = format!("// {}", printable(&text.replace('\t', " ")));
    format!("{}\n", line.trim_end())
}

/// The texts of the licences that `package` offers.
fn licence_texts(package: &Package, inputs: &Inputs) -> Vec<String> {
    let mut paths = files_named(package, &["LICENSE", "LICENCE", "COPYING", "UNLICENSE"]);
    paths.extend(package.license_file.iter().map(|file| package.folder().join(file)));
    read_all(&paths, inputs)
}

/// The lines that credit the makers of `package`, each once: the copyright lines of the `offered`
/// licences, or else its authors, and then its notices.
fn credits(package: &Package, offered: &[String], inputs: &Inputs) -> Vec<String> {
    let copyrights = read_all(&files_named(package, &["COPYRIGHT"]), inputs);
    let all = offered.iter().chain(&copyrights).flat_map(|text| text.lines()).map(str::trim);
    let mut lines: Vec<String> = all.filter(|line| is_copyright(line)).map(String::from).collect();
    if lines.is_empty() && !package.authors.is_empty() {
        lines.push(format!("By {}", package.authors.join(", ")));
    }
    for notice in read_all(&files_named(package, &["NOTICE"]), inputs) {
        lines.extend(notice.lines().map(String::from));
    }

    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    lines
}

/// Adds `package` to the licence that has these `terms`, which may be a new one.
fn add_licence(licences: &mut Vec<Licence>, package: &str, terms: String) {
    let package = package.to_string();
    match licences.iter_mut().find(|known| wording(&known.terms) == wording(&terms)) {
        Some(known) if known.packages.contains(&package) => {}
        Some(known) => known.packages.push(package),
        None => licences.push(Licence { packages: vec![package], terms }),
    }
}

/// The `offered` texts that a bundle must give, without their copyright lines. If the `expression`
/// is a choice, as in `MIT OR Apache-2.0`, that is the shortest which does not just point to
/// others.
fn required_terms(expression: &str, offered: &[String]) -> Vec<String> {
    if DEDICATIONS.contains(&expression) {
        return Vec::new();
    }
    let all = offered.iter().map(|text| without_copyright(text));
    let is_choice =
        !expression.contains(" AND ") && (expression.contains(" OR ") || expression.contains('/'));
    if !is_choice {
        return all.collect();
    }
    let shortest = all.min_by_key(|terms| (terms.len() < SHORTEST_TERMS, terms.len()));
    shortest.into_iter().collect()
}

fn without_copyright(text: &str) -> String {
    let lines: Vec<&str> =
        text.lines().map(str::trim_end).filter(|line| !is_copyright(line.trim())).collect();
    lines.join("\n").trim().replace("\n\n\n", "\n\n")
}

/// The texts of those files that can be read.
fn read_all(paths: &[PathBuf], inputs: &Inputs) -> Vec<String> {
    let contents = paths.iter().filter_map(|path| inputs.read(path).ok());
    contents.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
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
    let Some(rest) = rest else { return false };
    // As in "Copyrights in this project" and "Copyright and Related Rights".
    let is_prose = rest.starts_with('s') || rest.contains("and Related");
    let is_template = rest.contains("yyyy") || rest.contains("<year>");
    !is_prose && !is_template
}

/// The package's files whose names start with one of `prefixes`. A crate from
/// git may leave them at the root of its repository.
fn files_named(package: &Package, prefixes: &[&str]) -> Vec<PathBuf> {
    let own = files_in(package.folder(), prefixes);
    if own.is_empty()
        && package.source == Source::Git
        && let Some(root) = package.folder().ancestors().find(|folder| folder.join(".git").exists())
    {
        return files_in(root, prefixes);
    }
    own
}

fn files_in(folder: &Path, prefixes: &[&str]) -> Vec<PathBuf> {
    let mut paths = files::list(folder).unwrap_or_default();
    paths.retain(|path| {
        let name = files::name(path).to_uppercase();
        prefixes.iter().any(|prefix| name.starts_with(prefix))
    });
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_of_licences_needs_only_the_shorter() {
        let [pointer, short, long] = [10, 600, 900].map(|len| "x".repeat(len));
        let offered = [pointer, format!("Copyright 2020 A\n\n{short}"), long];
        assert_eq!(required_terms("MIT OR Apache-2.0", &offered), [short]);
        assert_eq!(required_terms("(MIT OR Apache-2.0) AND Zlib", &offered).len(), 3);
        assert_eq!(wording("MIT License\n\nDo as\nyou like."), wording("Do as you like"));
    }
}
