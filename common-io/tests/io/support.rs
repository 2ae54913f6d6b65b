//! Readers and settings that the tests share.

use common_io::{Result, Scanner};
use proptest::test_runner::{Config, RngSeed};
use std::fmt::Debug;
use std::io::{self, Read};

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Delivers `size` bytes a read, and is interrupted before each.
struct Trickle<'a> {
    rest: &'a [u8],
    size: usize,
    interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        if self.interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let size = self.size.min(buffer.len());
        self.rest.read(&mut buffer[..size])
    }
}

pub fn trickle(rest: &[u8], size: usize) -> Scanner<'_> {
    Scanner::new(Trickle { rest, size, interrupted: false })
}

/// `text` in each form that must read the same.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\u{a0}").into(),
        text.replace(' ', "\u{202f}").into(),
        text.replace(' ', "\x0c").into(),
        format!("{text}\x1a").into(),
        format!("{text}\x1a\r\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

pub fn message<T: Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}
