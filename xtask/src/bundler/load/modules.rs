//! Reads a crate's files into one tree: every `mod name;` gets its body, and
//! every `include!` its code.
//!
//! `mod a;` becomes `mod a { ... }`, with the text of `a.rs` or `a/mod.rs`.

use super::docs;
use super::telling::expand_telling_macros;
use crate::bundler::model::{Crate, Job, Refusals, Role};
use crate::bundler::model::{conditions, constants};
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, ItemKind, called_at, under_conditions};
use crate::bundler::syntax::lexer::{self, Kind};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::tree::{
    self, MAX_DEPTH, Node, Place, arguments_of, as_body, code, follows, rules_of,
};
use crate::error::Result;
use std::path::{Path, PathBuf};

/// A few files that each include the next twice would otherwise never finish.
const MAX_FILES: usize = 10_000;

/// Changes the text of a file, given its canonical path.
type Edit<'a> = &'a dyn Fn(&Path, String) -> String;

/// Also notes the crate's files in it.
pub fn read(job: &Job, krate: &mut Crate, edit: Edit, refusals: &mut Refusals) -> Result<Node> {
    let (root, path) = (&job.problem.workspace.root, krate.target.root.clone());
    let path = path.strip_prefix(root).unwrap_or(&path);
    let mut loader = Loader { root, krate, job, edit, refusals, open: Vec::new(), loaded: 0 };
    let mut tree = loader.file(path, &Place::start_of(path), Within::file(path, 0))?;
    if conditions::is_switched_off(&tree) {
        tree.inner.clear();
    }
    let is_solution = matches!(krate.role, Role::Binary | Role::OwnLibrary);
    docs::strip(&mut tree, job.options.minify || !is_solution);
    Ok(tree)
}

struct Loader<'a> {
    root: &'a Path,
    krate: &'a mut Crate,
    edit: Edit<'a>,
    job: &'a Job<'a>,
    refusals: &'a mut Refusals,
    /// The files being loaded, outermost first.
    open: Vec<PathBuf>,
    loaded: usize,
}

/// What surrounds the code being loaded.
#[derive(Clone)]
struct Within {
    /// Where `mod name;` looks for its file.
    modules: PathBuf,
    /// What a `#[path]` is relative to.
    paths: PathBuf,
    depth: usize,
    holds_items: bool,
    is_macro_rules: bool,
    /// Some condition that the judge decides may switch it off.
    is_conditional: bool,
}

