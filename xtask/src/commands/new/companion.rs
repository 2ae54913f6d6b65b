//! Makes problems from the messages of the Competitive Companion browser extension.

use super::change::Change;
use super::listen::{Listener, Status};
use super::message::Message;
use super::scaffold::{self, Heading};
use super::{kit, names};
use crate::error::{Result, fail};
use crate::files::{self, saved, shown};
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
    Change::make(root, |change| scaffold::contest_package(change, contest).map(drop))?;
    let listener = Listener::bind(port.as_ref().map_or(&PORTS, std::slice::from_ref))?;
    terminal::say(format_args!(
        "listening on {}; click Competitive Companion's plus in the browser",
        listener.address
    ));
    let (mut batches, mut failures) = (HashMap::<String, HashSet<_>>::new(), 0);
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

/// What the user has already stays as it is: the solution, the settings and every case.
fn add(change: &mut Change, contest: &str, message: &Message) -> Result<()> {
    let is_new_contest = change.package(contest).is_none();
    let name = name_for(message, &change.workspace, change.package(contest).as_ref());
    if !scaffold::has_problem(change, contest, &name) {
        let lines = [&message.title, &message.url]
            .into_iter()
            .filter(|line| !line.is_empty())
            .cloned()
            .collect();
        scaffold::add_problem(
            change,
            contest,
            &name,
            &Heading {
                lines,
                is_interactive: message.is_interactive,
                files: message.files.clone(),
            },
        )?;
    }
    if is_new_contest && let Some(package) = change.package(contest) {
        adopt_judges_edition(change, &package, message)?;
    }

    let problem = change.workspace.problem(Some(&format!("{contest}/{name}")), "one problem")?;
    warn_of_other_limits(problem, message);
    let cases = cases_of(problem);
    let manifest = problem.package.manifest.clone();
    let mut missing = message.settings();
    missing.retain(|(key, _)| Table::judge(problem).own_value(key).is_none());
    let missing: Vec<String> =
        missing.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    if !missing.is_empty() {
        let table = ["package", "metadata", "judge", &name];
        change.edit(&manifest, |text| Document::parse(text).with_keys(&table, &missing))?;
    }

    let count = add_samples(change, &cases, message)?;
    let kind = if message.is_interactive { ", interactive" } else { "" };
    change.tell(format!(
        "{contest}/{name}: {} ({count} new sample{}{kind})",
        message.title,
        if count == 1 { "" } else { "s" }
    ));
    if message.has_odd_files {
        terminal::warn(format_args!(
            "{contest}/{name} uses a file with no plain, fixed name; set `input-file` or `output-file` yourself"
        ));
    }
    Ok(())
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

/// The input file in `folder` that holds `input`.
fn saved_input(folder: &Path, input: &str) -> Option<PathBuf> {
    let mut paths = files::list(folder).unwrap_or_default().into_iter();
    paths.find(|path| path.extension().is_some_and(|end| end == "in") && holds(path, input))
}

/// Whether the file holds `text`, however an editor has saved its blanks.
fn holds(path: &Path, text: &str) -> bool {
    saved::read_text(path).is_ok_and(|saved| saved.split_whitespace().eq(text.split_whitespace()))
}

/// Saves the new samples and returns their number. Warns of those that have changed.
fn add_samples(change: &mut Change, folder: &Path, message: &Message) -> Result<usize> {
    let old = files::list(folder).unwrap_or_default();
    let is_taken = |stem: &PathBuf| old.iter().any(|path| path.with_extension("") == *stem);
    let stem_of = |number: usize| folder.join(format!("sample-{number}"));
    let (mut seen, mut new) = (HashSet::new(), Vec::new());
    for (position, (input, answer)) in message.samples.iter().enumerate() {
        if !seen.insert(input) {
            continue;
        }
        match saved_input(folder, input).map(|path| path.with_extension("ans")) {
            Some(path) if path.exists() && !holds(&path, answer) => terminal::warn(format_args!(
                "the answer in {} differs from the page's; yours was kept. To take the page's, delete the case and send the problem again",
                shown(&path)
            )),
            Some(_) => {}
            None => {
                let earlier = stem_of(position + 1).with_extension("in");
                if earlier.exists()
                    && !message.samples.iter().any(|(input, _)| holds(&earlier, input))
                {
                    terminal::warn(format_args!(
                        "{} differs from the page's samples; delete it if the page has corrected it",
                        shown(&earlier)
                    ));
                }
                new.push((input, answer));
            }
        }
    }
    for ((input, answer), stem) in new.iter().zip((1..).map(stem_of).filter(|stem| !is_taken(stem)))
    {
        change.add_file(&stem.with_extension("ans"), answer)?;
        change.add_file(&stem.with_extension("in"), input)?;
        if message.is_interactive {
            kit::mark_as_transcript(change, &stem)?;
        }
    }
    Ok(new.len())
}

/// The problem that was made from this message before, or else a name that no other has.
fn name_for(message: &Message, workspace: &Workspace, contest: Option<&Package>) -> String {
    let wanted = names::from_title(&message.title);
    let Some(package) = contest else { return wanted };
    if let Some(known) =
        package.binaries().find(|binary| is_same(message, Problem::new(workspace, package, binary)))
    {
        return known.name.clone();
    }
    let is_free = |name: &String| !package.binaries().any(|old| names::are_alike(&old.name, name));
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    [wanted.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(wanted)
}

/// An address alone does not tell: one problem can have several, and a whole contest just one.
fn is_same(message: &Message, problem: Problem) -> bool {
    let own_text = |key| Table::judge(problem).own_value(key).and_then(Json::as_str);
    let has_name = names::are_alike(problem.name, &names::from_title(&message.title));
    // The user made it ahead of the contest, under the name that it would get.
    let Some(url) = own_text("url") else { return has_name };
    let folder = cases_of(problem);
    let shares_sample =
        message.samples.iter().any(|(input, _)| saved_input(&folder, input).is_some());
    // Without the key, the title is still in the comment that opens the file.
    let source = files::read_text(&problem.target.root).unwrap_or_default();
    let comment = source.lines().next().and_then(|line| line.strip_prefix("// "));
    let has_index = has_name && names::index_in(&message.title).is_some();
    match own_text("title") {
        Some(title) if title == message.title => url == message.url || shares_sample,
        Some(_) => url == message.url && has_index,
        None if comment == Some(&message.title) => url == message.url || shares_sample,
        None => url == message.url && has_name && (has_index || shares_sample),
    }
}
