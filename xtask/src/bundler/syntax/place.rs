//! Where a token stood in the user's own files, so that messages can point there.

use crate::error::Error;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

/// A position in one of the user's files. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Relative to the workspace's root, if it is inside.
    pub file: Rc<Path>,
    pub line: usize,
    pub column: usize,
}

impl Place {
    /// The first character of `file`.
    pub fn start_of(file: &Path) -> Place {
        Place { file: file.into(), line: 1, column: 1 }
    }

    /// A place that stands for its whole line.
    pub fn whole_line(&self) -> Place {
        Place { column: 0, ..self.clone() }
    }

    /// Moves on to just after `text`, which starts here.
    pub(super) fn move_past(&mut self, text: &str) {
        for character in text.chars() {
            self.column += 1;
            if character == '\n' {
                self.line += 1;
                self.column = 1;
            }
        }
    }

    /// An error that starts with this place.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::Failed(format!("{self}: {cause}"))
    }
}

/// Hashing the path would take far longer, and would tell few more places apart.
impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.line << 16 | self.column).hash(state);
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
