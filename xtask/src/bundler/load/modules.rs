//! Reads a crate's files into one tree: every `mod name;` gets its body, and
//! every `include!` its code.
//!
//! `mod a;` becomes `mod a { ... }`, with the text of `a.rs` or `a/mod.rs`.

use super::docs::{self, Docs};
use super::early_macros::expand_early_macros;
use crate::bundler::model::{Crate, Job, Minify, Refusals, Role};
use crate::bundler::model::{conditions, constants};
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, ItemKind, called_at, under_conditions};
use crate::bundler::syntax::lexer::{self, Kind};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{arguments_of, follows, precedes, rules_of};
use crate::bundler::syntax::tree::{self, MAX_DEPTH, Node, as_body, code};
use crate::error::Result;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A few files that each include the next twice would otherwise never finish.
const MAX_FILES: usize = 10_000;

/// Changes the text of a file, given its canonical path.
type Edit<'a> = &'a dyn Fn(&Path, String) -> String;

/// Reads the code of `krate`, with each file changed by `edit`, and notes those files in it.
pub fn read(job: &Job, krate: &mut Crate, edit: Edit, refusals: &mut Refusals) -> Result<Node> {
    let root = &job.problem.workspace.root;
    let path = krate.target.root.strip_prefix(root).unwrap_or(&krate.target.root).to_path_buf();
    let mut loader = Loader { root, krate, job, edit, refusals, open: Vec::new(), loaded: 0 };
    let mut tree = loader.file(&path, &Place::start_of(&path), &Within::file(&path, 0))?;
    if conditions::is_switched_off(&tree) {
        tree.inner.clear();
    }

    let needless = match krate.role {
        // The end of the bundle credits those.
        Role::ThirdParty => Docs::All,
        Role::Binary | Role::OwnLibrary if job.options.minify != Minify::Everything => {
            Docs::Included
        }
        Role::Binary | Role::OwnLibrary => Docs::AllButCredits,
        Role::Dependency => {
            docs::pin_opening_credits(&mut tree);
            Docs::AllButCredits
        }
    };
    docs::strip(&mut tree, needless);
    Ok(tree)
}

/// Reads the files of one crate.
struct Loader<'a> {
    /// The workspace's root, which paths are relative to.
    root: &'a Path,
    krate: &'a mut Crate,
    edit: Edit<'a>,
    job: &'a Job<'a>,
    refusals: &'a mut Refusals,
    /// The files being loaded, outermost first.
    open: Vec<PathBuf>,
    /// How many files have been loaded.
    loaded: usize,
}

/// What surrounds the code being loaded.
#[derive(Clone)]
struct Within {
    /// Where `mod name;` looks for its file.
    modules: PathBuf,
    /// What a `#[path]` is relative to.
    paths: PathBuf,
    /// How many brackets are around it.
    depth: usize,
    /// It is the body of a module, and not an expression or a block.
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

    /// What surrounds the code inside the brackets `nodes[at]`.
    fn brackets(&self, nodes: &[Node], at: usize) -> Within {
        Within {
            depth: self.depth + 1,
            holds_items: false,
            is_macro_rules: self.is_macro_rules || rules_of(nodes, at).is_some(),
            is_conditional: self.is_conditional || arguments_of(nodes, at).is_some(),
            ..self.clone()
        }
    }
}

/// What the head of a module says about where its code is.
struct Declaration {
    name: String,
    place: Place,
    /// The value of its `#[path]`, if it has one.
    path: Option<PathBuf>,
    /// It or something around it stands under a `cfg`.
    is_conditional: bool,
}

