//! A change to the workspace that happens whole or not at all, and never beside another.

use super::members;
use crate::error::{Result, fail};
use crate::files::{self, Scratch, interrupts};
use crate::project::{Package, Workspace};
use crate::terminal;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Change {
    /// As cargo saw it at the last [`Change::reload`].
    pub workspace: Workspace,
    undo: Vec<Undo>,
    news: Vec<String>,
}

enum Undo {
    Remove(PathBuf),
    Restore(PathBuf, String),
}

impl Change {
    pub fn make(root: &Path, edit: impl FnOnce(&mut Change) -> Result<()>) -> Result<()> {
        let _only_us = files::lock(root)?;
        let workspace = Workspace::of_manifest(&root.join("Cargo.toml"))?;
        let mut change = Change { workspace, undo: Vec::new(), news: Vec::new() };
        interrupts::finishing(|| {
            let result = edit(&mut change);
            if result.is_ok() {
                change.news.iter().for_each(terminal::say);
                return result;
            }
            for step in change.undo.into_iter().rev() {
                match step {
                    Undo::Remove(path) => {
                        drop(fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)))
                    }
                    Undo::Restore(path, text) => files::write(&path, text)?,
                }
            }
            result
        })
    }

    /// Says `line` once the whole change has succeeded.
    pub fn tell(&mut self, line: String) {
        self.news.push(line);
    }

    /// Also shows that cargo accepts what has been done so far.
    pub fn reload(&mut self) -> Result<()> {
        self.workspace = Workspace::of_manifest(&self.workspace.manifest())?;
        Ok(())
    }

    pub fn package(&self, name: &str) -> Option<Package> {
        self.workspace.packages.iter().find(|package| package.is_called(name)).cloned()
    }

    pub fn add_package(&mut self, name: &str, contents: &[(String, String)]) -> Result<()> {
        // It is put together where no glob among the members reaches, so that cargo never meets half of it.
        let scratch = Scratch::new(&self.workspace.target_dir)?;
        let (folder, draft) = (self.workspace.root.join(name), scratch.file("draft"));
        for (path, text) in contents {
            files::write(&draft.join(path), text)?;
        }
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

    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        let outermost_new =
            path.ancestors().take_while(|step| step.symlink_metadata().is_err()).last();
        self.undo.extend(outermost_new.map(|step| Undo::Remove(step.into())));
        files::create_folder(path)
    }

    pub fn add_file(&mut self, path: &Path, text: &str) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            return fail(format_args!("{} already exists", files::shown(path)));
        }
        self.add_folder(path.parent().unwrap_or(path))?;
        self.undo.push(Undo::Remove(path.into()));
        files::write(path, text)
    }

    pub fn edit(&mut self, manifest: &Path, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let before = files::read_text(manifest)?;
        files::write(manifest, edit(&before))?;
        self.undo.push(Undo::Restore(manifest.into(), before));
        self.reload()
    }
}
