//! Makes problems from the messages of the Competitive Companion browser extension.
//! A message is whatever a web page held, so none of its text is taken as a path or as code.

use super::change::Change;
use super::listen::{Listener, Status};
use super::names;
use super::scaffold::{self, Heading};
use crate::error::{Result, fail};
use crate::files;
use crate::json::Json;
use crate::project::Package;
use crate::project::settings::NamedFiles;
use crate::terminal::{self, printable};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The ports that the extension posts to.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const MAX_TEXT: usize = 500;
const MAX_SAMPLES: usize = 1000;

struct Message {
    title: String,
    url: String,
    time_limit_ms: Option<u32>,
    memory_limit_mb: Option<u32>,
    is_interactive: bool,
    /// What it reads and writes in place of the standard streams.
    files: NamedFiles,
    /// Some file has no fixed name that is safe to use.
    has_odd_files: bool,
    /// Inputs, with their answers.
    samples: Vec<(String, String)>,
    batch: String,
    batch_size: usize,
}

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
        received.insert((message.title, message.url));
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

impl Message {
    fn parse(body: &[u8]) -> std::result::Result<Message, &'static str> {
        let json =
            str::from_utf8(body).ok().and_then(Json::parse).ok_or("the message is not JSON")?;
        let line = |text: &str| printable(&String::from_iter(text.trim().chars().take(MAX_TEXT)));
        let limit = |key| {
            json[key]
                .as_number()
                .filter(|it| (1.0..=u32::MAX.into()).contains(it))
                .map(|it| it as u32)
        };
        let sample =
            |test: &Json| Some((test["input"].as_str()?.into(), test["output"].as_str()?.into()));
        let samples = match &json["tests"] {
            Json::Array(tests) if tests.len() <= MAX_SAMPLES => tests.iter().map(sample).collect(),
            _ => None,
        };
        let file = |key: &str| {
            json[key]["fileName"]
                .string()
                .filter(|name| json[key]["type"].text() == "file" && files::is_plain_name(name))
        };
        let is_odd = |key: &str| {
            !["", "stdin", "stdout"].contains(&json[key]["type"].text()) && file(key).is_none()
        };
        Ok(Message {
            title: json["name"]
                .as_str()
                .map(line)
                .filter(|it| !it.is_empty())
                .ok_or("the message has no `name`")?,
            url: line(json["url"].text()),
            time_limit_ms: limit("timeLimit"),
            memory_limit_mb: limit("memoryLimit"),
            is_interactive: json["interactive"].is_true(),
            files: NamedFiles { input: file("input"), output: file("output") },
            has_odd_files: is_odd("input") || is_odd("output"),
            samples: samples
                .ok_or("expected `tests`: up to 1000, each with an `input` and an `output`")?,
            batch: json["batch"]["id"].text().into(),
            batch_size: json["batch"]["size"].as_count().unwrap_or(1),
        })
    }

    /// The problem's table for the manifest.
    fn settings(&self, name: &str) -> String {
        let url = self.url.replace('\\', "\\\\").replace('"', "\\\"");
        let limits =
            [("time-limit-ms", self.time_limit_ms), ("memory-limit-mb", self.memory_limit_mb)];
        let limits =
            limits.iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", (*value)?)));
        let files = [("input-file", &self.files.input), ("output-file", &self.files.output)];
        let files =
            files.iter().filter_map(|(key, name)| Some(format!("{key} = {:?}\n", name.as_ref()?)));
        format!(
            "\n[package.metadata.judge.{name}]\nurl = \"{url}\"\n{}",
            String::from_iter(limits.chain(files))
        )
    }
}

/// What the user has already stays as it is: the solution, the settings and every case.
fn add(change: &mut Change, contest: &str, message: &Message) -> Result<()> {
    let name = name_for(message, change.package(contest).as_ref());
    if !scaffold::has_problem(change, contest, &name) {
        let lines = [&message.title, &message.url]
            .into_iter()
            .filter(|it| !it.is_empty())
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
    let package = change
        .workspace
        .problem(Some(&format!("{contest}/{name}")), "one problem")?
        .package
        .clone();
    if package.metadata["judge"].get(&name).is_none() {
        change.edit(&package.manifest, |text| {
            format!("{}\n{}", text.trim_end(), message.settings(&name))
        })?;
    }

    let folder = package.folder().join("cases").join(&name);
    let old = files::list(&folder).unwrap_or_default();
    let old_inputs = old.iter().filter(|path| path.extension().is_some_and(|it| it == "in"));
    let mut inputs =
        HashSet::<Vec<u8>>::from_iter(old_inputs.filter_map(|path| files::read(path).ok()));
    let stems = (1..).map(|number| folder.join(format!("sample-{number}")));
    let free = stems.filter(|stem| !old.iter().any(|path| path.with_extension("") == *stem));
    let samples = Vec::from_iter(
        message.samples.iter().filter(|(input, _)| inputs.insert(input.clone().into())),
    );
    for ((input, answer), stem) in samples.iter().zip(free) {
        change.add_file(&stem.with_extension("ans"), answer)?;
        change.add_file(&stem.with_extension("in"), input)?;
    }

    let (count, kind) = (samples.len(), if message.is_interactive { ", interactive" } else { "" });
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

/// The problem that was made from this message before, or else a name that no other has.
fn name_for(message: &Message, contest: Option<&Package>) -> String {
    let wanted = names::from_title(&message.title);
    let Some(package) = contest else { return wanted };
    let binaries = Vec::from_iter(package.binaries().map(|it| &*it.name));
    let url_of = |name: &str| package.metadata["judge"][name]["url"].as_str();
    // Some contests have one address for all their problems, so the name counts too.
    let candidates =
        (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}-{number}") });
    let mut usable = candidates.filter_map(|name| {
        match binaries.iter().find(|it| names::are_alike(it, &name)) {
            Some(old) => url_of(old).is_none_or(|url| url == message.url).then(|| old.to_string()),
            None => Some(name),
        }
    });
    usable.next().unwrap_or(wanted)
}