impl Loader<'_> {
    /// Loads the file at `path`, with all that it loads. Errors name the place that wants it.
    fn file(&mut self, path: &Path, wanted_at: &Place, within: &Within) -> Result<Node> {
        let error =
            |cause: &dyn Display| wanted_at.error(format_args!("{}: {cause}", path.display()));
        let canonical = self.root.join(path).canonicalize().map_err(|cause| error(&cause))?;
        self.loaded += 1;
        if self.open.contains(&canonical) {
            return Err(error(&"this file contains itself, in a cycle"));
        }
        if within.depth > MAX_DEPTH || self.loaded > MAX_FILES {
            return Err(error(&format!(
                "nested more than {MAX_DEPTH} deep, or over {MAX_FILES} files"
            )));
        }

        let bytes = self.job.inputs.read(&self.root.join(path)).map_err(|cause| error(&cause))?;
        let text = String::from_utf8(bytes).map_err(|cause| error(&cause))?;
        let text = (self.edit)(&canonical, lexer::normalise(&text));
        let mut file = tree::parse(&text, Place::start_of(path), within.depth)?;
        self.krate.files.insert(canonical.clone(), file.place.file.clone());

        expand_early_macros(&mut file);
        // We do not know the features of a proc macro's crate, so all its macros count.
        if !self.krate.target.is_proc_macro() {
            conditions::decide(&mut file, &self.krate.switches, self.refusals);
        }
        self.open.push(canonical);
        self.load_inside(&mut file, within)?;
        self.open.pop();
        Ok(file)
    }

    /// Loads every module and every `include!` in `group`, at any depth.
    fn load_inside(&mut self, group: &mut Node, within: &Within) -> Result<()> {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let is_include = matches!(constants::std_call(nodes, at), Some(("include", _)));
            if within.is_macro_rules && (is_include || declares_file(&nodes[at..])) {
                let cause = "a macro's rules load this file";
                self.refusals.add(&nodes[at].place, cause, "load it outside the macro");
                at += 1;
            } else if is_include {
                at = self.include(group, at, within)?;
            } else if starts_module(nodes, at) && !within.is_macro_rules {
                at = self.module(group, at, within)?;
            } else {
                if nodes[at].kind == Kind::Open {
                    let inside = within.brackets(nodes, at);
                    self.load_inside(&mut group.inner[at], &inside)?;
                }
                at += 1;
            }
        }
        Ok(())
    }

    /// Loads the module that starts at `at`, and returns where to go on.
    fn module(&mut self, group: &mut Node, at: usize, within: &Within) -> Result<usize> {
        let Some(item) = Item::at(&group.inner, at) else { return Ok(at + 1) };
        // With `#[cfg_attr(c, path = "..")]`, it becomes two modules, and each has its own file.
        if let Some(both) = item.split_on(|meta| meta[0].is("path")) {
            group.replace(item.range, both);
            return Ok(at);
        }

        let path_attribute = item.attribute("path");
        let path = path_attribute.as_ref().and_then(|path| literals::value(path.meta.last()?));
        let declaration = Declaration {
            name: item.name().into(),
            place: item.rest[0].place.clone(),
            path: path.map(|path| within.paths.join(path)),
            is_conditional: within.is_conditional || item.attribute("cfg").is_some(),
        };
        let path_attribute = path_attribute.map(|attribute| item.among_siblings(&attribute));
        let range = item.range;

        let body = &mut group.inner[range.end - 1];
        if body.is("{") {
            self.load_inline_module(body, declaration, within)?;
        } else {
            *body = self.body_from_file(declaration, within)?;
        }

        if conditions::is_switched_off(body) {
            group.remove(range);
            return Ok(at);
        }
        let Some(path_attribute) = path_attribute else { return Ok(range.end) };
        let end = range.end - path_attribute.len();
        group.replace(path_attribute, Vec::new());
        Ok(end)
    }

    /// Loads what `mod name { .. }` has inside. The files of that are in the folder `name`.
    fn load_inline_module(
        &mut self,
        body: &mut Node,
        declaration: Declaration,
        within: &Within,
    ) -> Result<()> {
        let Declaration { name, path, is_conditional, .. } = declaration;
        let folder = path.unwrap_or_else(|| within.modules.join(name));
        let inside = Within::file(&folder.join("mod.rs"), within.depth + 1);
        self.load_inside(body, &Within { is_conditional, ..inside })
    }

    /// The body that takes the place of the `;` in `mod name;`.
    fn body_from_file(&mut self, declaration: Declaration, within: &Within) -> Result<Node> {
        let Declaration { name, place, path, is_conditional } = declaration;
        let folder = within.modules.join(&name);
        let candidates = match &path {
            Some(path) => vec![path.clone()],
            None => vec![within.modules.join(format!("{name}.rs")), folder.join("mod.rs")],
        };
        let mut existing = Vec::new();
        for candidate in &candidates {
            self.job.inputs.note(&self.root.join(candidate));
            if self.root.join(candidate).is_file() {
                existing.push(candidate);
            }
        }

        let shown: Vec<String> = candidates.iter().map(|path| path.display().to_string()).collect();
        match existing[..] {
            [file] => {
                let mut inside = Within { is_conditional, ..Within::file(file, within.depth + 1) };
                if path.is_none() {
                    inside.modules = folder;
                }
                Ok(as_body(self.file(file, &place, &inside)?))
            }
            // As with cargo, a missing file matters only if the condition holds.
            [] if is_conditional => {
                let body = format!(" {{ compile_error!(\"module `{name}` has no file\"); }}");
                Ok(code(&body, &place).remove(0))
            }
            [] => {
                let expected = shown.join(" or ");
                Err(place.error(format_args!("module `{name}` has no file: expected {expected}")))
            }
            _ => {
                let both = shown.join(" and ");
                Err(place.error(format_args!("module `{name}` has two files: {both}")))
            }
        }
    }

    /// Expands the `include!` that starts at `at`, and returns where to go on.
    fn include(&mut self, group: &mut Node, at: usize, within: &Within) -> Result<usize> {
        let nodes = &group.inner;
        let arguments = called_at(nodes, at).unwrap_or(at) + 2;
        let place = nodes[at].place.clone();
        let path = constants::included_path(&nodes[arguments], &place, self.krate)?;

        let starts_item =
            at == 0 || follows(nodes, at, &[";", "{", "["]) || nodes[at - 1].kind == Kind::Doc;
        let holds_items = within.holds_items && starts_item;
        let inside = Within { holds_items, ..Within::file(&path, within.depth + 1) };
        let mut file = self.file(&path, &place, &inside)?;
        if !holds_items {
            // It is one expression, which parentheses keep together.
            file.text = "(".into();
            group.replace(at..arguments + 1, vec![file]);
            return Ok(at + 1);
        }

        let start = attributes::start_of_run(nodes, at);
        let end = arguments + 1 + usize::from(precedes(nodes, arguments, &[";"]));
        let items = under_conditions(&nodes[start..at], file.inner);
        let next = start + items.len();
        group.replace(start..end, items);
        Ok(next)
    }
}

/// Whether a module, or its first attribute, starts at `nodes[at]`.
fn starts_module(nodes: &[Node], at: usize) -> bool {
    let may_start_one = nodes[at].kind == Kind::Doc || nodes[at].is_any(&["#", "pub", "mod"]);
    may_start_one && Item::at(nodes, at).is_some_and(|item| item.kind == ItemKind::Module)
}

/// Whether `nodes` start with `mod name;` or `mod $name;`.
fn declares_file(nodes: &[Node]) -> bool {
    let mut words = nodes.iter().filter(|node| !node.is("$"));
    nodes[0].is("mod") && words.nth(2).is_some_and(|node| node.is(";"))
}
