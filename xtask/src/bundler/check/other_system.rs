//! Finds code that compiles here, and not on a judge with another operating system.
//!
//! We may have no compiler for that system. So ours checks a copy of the bundle in which our system
//! is hidden. On Linux, for a judge with Windows:
//!
//! ```text
//! #[cfg(unix)]            #[cfg(UNIX)]             is off, and we pass `--cfg windows`
//! target_os = "linux"     TARGET_OS = "linux"      is off, and we pass `TARGET_OS="windows"`
//! std::os::unix::io       std::os::UNIX::io        does not exist
//! ```
//!
//! Capitals keep the length, so an error in the copy has its place in the bundle.

use super::source::Source;
use crate::bundler::emit::Emitted;
use crate::bundler::model::Refusal;
use crate::bundler::rustc::{Compiler, Message};
use crate::bundler::syntax::shapes::{arguments_of, follows};
use crate::bundler::syntax::tree::Node;
use crate::error::{Error, Result};

/// An operating system, as Rust code tells it from others.
struct System {
    name: &'static str,
    /// Its `cfg`, which is also its module in `std::os`.
    family: &'static str,
    /// Its other modules there.
    modules: &'static [&'static str],
    /// Its value for each of the [`KEYS`].
    values: [&'static str; 3],
}

const KEYS: [&str; 3] = ["target_family", "target_os", "target_env"];

const WINDOWS: System = System {
    name: "Windows",
    family: "windows",
    modules: &[],
    values: ["windows", "windows", "msvc"],
};
const LINUX: System = System {
    name: "Linux",
    family: "unix",
    modules: &["fd", "linux", "macos"],
    values: ["unix", "linux", "gnu"],
};
const OURS: System = if cfg!(windows) { WINDOWS } else { LINUX };

/// The errors that the judge's system would give for `cut`, which compiles on ours.
pub fn errors(cut: &Emitted, source: &Source, compiler: &Compiler) -> Result<Vec<Message>> {
    let Some(judge) = compiler.job.options.settings.judge else { return Ok(Vec::new()) };
    let theirs = if judge.is_windows { WINDOWS } else { LINUX };
    let words = Words::in_program(&cut.program, &theirs);
    if theirs.name == OURS.name || words.is_empty() {
        return Ok(Vec::new());
    }

    let mut copy = cut.printed.text.clone();
    for word in &words.hidden {
        let Some(start) = cut.printed.offset_of(word.id) else { continue };
        copy[start..start + word.text.len()].make_ascii_uppercase();
    }
    let mut errors = compiler.errors_in_copy(&copy, &cut.printed, &theirs.cfgs())?;

    let is_at_hidden_word = |error: &Message| {
        let token = error.offset.and_then(|offset| cut.printed.id_at(offset));
        words.hidden.iter().any(|word| Some(word.id) == token)
    };
    // Our std lacks their module, and any other error may follow from that.
    if words.has_their_module {
        errors.retain(is_at_hidden_word);
    }
    for error in &mut errors {
        let mut cause = format!("{} runs {}, where ", judge.name, theirs.name);
        if is_at_hidden_word(error) {
            cause += "this part of std does not exist";
        } else {
            cause += "this does not compile: ";
            cause += error.headline();
        }
        let cure = format!(
            "use what every system has, such as `BufWriter::new(stdout().lock())` for fast output, \
             or give the code a twin under `#[cfg({})]`",
            theirs.family
        );
        let place = source.place_at(error.offset.unwrap_or_default());
        error.text = Error::from(Refusal::new(place, cause, cure)).to_string();
    }
    Ok(errors)
}

impl System {
    /// The `cfg`s that make the copy see this system.
    fn cfgs(&self) -> Vec<String> {
        let pairs = KEYS.iter().zip(self.values);
        let pairs = pairs.map(|(key, value)| format!("{}=\"{value}\"", key.to_uppercase()));
        pairs.chain([self.family.into()]).collect()
    }

    fn has_module(&self, word: &Node) -> bool {
        word.is(self.family) || word.is_any(self.modules)
    }
}

/// What a program says about operating systems.
#[derive(Default)]
struct Words<'a> {
    /// Those that would find our system.
    hidden: Vec<&'a Node>,
    has_their_cfg: bool,
    has_their_module: bool,
}

impl<'a> Words<'a> {
    fn in_program(program: &'a Node, theirs: &System) -> Self {
        let mut words = Words::default();
        program.scan(&mut |nodes, at| {
            let is_predicate = follows(nodes, at, &["cfg", "cfg_attr"])
                || matches!(arguments_of(nodes, at), Some("cfg" | "cfg_select"));
            if is_predicate {
                words.add_predicate(&nodes[at].inner, theirs);
            }
            if at > 0 && nodes[at - 1].is("::") && follows(nodes, at - 1, &["os"]) {
                words.add_modules(&nodes[at], theirs);
            }
        });
        words
    }

    fn add_predicate(&mut self, predicate: &'a [Node], theirs: &System) {
        for word in predicate {
            if word.is(OURS.family) || word.is_any(&KEYS) {
                self.hidden.push(word);
            }
            self.has_their_cfg |= word.is(theirs.family);
            if word.is("(") {
                self.add_predicate(&word.inner, theirs);
            }
        }
    }

    /// Adds what follows an `os::`, which is a module's name or a list of paths.
    fn add_modules(&mut self, next: &'a Node, theirs: &System) {
        for word in next.inner.iter().chain([next]) {
            if OURS.has_module(word) {
                self.hidden.push(word);
            }
            self.has_their_module |= theirs.has_module(word);
        }
    }

    fn is_empty(&self) -> bool {
        self.hidden.is_empty() && !self.has_their_cfg
    }
}
