//! Makes problems from the messages of the Competitive Companion browser extension.

use super::change::Change;
use super::listen::{Listener, Status};
use super::message::Message;
use super::scaffold::{self, Heading};
use super::{dependencies, names, samples};
use crate::error::{Result, fail};
use crate::files::{self, shown};
use crate::json::Json;
use crate::project::settings::Table;
use crate::project::{CaseFolder, CaseSource, Judge, Package, Problem, Workspace};
use crate::terminal;
use crate::toml::Document;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The ports that the extension posts to.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];

/// Adds problems to `contest` until a batch is complete.
pub fn receive(root: &Path, contest: &str, port: Option<u16>) -> Result<()> {
    // If the contest can be neither made nor extended, say so before the user clicks.
    Change::make(root, |change| scaffold::contest_package(change, contest).map(drop))?;
    let listener = Listener::bind(port.as_ref().map_or(&PORTS, std::slice::from_ref))?;
    terminal::say(format_args!(
        "listening on {}; click Competitive Companion's plus in the browser",
        listener.address
    ));

    // The problems of each batch so far. A problem that is sent twice counts once.
    let mut batches: HashMap<String, HashSet<_>> = HashMap::new();
    let mut failures = 0;
    for request in listener.requests() {
        let message = match Message::parse(&request.body) {
            Ok(message) => message,
            Err(cause) => {
                request.refuse(Status::BadRequest, cause);
                continue;
            }
        };
        match Change::make(root, |change| add(change, contest, &message)) {
            Ok(()) => request.accept(),
            Err(cause) => {
                failures += 1;
                request.refuse(
                    Status::ServerError,
                    &format!("cannot add \"{}\": {cause}", message.title),
                );
            }
        }
        let received = batches.entry(message.batch).or_default();
        received.insert((message.title, message.url, message.samples));
        if received.len() >= message.batch_size {
            break;
        }
    }
    if failures > 0 {
        fail(format_args!("{failures} of the problems could not be added"))
    } else {
        Ok(())
    }
}

/// Adds the problem of `message` to `contest`. What the user has already stays as it is: the
/// solution, the settings and every case.
fn add(change: &mut Change, contest: &str, message: &Message) -> Result<()> {
    let is_new_contest = change.package(contest).is_none();
    let name = name_for(message, &change.workspace, change.package(contest).as_ref());
    if !scaffold::has_problem(change, contest, &name) {
        scaffold::add_problem(change, contest, &name, &heading_of(message))?;
    }
    if is_new_contest && let Some(package) = change.package(contest) {
        adopt_judges_edition(change, &package, message)?;
    }

    let problem = change.workspace.problem(Some(&format!("{contest}/{name}")), "one problem")?;
    warn_of_other_limits(problem, message);
    let cases = cases_of(problem);
    let manifest = problem.package.manifest.clone();
    let missing = missing_settings(problem, message);
    let is_first_address = !has_any_address(problem.workspace, problem.package);
    if !missing.is_empty() {
        let table = ["package", "metadata", "judge", &name];
        change.edit(&manifest, |text| Document::parse(text).with_keys(&table, &missing))?;
    }

    let count = samples::add(change, &cases, message)?;
    let plural = if count == 1 { "" } else { "s" };
    let kind = if message.is_interactive { ", interactive" } else { "" };
    change.tell(format!("{contest}/{name}: {} ({count} new sample{plural}{kind})", message.title));
    if is_first_address {
        dependencies::mention_provided(change, &format!("{contest}/{name}"))?;
    }
    if message.has_odd_files {
        terminal::warn(format_args!(
            "{contest}/{name} uses a file with no plain, fixed name; set `input-file` or \
             `output-file` yourself"
        ));
    }
    Ok(())
}

/// Whether some problem of the `contest` has a `url` of its own.
fn has_any_address(workspace: &Workspace, contest: &Package) -> bool {
    let mut problems = contest.binaries().map(|binary| Problem::new(workspace, contest, binary));
    problems.any(|problem| Table::judge(problem).own_value("url").is_some())
}

