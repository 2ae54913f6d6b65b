//! What is said about a bundle that passes. A warning is for what we cannot know, and a note for
//! what is unwise, or may well be right. All that we know to be wrong is a `Refusal`.

use crate::bundler::syntax::place::Place;
use crate::project::RustVersion;
use std::fmt::{self, Display};

/// A warning or a note. The bundle is written all the same.
pub enum Remark {
    /// This rustc's IR has a form that we cannot read.
    UnreadableIr,
    /// The judge has this older Rust, and this machine has neither that nor clippy.
    UncheckedVersion(RustVersion),
    /// Something needs a later Rust than the one that the judge is known to have at least.
    MayBeTooNew { place: Place, cause: String },
    /// `type_name` or `Location::caller`, whose text may or may not reach the answer.
    Reflection { place: Place, function: String },
    /// A `cfg` that cargo's flags set here, and that the judge may or may not set.
    LocalCfg { place: Place, name: String },
    /// An `exit` that loses the answer if the judge, which we do not know, runs Windows.
    ExitOnUnknownSystem(Place),
    /// A `dbg!` that the judge's build runs.
    DebugPrint(Place),
}

impl Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_note = matches!(self, Remark::DebugPrint(_) | Remark::MayBeTooNew { .. });
        f.write_str(if is_note { "note: " } else { "warning: " })?;
        match self {
            Remark::DebugPrint(place) => write!(
                f,
                "{place}: the judge's build runs this `dbg!`, and in a loop that is slow enough for a \
                 TLE; remove it, or put it under `if cfg!(debug_assertions)`"
            ),
            Remark::UnreadableIr => f.write_str(
                "the bundle was not compared with cargo's build: xtask cannot read the IR of this \
                 rustc",
            ),
            Remark::UncheckedVersion(version) => write!(
                f,
                "the judge's version of Rust was not checked; run `rustup toolchain install \
                 {version}` or `rustup component add clippy`"
            ),
            Remark::MayBeTooNew { place, cause } => write!(f, "{place}: {cause} or later"),
            Remark::Reflection { place, function } => {
                write!(f, "{place}: `{function}` gives other text in a bundle")
            }
            Remark::LocalCfg { place, name } => write!(
                f,
                "{place}: cargo's rustflags set `--cfg {name}`, which a bundle cannot carry; if the \
                 judge sets it, list it in `cfg` under [package.metadata.judge]"
            ),
            Remark::ExitOnUnknownSystem(place) => write!(
                f,
                "{place}: on Windows, `exit` loses all that went to `output`; write `output.exit()` \
                 instead"
            ),
        }
    }
}