impl Within {
    /// A file that owns its folder, as `mod.rs` does.
    fn file(path: &Path, depth: usize) -> Within {
        let folder = path.parent().unwrap_or(path).to_path_buf();
        Within {
            modules: folder.clone(),
            paths: folder,
            depth,
            holds_items: true,
            is_macro_rules: false,
            is_conditional: false,
        }
    }
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, wanted_at: &Place, within: Within) -> Result<Node> {
        let refuse = |cause: String| wanted_at.error(format_args!("{}: {cause}", path.display()));
        let identity = self.root.join(path).canonicalize().map_err(|e| refuse(e.to_string()))?;
        self.loaded += 1;
        if self.open.contains(&identity) {
            return Err(refuse("this file contains itself, in a cycle".into()));
        } else if within.depth > MAX_DEPTH || self.loaded > MAX_FILES {
            return Err(refuse(format!(
                "nested more than {MAX_DEPTH} deep, or over {MAX_FILES} files"
            )));
        }
        let bytes =
            self.job.inputs.read(&self.root.join(path)).map_err(|e| refuse(e.to_string()))?;
        let text = String::from_utf8(bytes).map_err(|e| refuse(e.to_string()))?;
        let text = (self.edit)(&identity, lexer::normalise(&text));
        let mut file = tree::parse(&text, Place::start_of(path), within.depth)?;
        self.krate.files.insert(identity.clone(), file.place.file.clone());
        expand_telling_macros(&mut file);
        // We do not know the features of a proc macro's crate, so all its macros count.
        if !self.krate.target.is_proc_macro() {
            conditions::decide(&mut file, &self.krate.switches, self.refusals);
        }
        self.open.push(identity);
        self.expand(&mut file, &within)?;
        self.open.pop();
        Ok(file)
    }

    fn expand(&mut self, group: &mut Node, within: &Within) -> Result<()> {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let is_include =
                constants::std_call(nodes, at).is_some_and(|(name, _)| name == "include");
            let may_start_module =
                nodes[at].kind == Kind::Doc || nodes[at].is_any(&["#", "pub", "mod"]);
            let is_module = may_start_module
                && Item::at(nodes, at).is_some_and(|item| item.kind == ItemKind::Module);
            if within.is_macro_rules && (is_include || declares_file(&nodes[at..])) {
                self.refusals.add(&nodes[at].place, "a macro's rules load this file");
                at += 1;
            } else if is_include {
                at = self.include(group, at, within)?;
            } else if is_module && !within.is_macro_rules {
                at = self.module(group, at, within)?;
            } else {
                if nodes[at].kind == Kind::Open {
                    let is_macro_rules = within.is_macro_rules || rules_of(nodes, at).is_some();
                    let is_conditional = within.is_conditional || arguments_of(nodes, at).is_some();
                    let inside = Within {
                        depth: within.depth + 1,
                        holds_items: false,
                        is_macro_rules,
                        is_conditional,
                        ..within.clone()
                    };
                    self.expand(&mut group.inner[at], &inside)?;
                }
                at += 1;
            }
        }
        Ok(())
    }

    /// Loads the module that starts at `at`, and returns where to go on.
    fn module(&mut self, group: &mut Node, at: usize, within: &Within) -> Result<usize> {
        let Some(item) = Item::at(&group.inner, at) else { return Ok(at + 1) };
        if let Some(both) = item.split_on(|meta| meta[0].is("path")) {
            group.replace(item.range, both);
            return Ok(at);
        }
        let (name, range, place) =
            (item.name().to_string(), item.range.clone(), item.rest[0].place.clone());
        let attribute = item.attribute("path");
        let chosen = attribute
            .as_ref()
            .and_then(|a| literals::value(a.meta.last()?))
            .map(|p| within.paths.join(p));
        let attribute = attribute.map(|attribute| item.among_siblings(&attribute));
        let is_conditional = within.is_conditional || item.attribute("cfg").is_some();
        let (depth, folder) = (within.depth + 1, within.modules.join(&name));

        let body = &mut group.inner[range.end - 1];
        if body.is("{") {
            let folder = chosen.unwrap_or(folder);
            let inside = Within { is_conditional, ..Within::file(&folder.join("mod.rs"), depth) };
            self.expand(body, &inside)?;
        } else {
            let flat = within.modules.join(format!("{name}.rs"));
            let candidates =
                chosen.clone().map_or(vec![flat, folder.join("mod.rs")], |path| vec![path]);
            candidates.iter().for_each(|path| self.job.inputs.note(&self.root.join(path)));
            let shown = |word| {
                Vec::from_iter(candidates.iter().map(|p| p.display().to_string())).join(word)
            };
            *body = match &Vec::from_iter(candidates.iter().filter(|p| self.root.join(p).is_file()))
                [..]
            {
                [path] => {
                    let mut inside = Within { is_conditional, ..Within::file(path, depth) };
                    if chosen.is_none() {
                        inside.modules = folder;
                    }
                    as_body(self.file(path, &place, inside)?)
                }
                // As with cargo, that matters only if the condition holds.
                [] if is_conditional => code(
                    &format!(" {{ compile_error!(\"module `{name}` has no file\"); }}"),
                    &place,
                )
                .remove(0),
                [] => {
                    return Err(place.error(format_args!(
                        "module `{name}` has no file: expected {}",
                        shown(" or ")
                    )));
                }
                _ => {
                    return Err(place
                        .error(format_args!("module `{name}` has two files: {}", shown(" and "))));
                }
            };
        }
        if conditions::is_switched_off(body) {
            group.remove(range);
            return Ok(at);
        }
        let removed = attribute.as_ref().map_or(0, |range| range.len());
        if let Some(range) = attribute {
            group.replace(range, Vec::new());
        }
        Ok(range.end - removed)
    }

    /// Expands the `include!` that starts at `at`, and returns where to go on.
    fn include(&mut self, group: &mut Node, at: usize, within: &Within) -> Result<usize> {
        let nodes = &group.inner;
        let (args, place) = (called_at(nodes, at).unwrap_or(at) + 2, nodes[at].place.clone());
        let path = constants::included_path(&nodes[args], &place, self.krate)?;
        let holds_items = within.holds_items
            && (at == 0 || follows(nodes, at, &[";", "{", "["]) || nodes[at - 1].kind == Kind::Doc);
        let mut file = self.file(
            &path,
            &place,
            Within { holds_items, ..Within::file(&path, within.depth + 1) },
        )?;
        if !holds_items {
            file.text = "(".into();
            group.replace(at..args + 1, vec![file]);
            return Ok(at + 1);
        }

        let start = attributes::start_of_run(nodes, at);
        file.inner = under_conditions(&nodes[start..at], file.inner);
        let end = args + 1 + usize::from(tree::precedes(nodes, args, &[";"]));
        let next = start + file.inner.len();
        group.replace(start..end, file.inner);
        Ok(next)
    }
}

/// Whether `nodes` start with `mod name;` or `mod $name;`.
fn declares_file(nodes: &[Node]) -> bool {
    let mut words = nodes.iter().filter(|node| !node.is("$"));
    nodes[0].is("mod") && words.nth(2).is_some_and(|node| node.is(";"))
}