/// What the problem's source file is to start with.
fn heading_of(message: &Message) -> Heading {
    let mut lines = vec![message.title.clone(), message.url.clone()];
    lines.retain(|line| !line.is_empty());
    Heading { lines, is_interactive: message.is_interactive, files: message.files.clone() }
}

/// The keys of `message` that `problem` does not have yet, each as `key = value`.
fn missing_settings(problem: Problem, message: &Message) -> Vec<String> {
    let mut settings = message.settings();
    settings.retain(|(key, _)| Table::judge(problem).own_value(key).is_none());
    settings.iter().map(|(key, value)| format!("{key} = {value}")).collect()
}

/// Gives a new contest its judge's edition, if the judge does not offer the workspace's. Cargo's
/// build is then the judge's build.
fn adopt_judges_edition(change: &mut Change, package: &Package, message: &Message) -> Result<()> {
    let Some(judge) = Judge::at(&message.url) else { return Ok(()) };
    let Some(own) = package.binaries().next().map(|binary| binary.edition) else { return Ok(()) };
    let edition = own.nearest_of(judge.editions);
    if edition == own {
        return Ok(());
    }
    let line = format!("edition = \"{edition}\"");
    change.edit(&package.manifest, |text| text.replace("edition.workspace = true", &line))?;
    change.tell(format!(
        "{} has edition {edition}, which {} compiles",
        package.title(),
        judge.name
    ));
    Ok(())
}

/// Warns where the page's limits differ from those that the user has.
fn warn_of_other_limits(problem: Problem, message: &Message) {
    for (key, limit) in message.limits() {
        let saved = Table::judge(problem).own_value(key).and_then(Json::as_number);
        if let Some(saved) = saved.filter(|&saved| saved != f64::from(limit)) {
            terminal::warn(format_args!(
                "{}: {key} is now {limit}, which differs from the {saved} in {}; yours was kept",
                problem.full_name(),
                shown(&problem.package.manifest)
            ));
        }
    }
}

fn cases_of(problem: Problem) -> PathBuf {
    CaseFolder::of(problem, CaseSource::Usual).path
}

/// The name for the problem of `message`. That is the one it got when it was sent before, or else
/// one that no other problem has.
fn name_for(message: &Message, workspace: &Workspace, contest: Option<&Package>) -> String {
    let wanted = names::from_title(&message.title);
    let Some(package) = contest else { return wanted };
    if let Some(known) =
        package.binaries().find(|binary| is_same(message, Problem::new(workspace, package, binary)))
    {
        return known.name.clone();
    }
    let is_free = |name: &String| !package.binaries().any(|old| names::are_alike(&old.name, name));
    let mut name = wanted.clone();
    let mut number = 1;
    while !is_free(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

/// Whether `message` is about a `problem` that the contest has. An address alone does not tell:
/// one problem can have several, and a whole contest just one.
fn is_same(message: &Message, problem: Problem) -> bool {
    let own_text = |key| Table::judge(problem).own_value(key).and_then(Json::as_str);
    let has_name = names::are_alike(problem.name, &names::from_title(&message.title));
    // Without an address, the user has made it ahead of the contest, under the name that it would
    // get.
    let Some(url) = own_text("url") else { return has_name };

    let has_url = url == message.url;
    let folder = cases_of(problem);
    let shares_sample =
        message.samples.iter().any(|sample| samples::saved_input(&folder, &sample.input).is_some());
    let has_title = match own_text("title") {
        Some(title) => title == message.title,
        None => opening_comment(problem).as_ref() == Some(&message.title),
    };
    if has_title {
        return has_url || shares_sample;
    }

    // The title may have been corrected or translated. Then the index, such as "B", must do.
    let has_index = names::index_in(&message.title).is_some();
    let may_go_by_sample = own_text("title").is_none();
    has_url && has_name && (has_index || may_go_by_sample && shares_sample)
}

/// The comment that opens the file of `problem`. It has the title, even where no key does.
fn opening_comment(problem: Problem) -> Option<String> {
    let source = files::read_text(&problem.target.root).ok()?;
    source.lines().next()?.strip_prefix("// ").map(String::from)
}
