#[path = "../testkit/brute.rs"]
mod brute;
#[path = "../testkit/generate.rs"]
mod generate;

use common_io::testkit::{generate, run_on};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_brute_force(size in 1..=8usize, seed: u64) {
        for &(_, generator) in generate::GENERATORS {
            let input = generate(generator, size, seed);
            prop_assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{}", input);
        }
    }
}
