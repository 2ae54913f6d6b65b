//! A change to the workspace that happens whole or not at all, and never beside another.

use super::members;
use crate::error::{Result, fail};
use crate::files::{self, Scratch, interrupts};
use crate::project::{Package, Workspace};
use crate::terminal;
use std::fs;
use std::path::{Path, PathBuf};

/// A change that is under way. Each step is made at once, and is undone if a later one fails.
pub struct Change {
    /// As cargo saw it at the last [`Change::reload`].
    pub workspace: Workspace,
    undo: Vec<Undo>,
    /// The lines to print at the end.
    news: Vec<String>,
}

/// How to take one step back.
enum Undo {
    Remove(PathBuf),
    Restore(PathBuf, String),
}

impl Change {
    /// Lets `edit` change the workspace at `root`. If it fails, all that it has done is undone.
    pub fn make(root: &Path, edit: impl FnOnce(&mut Change) -> Result<()>) -> Result<()> {
        let _only_us = files::lock(root)?;
        let workspace = Workspace::of_manifest(&root.join("Cargo.toml"))?;
        let mut change = Change { workspace, undo: Vec::new(), news: Vec::new() };
        interrupts::finishing(|| {
            if let Err(error) = edit(&mut change) {
                change.roll_back()?;
                return Err(error);
            }
            for line in change.news {
                terminal::say(line);
            }
            Ok(())
        })
    }

    fn roll_back(self) -> Result<()> {
        for step in self.undo.into_iter().rev() {
            match step {
                Undo::Remove(path) => {
                    let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
                }
                Undo::Restore(path, text) => files::write(&path, text)?,
            }
        }
        Ok(())
    }

    /// Says `line` once the whole change has succeeded.
    pub fn tell(&mut self, line: String) {
        self.news.push(line);
    }

    /// Reads the workspace again, which also shows that cargo accepts what has been done so far.
    pub fn reload(&mut self) -> Result<()> {
        self.workspace = Workspace::of_manifest(&self.workspace.manifest())?;
        Ok(())
    }

    /// The member that goes by `name`.
    pub fn package(&self, name: &str) -> Option<Package> {
        self.workspace.packages.iter().find(|package| package.is_called(name)).cloned()
    }

    /// Adds a member in the folder `name`. The `contents` are the path and the text of each file.
    pub fn add_package(&mut self, name: &str, contents: &[(String, String)]) -> Result<()> {
        // It is put together where no glob among the members reaches, so that cargo never meets
        // half of it.
        let scratch = Scratch::new(&self.workspace.target_dir)?;
        let draft = scratch.file("draft");
        for (path, text) in contents {
            files::write(&draft.join(path), text)?;
        }

        let folder = self.workspace.root.join(name);
        self.undo.push(Undo::Remove(folder.clone()));
        // The target folder may be on another disk.
        if fs::rename(&draft, &folder).is_err() {
            files::mirror(&draft, &folder, &files::link_or_copy)?;
        }
        self.reload()?;

        // A glob among the members may cover it already.
        let manifest = self.workspace.manifest();
        if self.package(name).is_none() {
            self.edit(&manifest, |text| members::add(text, name).unwrap_or(text.into()))?;
        }
        if self.package(name).is_none() {
            let cause = format!("cannot add `{name}` to the `members` of [workspace]");
            return files::fail_at(&manifest, cause);
        }
        Ok(())
    }

    /// Adds a folder and those above it, unless they exist.
    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        let outermost_new =
            path.ancestors().take_while(|step| step.symlink_metadata().is_err()).last();
        self.undo.extend(outermost_new.map(|step| Undo::Remove(step.into())));
        files::create_folder(path)
    }

    /// Adds a file. It is an error if that exists.
    pub fn add_file(&mut self, path: &Path, text: &str) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            return fail(format_args!("{} already exists", files::shown(path)));
        }
        self.add_folder(path.parent().unwrap_or(path))?;
        self.undo.push(Undo::Remove(path.into()));
        files::write(path, text)
    }

    /// Replaces the text of a `manifest` by what `edit` makes of it.
    pub fn edit(&mut self, manifest: &Path, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let before = files::read_text(manifest)?;
        files::write(manifest, edit(&before))?;
        self.undo.push(Undo::Restore(manifest.into(), before));
        self.reload()
    }
}
