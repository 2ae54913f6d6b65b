//! Does each job with common-io and with the usual `read_to_string`, `parse` and
//! `BufWriter`, in alternation. The input is a file, and the output stays in memory.

use common_io::testkit::Rng;
use common_io::{Fixed, Output, Readable, Result, Scanner};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::str::{FromStr, SplitAsciiWhitespace as Tokens};
use std::time::Instant;

const COUNT: usize = 2_000_000;
const GRID_SIDE: usize = 4000;
const ROUNDS: usize = 11;

/// The same work done both ways. Each returns a sum of what it read or wrote.
struct Job {
    usual: fn(&mut Tokens, &mut BufWriter<Vec<u8>>) -> u64,
    ours: fn(&mut Scanner, &mut Output) -> Result<u64>,
}

fn main() {
    println!("{:<28}{:>12}{:>12}{:>10}", "job", "usual", "common-io", "speed-up");
    let bits = |rng: &mut Rng| rng.range(0..=u32::MAX as usize) as u64;
    let wide = |rng: &mut Rng| bits(rng) << 32 | bits(rng);
    let mixed = |rng: &mut Rng, most| wide(rng) % 10u64.pow(rng.range(1..=most) as u32);
    let signed = |rng: &mut Rng| mixed(rng, 9) as i64 * [1, -1][rng.range(0..=1)];
    let word = |rng: &mut Rng| &"abcdefghijklmnopqrst"[..rng.range(1..=20)];

    race("single digits", lines(|rng| bits(rng) % 10), sum::<u32>());
    race("32-bit, of mixed lengths", lines(|rng| bits(rng) >> rng.range(0..=31)), sum::<u32>());
    race("32-bit, uniform", lines(bits), sum::<u32>());
    race("signed 64-bit", lines(|rng| wide(rng) as i64), sum::<i64>());
    race("signed, of mixed lengths", lines(signed), sum::<i64>());
    race("the same with CRLF", lines(signed).replace('\n', "\r\n"), sum::<i64>());
    race("floats", lines(|rng| mixed(rng, 12) as f64 / 1e6), FLOATS);
    race("words", lines(word), words::<COUNT>());
    race("grid", ("#.".repeat(GRID_SIDE / 2) + "\n").repeat(GRID_SIDE), words::<GRID_SIDE>());
    race("A+B, 18 digits", lines(|rng| wide(rng) % 10u64.pow(18)), ADD);
    race("A+B, of mixed lengths", lines(|rng| mixed(rng, 18)), ADD);
    race("print integers", String::new(), PRINT);
    race("print floats", String::new(), PRINT_FLOATS);
}

fn lines<T: ToString>(value: impl Fn(&mut Rng) -> T) -> String {
    let mut rng = Rng::new(1);
    (0..COUNT).map(|_| value(&mut rng).to_string() + "\n").collect()
}

fn race(name: &str, text: String, job: Job) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("job.txt");
    fs::write(&path, text).unwrap();
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let text = fs::read_to_string(&path).unwrap();
        let expected = (job.usual)(&mut text.split_ascii_whitespace(), &mut BufWriter::new(vec![]));
        let usual = start.elapsed().as_secs_f64() * 1e3;

        let start = Instant::now();
        let total =
            (job.ours)(&mut Scanner::new(File::open(&path).unwrap()), &mut Output::default());
        let ours = start.elapsed().as_secs_f64() * 1e3;
        assert_eq!(total, Ok(expected));
        rounds.push([usual, ours, usual / ours]);
    }
    let [usual, ours, ratio] = [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("{name:<28}{usual:>9.1} ms{ours:>9.1} ms{ratio:>10.2}");
    fs::remove_file(path).unwrap();
}

fn next<T: FromStr>(tokens: &mut Tokens) -> T {
    tokens.next().and_then(|token| token.parse().ok()).unwrap()
}

/// The wrapping sum of `count` terms.
fn total(count: usize, mut term: impl FnMut(usize) -> Result<u64>) -> Result<u64> {
    (0..count).try_fold(0u64, |sum, at| Ok(sum.wrapping_add(term(at)?)))
}

fn sum<T: Readable + FromStr + Into<i64>>() -> Job {
    Job {
        usual: |tokens, _| total(COUNT, |_| Ok(next::<T>(tokens).into() as u64)).unwrap(),
        ours: |input, _| total(COUNT, |_| Ok(input.read::<T>()?.into() as u64)),
    }
}

fn words<const WORDS: usize>() -> Job {
    fn digest(word: &[u8]) -> u64 {
        word.len() as u64 + word[word.len() - 1] as u64
    }
    Job {
        usual: |tokens, _| tokens.map(|word| digest(word.as_bytes())).sum(),
        ours: |input, _| total(WORDS, |_| input.word("a word", GRID_SIDE).map(digest)),
    }
}

const FLOATS: Job = Job {
    usual: |tokens, _| total(COUNT, |_| Ok(next::<f64>(tokens).to_bits())).unwrap(),
    ours: |input, _| total(COUNT, |_| input.read().map(f64::to_bits)),
};

/// A job that writes each of `$count` values on a line of its own.
macro_rules! writing {
    ($count:expr, $format:literal, $wrap:expr, |$at:pat_param, $next:pat_param| $value:expr) => {
        Job {
            usual: |tokens, out| {
                let sum = total($count, |$at| {
                    let $next = &mut || Result::<_>::Ok(next::<u64>(tokens));
                    let value = $value;
                    writeln!(out, $format, value).unwrap();
                    Ok(value as u64)
                });
                sum.unwrap()
            },
            ours: |input, output| {
                total($count, |$at| {
                    let $next = &mut || input.read::<u64>();
                    let value = $value;
                    output.println($wrap(value));
                    Ok(value as u64)
                })
            },
        }
    };
}

const ADD: Job = writing!(COUNT / 2, "{}", u64::from, |_, next| next()? + next()?);
const PRINT: Job = writing!(COUNT, "{}", u32::from, |at, _| scrambled(at));
const PRINT_FLOATS: Job =
    writing!(COUNT / 10, "{:.9}", |value| Fixed(value, 9), |at, _| scrambled(at) as f64 / 7.0);

/// A number of unpredictable length.
fn scrambled(at: usize) -> u32 {
    let bits = (at as u32).wrapping_mul(0x9e37_79b9);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b);
    bits >> (bits >> 8 & 31)
}
