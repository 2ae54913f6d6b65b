//! The judge's limit on the size of a source file. In a bundle over it the libraries are minified,
//! and only if that is not enough the solution too: some judges forbid obfuscation.

use crate::bundler::{Bundle, Minify, Options};
use crate::error::{Result, fail};
use crate::terminal;

/// Many judges take no more, so this goes for one whose limit we do not know.
const USUAL_LIMIT: usize = 64_000;

/// The options to bundle again with, if `bundle` is over the limit and can still be minified.
pub fn minified(bundle: &Bundle, options: &Options) -> Option<Options> {
    let excess = excess(bundle, exceeded_limit(bundle, options)?, options);
    let has_libraries = bundle.largest_crates.len() > 1;
    let (minify, news) = match options.minify {
        Minify::Nothing if has_libraries => (Minify::Libraries, "its libraries are minified"),
        Minify::Nothing | Minify::Libraries => {
            (Minify::Everything, "the bundle is minified, your own code too")
        }
        Minify::Everything => return None,
    };
    terminal::note(format_args!("{excess}, so {news}"));
    Some(Options { minify, ..options.clone() })
}

/// Refuses a minified `bundle` that is still over the limit.
pub fn check(bundle: &Bundle, options: &Options) -> Result<()> {
    match exceeded_limit(bundle, options) {
        Some(limit) if !options.no_check => fail(format_args!(
            "cannot bundle: even minified, {}\nthe largest crates are {}; do without one, or if the \
             judge takes more, set `source-limit-bytes`",
            excess(bundle, limit, options),
            bundle.largest_crates.join(", ")
        )),
        _ => Ok(()),
    }
}

/// Says that a `bundle` which is not being submitted would need minifying.
pub fn note_if_exceeded(bundle: &Bundle, options: &Options) {
    if let Some(limit) = exceeded_limit(bundle, options) {
        let excess = excess(bundle, limit, options);
        terminal::note(format_args!("note: {excess}; `bundle` and `--submit` will minify it"));
    }
}

/// Warns of a large `bundle` for a judge whose limit we do not know.
pub fn warn_if_large(bundle: &Bundle, options: &Options) {
    if options.settings.source_limit_bytes.is_none() && bundle.text.len() > USUAL_LIMIT {
        let cure = if options.minify == Minify::Everything { "" } else { "; try --minify" };
        terminal::note(format_args!(
            "warning: many judges refuse more than {USUAL_LIMIT} bytes{cure}"
        ));
    }
}

fn exceeded_limit(bundle: &Bundle, options: &Options) -> Option<usize> {
    options.settings.source_limit_bytes.filter(|&limit| bundle.text.len() > limit)
}

fn excess(bundle: &Bundle, limit: usize, options: &Options) -> String {
    format!(
        "it has {} bytes, and {} takes {limit}",
        bundle.text.len(),
        options.settings.judge_name()
    )
}
