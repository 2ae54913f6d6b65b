//! Makes a copy of a proc-macro crate whose macros log their work with `recorder.rs`.
//!
//! Each macro's function moves inside a new one of its name, which calls it and
//! records the result.

use super::wrapper::write_old;
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::print::{plain, print};
use crate::bundler::syntax::tree::{self, Node, Place, code};
use crate::error::{Context, Result};
use crate::files;
use std::path::{Path, PathBuf};

/// Copies the crate with this `root` file from its `package` folder, and returns the new root.
pub fn copy(crate_name: &str, root: &Path, package: &Path, to: &Path) -> Result<PathBuf> {
    let (root, package) =
        (root.canonicalize().context("no root")?, package.canonicalize().context("no package")?);
    let new_root = to.join(root.strip_prefix(&package).context("the root is outside its package")?);
    let mut originals = Vec::new();
    copy_folder(&package, to, &root, &mut originals)?;

    let text = files::read_text(&root)?;
    let mut file = tree::parse(text.trim_start_matches('\u{feff}'), Place::start_of(&root), 0)?;
    let macros = Vec::from_iter(
        items(&file.inner)
            .iter()
            .filter_map(|item| Some((item.range.clone(), wrapped(item, crate_name)?))),
    );
    for (range, nodes) in macros.into_iter().rev() {
        file.replace(range, nodes);
    }
    let mut text = print("", &file).text + include_str!("recorder.rs");
    // This tells cargo to build the copy again when an original changes.
    for path in originals {
        text += &format!("const _: &[u8] = include_bytes!({path:?});\n");
    }
    write_old(&new_root, text)?;
    Ok(new_root)
}

/// Copies the files at the top, such as a README that docs include, and the root's folder.
fn copy_folder(from: &Path, to: &Path, root: &Path, originals: &mut Vec<PathBuf>) -> Result<()> {
    for path in files::list(from)? {
        let copy = to.join(files::name(&path));
        let is_source =
            root.starts_with(&path) || root.parent().is_some_and(|folder| path.starts_with(folder));
        if path.is_file() {
            write_old(&copy, files::read(&path)?)?;
            originals.push(path);
        } else if is_source && path.is_dir() && files::name(&path) != "target" {
            copy_folder(&path, &copy, root, originals)?;
        }
    }
    Ok(())
}

/// The item with its recording, if it defines a macro.
fn wrapped(item: &Item, crate_name: &str) -> Option<Vec<Node>> {
    let function = &item.name_node()?.text;
    let (kind, names) = if let Some(derive) = item.attribute("proc_macro_derive") {
        // The derive's name, then its helper attributes.
        let mut words = Vec::new();
        derive.arguments().iter().for_each(|node| {
            node.visit(&mut |word| words.extend(word.name().filter(|&word| word != "attributes")))
        });
        ("derive", words.join(" "))
    } else if item.attribute("proc_macro_attribute").is_some() {
        ("attribute", item.name().into())
    } else {
        item.attribute("proc_macro").map(|_| ("function", item.name().into()))?
    };
    let stream = "::proc_macro::TokenStream";
    let (parameter, argument) = if kind == "attribute" {
        (format!("arguments: {stream},"), "arguments,")
    } else {
        Default::default()
    };
    let wrapper = format!(
        " pub fn {function}({parameter} input: {stream}) -> {stream} {{\n{}\n\
         crate::__recorder::record(\"{crate_name} {kind} {names}\", input.clone(), {function}({argument} input))\n}}",
        plain(item.rest)
    );
    let attributes = &item.nodes[..attributes::outer(item.nodes, 0).last()?.range.end];
    Some([attributes.to_vec(), code(&wrapper, &item.rest[0].place)].concat())
}
