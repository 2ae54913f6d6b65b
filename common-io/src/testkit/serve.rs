//! Keeps a kit running for `stress`, which would otherwise start it twice an input.
//!
//! | Request | Reply |
//! |---|---|
//! | `generate`, name, size, seed | `ok`, the input |
//! | The same, and choices | `ok`, the input, the choices that were made |
//! | `brute`, an input | `ok`, the answer |
//!
//! Choices are 16 bytes each, lowest first. After a failure the reply is `failed`.

use super::{message, Generator, Rng};
use std::convert::TryInto;
use std::io::{self, BufReader, Write};
use std::panic::catch_unwind;
use std::str::from_utf8;

/// A generator that writes more than this is taken to be endless.
const MAX_INPUT: usize = 64 << 20;

pub fn serve(
    generators: &[(&str, Generator)],
    brute: Option<fn(&str) -> String>,
) -> io::Result<()> {
    let mut requests = BufReader::new(io::stdin());
    while let Some(request) = message::receive(&mut requests) {
        let reply = catch_unwind(|| match &request[..] {
            [task, input] if task == b"brute" => Some(vec![brute?(from_utf8(input).ok()?).into()]),
            [task, name, size, seed, script @ ..] if task == b"generate" => {
                let (_, generator) =
                    generators.iter().find(|(own, _)| own.as_bytes() == &name[..])?;
                generate(
                    *generator,
                    from_utf8(size).ok()?.parse().ok()?,
                    from_utf8(seed).ok()?.parse().ok()?,
                    script.first(),
                )
            }
            _ => None,
        });
        let mut parts: Vec<&[u8]> = vec![b"failed"];
        if let Ok(Some(reply)) = &reply {
            parts = vec![b"ok"];
            parts.extend(reply.iter().map(Vec::as_slice));
        }
        message::send(&parts, &mut io::stdout())?;
    }
    Ok(())
}

fn generate(
    generator: Generator,
    size: usize,
    seed: u64,
    script: Option<&Vec<u8>>,
) -> Option<Vec<Vec<u8>>> {
    let mut rng = match script {
        None => Rng::new(seed),
        Some(script) => {
            let choices = script.chunks(16).map(|bytes| bytes.try_into().map(u128::from_le_bytes));
            Rng::replaying(seed, choices.collect::<Result<_, _>>().ok()?)
        }
    };
    let mut input = Bounded(Vec::new());
    generator(&mut rng, size, &mut input).ok()?;
    let mut reply = vec![input.0];
    reply
        .extend(rng.made.map(|made| made.iter().flat_map(|choice| choice.to_le_bytes()).collect()));
    Some(reply)
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        assert!(self.0.len() < MAX_INPUT);
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
