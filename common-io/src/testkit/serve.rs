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
use std::str::{from_utf8, FromStr};

/// A generator that writes more than this is taken to be endless.
const MAX_INPUT: usize = 64 << 20;

/// The parts of a message.
type Parts = Vec<Vec<u8>>;

/// Answers the requests on standard input, until that ends.
pub fn serve(
    generators: &[(&str, Generator)],
    brute: Option<fn(&str) -> String>,
) -> io::Result<()> {
    let mut requests = BufReader::new(io::stdin());
    while let Some(request) = message::receive(&mut requests) {
        let results = catch_unwind(|| match &request[..] {
            [task, input] if task == b"brute" => Some(vec![brute?(from_utf8(input).ok()?).into()]),
            [task, arguments @ ..] if task == b"generate" => generate(generators, arguments),
            _ => None,
        });
        let mut reply: Vec<&[u8]> = vec![b"failed"];
        if let Ok(Some(results)) = &results {
            reply = vec![b"ok"];
            reply.extend(results.iter().map(Vec::as_slice));
        }
        message::send(&reply, &mut io::stdout())?;
    }
    Ok(())
}

/// The input that the `arguments` of a request ask for, and its choices if they are wanted.
fn generate(generators: &[(&str, Generator)], arguments: &[Vec<u8>]) -> Option<Parts> {
    let name = arguments.first()?;
    let (_, generator) = generators.iter().find(|(own, _)| own.as_bytes() == &name[..])?;
    let size = parse(arguments.get(1)?)?;
    let seed = parse(arguments.get(2)?)?;
    let mut rng = match arguments.get(3) {
        None => Rng::new(seed),
        Some(script) => Rng::replaying(seed, read_choices(script)?),
    };

    let mut input = Bounded(Vec::new());
    generator(&mut rng, size, &mut input).ok()?;
    let mut results = vec![input.0];
    if let Some(choices) = rng.made {
        results.push(choices.iter().flat_map(|choice| choice.to_le_bytes()).collect());
    }
    Some(results)
}

fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    from_utf8(text).ok()?.parse().ok()
}

fn read_choices(script: &[u8]) -> Option<Vec<u128>> {
    script.chunks(16).map(|bytes| bytes.try_into().ok().map(u128::from_le_bytes)).collect()
}

/// A text that makes an endless generator panic.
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
