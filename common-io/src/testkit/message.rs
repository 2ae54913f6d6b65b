//! What xtask and a running test kit say to each other: a line such as
//! `kit 5 12` with the length of each part, and then the parts.

use std::io::{self, BufRead, Read, Write};

/// A longer first line is no message's.
const MAX_HEADER: u64 = 200;

/// Sends one message that has these `parts`.
pub fn send(parts: &[&[u8]], sink: &mut impl Write) -> io::Result<()> {
    let lengths: String = parts.iter().map(|part| format!(" {}", part.len())).collect();
    let mut message = format!("kit{lengths}\n").into_bytes();
    message.extend(parts.concat());
    sink.write_all(&message)?;
    sink.flush()
}

/// The parts of the next message. `None` at the end of the stream, or if something else was
/// printed to it.
pub fn receive(source: &mut impl BufRead) -> Option<Vec<Vec<u8>>> {
    let mut header = String::new();
    source.take(MAX_HEADER).read_line(&mut header).ok()?;
    let mut parts = Vec::new();
    for length in header.strip_prefix("kit ")?.split_whitespace() {
        let length = length.parse().ok()?;
        let mut part = Vec::new();
        source.take(length).read_to_end(&mut part).ok()?;
        if part.len() as u64 != length {
            return None;
        }
        parts.push(part);
    }
    Some(parts)
}
