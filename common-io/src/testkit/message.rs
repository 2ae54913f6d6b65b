//! What xtask and a running test kit say to each other: a line such as
//! `kit 5 12` with the length of each part, and then the parts.

use std::io::{self, BufRead, Read, Write};

const MAX_HEADER: u64 = 200;

pub fn send(parts: &[&[u8]], sink: &mut impl Write) -> io::Result<()> {
    let lengths: String = parts.iter().map(|part| format!(" {}", part.len())).collect();
    sink.write_all(&[format!("kit{lengths}\n").as_bytes(), &parts.concat()].concat())?;
    sink.flush()
}

/// `None` at the end of the stream, or if something else was printed to it.
pub fn receive(source: &mut impl BufRead) -> Option<Vec<Vec<u8>>> {
    let mut header = String::new();
    source.take(MAX_HEADER).read_line(&mut header).ok()?;
    let read_part = |length: &str| {
        let mut part = Vec::new();
        let length = length.parse().ok()?;
        (source.take(length).read_to_end(&mut part).ok()? as u64 == length).then_some(part)
    };
    header.strip_prefix("kit ")?.split_whitespace().map(read_part).collect()
}
