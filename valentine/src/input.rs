//! Turns the names into cages, under whichever reading the K values fit.

use crate::solve::Cage;
use common_io::{Output, Result, Scanner};

const MAX_PRISONERS: usize = 20_000;
const MAX_NAME_BYTES: usize = 64 << 10;
const TITLE: &[u8] = b"Princess";

pub fn read(input: &mut Scanner, output: &mut Output) -> Result<Vec<Cage>> {
    let (mut sizes, strict) = read_names(input)?;
    let cages = sizes.len();
    // Reading one K past the strict count shows whether that count is exact.
    let wanted = if strict.len() > cages { strict.len() + 1 } else { cages };
    let mut deadlines = Vec::with_capacity(wanted);
    while deadlines.len() < wanted {
        match input.int("a cage's K", ..) {
            Ok(deadline) => deadlines.push(deadline),
            Err(_) if deadlines.len() >= cages => break,
            Err(_) if deadlines.len() == strict.len() && input.end().is_ok() => break,
            Err(error) => return Err(error),
        }
    }

    if deadlines.len() != cages && deadlines.len() == strict.len() {
        output.warn("using the strict reading: Princess counts only inside a name");
        sizes = strict;
    } else if deadlines.len() > cages {
        output.warn(format_args!("ignored the K values after the first {cages}"));
    }
    let pairs = sizes.into_iter().zip(deadlines);
    Ok(pairs.map(|(size, deadline)| Cage { size, deadline }).collect())
}

/// The sizes of the cages under the usual reading and under the strict one.
fn read_names(input: &mut Scanner) -> Result<(Vec<u32>, Vec<u32>)> {
    let prisoners = input.int("the number of prisoners", 1..=MAX_PRISONERS)?;
    let count_line = input.line_number();
    let (mut usual, mut strict) = (Row::default(), Row::default());
    for prisoner in 0..prisoners {
        let name = input.line("a name", MAX_NAME_BYTES)?;
        let place = only_title(name);
        usual.push(place.is_some());
        strict.push(place.map_or(false, |at| at > 0 && at + TITLE.len() < name.len()));
        if prisoner == 0 && input.line_number() == count_line {
            return Err(input.error("expected only the number of prisoners, found more"));
        }
    }
    Ok((usual.cages, strict.cages))
}

/// Where in `name` the title stands, if it is exactly one of the words.
fn only_title(name: &[u8]) -> Option<usize> {
    let (mut at, mut place) = (0, None);
    for word in name.split(u8::is_ascii_whitespace) {
        if word == TITLE && place.replace(at).is_some() {
            return None;
        }
        at += word.len() + 1;
    }
    place
}

/// The row of prisoners so far, as the sizes of its runs of princesses.
#[derive(Default)]
struct Row {
    cages: Vec<u32>,
    last_was_princess: bool,
}

impl Row {
    fn push(&mut self, is_princess: bool) {
        match self.cages.last_mut() {
            Some(size) if is_princess && self.last_was_princess => *size += 1,
            _ if is_princess => self.cages.push(1),
            _ => {}
        }
        self.last_was_princess = is_princess;
    }
}
