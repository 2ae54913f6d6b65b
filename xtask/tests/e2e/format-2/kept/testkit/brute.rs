//! Adds up every run.

pub fn answer(input: &str) -> String {
    let numbers: Vec<i64> = input.split_whitespace().skip(1).map(|n| n.parse().unwrap()).collect();
    let runs = (1..=numbers.len()).flat_map(|len| numbers.windows(len));
    format!("{}\n", runs.map(|run| run.iter().sum::<i64>()).max().unwrap())
}
