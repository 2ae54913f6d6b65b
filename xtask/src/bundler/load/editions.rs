//! A bundle has one edition, the newest among its crates.

use crate::bundler::model::Crate;
use crate::bundler::syntax::tree::{Node, Place};
use crate::error::Result;
use std::path::Path;

pub fn newest(crates: &[Crate]) -> Result<&str> {
    if let Some(old) = crates.iter().find(|krate| krate.edition() == "2015") {
        let cause = format!(
            "cannot bundle: `{}` is in edition 2015; set a later `edition`",
            old.package.name()
        );
        return Err(
            Place::start_of(Path::new(&crate::files::shown(old.package.manifest()))).error(cause)
        );
    }
    Ok(crates.iter().map(Crate::edition).max().unwrap_or_default())
}

/// Edition 2024 reserves `gen`.
pub fn escape_keywords(tree: &mut Node, krate: &Crate, edition: &str) {
    if krate.edition() < "2024" && edition >= "2024" {
        tree.visit_mut(&mut |node| match &*node.text {
            "gen" => node.text = "r#gen".into(),
            "'gen" => node.text = "'r#gen".into(),
            _ => {}
        });
    }
}
