//! The crate against sorting, worked examples and the laws of its estimators.

mod blocks;
mod quantile;
mod scale;

use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::Distribution;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

fn draw(law: impl Distribution<f64>, count: usize, seed: u64) -> Vec<f64> {
    law.sample_iter(ChaCha8Rng::seed_from_u64(seed)).take(count).collect()
}
