//! Reads ten million integers from a file with the scanner and with the usual
//! `read_to_string`, `split_ascii_whitespace` and `parse`, in alternation.

use common_io::testkit::Rng;
use common_io::{Integer, Scanner};
use std::fmt::{Debug, Display};
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;
use std::time::Instant;

const COUNT: usize = 10_000_000;
const ROUNDS: usize = 11;

fn main() {
    println!("{:<28}{:>12}{:>12}{:>10}", "values", "parse", "scanner", "speed-up");
    let bits = |rng: &mut Rng| rng.range(0..=u32::MAX as usize) as u32;
    compare("single digits", |rng| bits(rng) % 10);
    compare("32-bit, of mixed lengths", |rng| bits(rng) >> rng.range(0..=31));
    compare("32-bit, uniform", bits);
    compare("signed 64-bit", |rng| (bits(rng) as i64) << 32 | bits(rng) as i64);
}

fn compare<T>(name: &str, value: impl Fn(&mut Rng) -> T)
where
    T: Integer + Display + Into<i64>,
    <T as FromStr>::Err: Debug,
{
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("integers.txt");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    let mut rng = Rng::new(1);
    for written in 1..=COUNT {
        let separator = if written % 1000 == 0 { '\n' } else { ' ' };
        write!(file, "{}{separator}", value(&mut rng)).unwrap();
    }
    file.into_inner().unwrap().sync_all().unwrap();

    let timed = |sum: fn(File) -> i64| {
        let start = Instant::now();
        let total = sum(File::open(&path).unwrap());
        (start.elapsed().as_secs_f64() * 1e3, total)
    };
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (usual, expected) = timed(sum_with_parse::<T>);
        let (ours, total) = timed(sum_with_scanner::<T>);
        assert_eq!(total, expected);
        rounds.push([usual, ours, usual / ours]);
    }
    let [usual, ours, ratio] = [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("{name:<28}{usual:>9.1} ms{ours:>9.1} ms{ratio:>10.2}");
    fs::remove_file(path).unwrap();
}

#[inline(never)]
fn sum_with_parse<T: FromStr + Into<i64>>(mut file: File) -> i64
where
    T::Err: Debug,
{
    let mut text = String::new();
    file.read_to_string(&mut text).unwrap();
    let values = text.split_ascii_whitespace().map(|word| word.parse::<T>().unwrap());
    values.fold(0, |sum, value| sum.wrapping_add(value.into()))
}

#[inline(never)]
fn sum_with_scanner<T: Integer + Into<i64>>(file: File) -> i64 {
    let mut input = Scanner::new(file);
    let values = (0..COUNT).map(|_| input.int::<T>("a value", ..).unwrap());
    values.fold(0, |sum, value| sum.wrapping_add(value.into()))
}
