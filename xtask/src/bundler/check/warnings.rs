//! What we cannot know about a bundle. All that we do know to be wrong is a `Refusal`.

use crate::bundler::syntax::tree::Place;
use crate::project::RustVersion;
use std::fmt::{self, Display};

/// Something that the check could not decide. The bundle is written all the same.
pub enum Warning {
    /// This rustc's IR has a form that we cannot read.
    UnreadableIr,
    /// The judge has this older Rust, and this machine has neither that nor clippy.
    UncheckedVersion(RustVersion),
    /// `type_name` or `Location::caller`, whose text may or may not reach the answer.
    Reflection { place: Place, function: String },
    /// A `cfg` that cargo's flags set here, and that the judge may or may not set.
    LocalCfg { place: Place, name: String },
    /// An `exit` that loses the answer if the judge, which we do not know, runs Windows.
    ExitOnUnknownSystem(Place),
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Warning::UnreadableIr => f.write_str(
                "the bundle was not compared with cargo's build: xtask cannot read the IR of this \
                 rustc",
            ),
            Warning::UncheckedVersion(version) => write!(
                f,
                "the judge's version of Rust was not checked; run `rustup toolchain install \
                 {version}` or `rustup component add clippy`"
            ),
            Warning::Reflection { place, function } => {
                write!(f, "{place}: `{function}` gives other text in a bundle")
            }
            Warning::LocalCfg { place, name } => write!(
                f,
                "{place}: cargo's rustflags set `--cfg {name}`, which a bundle cannot carry; if the \
                 judge sets it, list it in `cfg` under [package.metadata.judge]"
            ),
            Warning::ExitOnUnknownSystem(place) => write!(
                f,
                "{place}: on Windows, `exit` loses all that went to `output`; write `return Ok(())` \
                 instead"
            ),
        }
    }
}
