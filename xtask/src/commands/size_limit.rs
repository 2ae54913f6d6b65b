//! The judge's limit on the size of a source file. A bundle over it is minified, and if that is
//! not enough, refused.

use crate::bundler::{Bundle, Options};
use crate::error::{Result, fail};
use crate::terminal;

/// Many judges take no more, so this goes for one whose limit we do not know.
const USUAL_LIMIT: usize = 64_000;

/// The options to bundle again with, if `bundle` is over the limit and can still be minified.
pub fn minified(bundle: &Bundle, options: &Options) -> Option<Options> {
    let limit = exceeded_limit(bundle, options).filter(|_| !options.minify)?;
    terminal::note(format_args!("{}, so the bundle is minified", excess(bundle, limit, options)));
    Some(Options { minify: true, ..options.clone() })
}

/// Refuses a minified `bundle` that is still over the limit.
pub fn check(bundle: &Bundle, options: &Options) -> Result<()> {
    match exceeded_limit(bundle, options) {
        Some(limit) if !options.no_check => fail(format_args!(
            "cannot bundle: even minified, {}\nthe largest crates are {}; do without one, or if the \
             judge takes more, set `source-limit-bytes`",
            excess(bundle, limit, options),
            bundle.largest_crates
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
        let cure = if options.minify { "" } else { "; try --minify" };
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
