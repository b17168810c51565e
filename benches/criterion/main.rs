//! Times the proxes, the median-of-means primitives and the solvers.
//!
//! `cargo bench -p momfit-benches --bench criterion -- [FILTER]`

mod passes;
mod primitives;
mod solvers;

use std::time::Duration;

use criterion::Criterion;
use momfit::{Penalty, Settings};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::Distribution;

fn main() {
    let criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .nresamples(5000);
    let mut criterion = criterion.configure_from_args();
    primitives::proxes(&mut criterion);
    primitives::medians(&mut criterion);
    solvers::solvers(criterion);
}

fn draw(law: impl Distribution<f64>, count: usize, seed: u64) -> Vec<f64> {
    law.sample_iter(ChaCha8Rng::seed_from_u64(seed)).take(count).collect()
}

/// A built-in norm on `p` coefficients, in groups or matrix columns of ten.
fn norm(penalty: Penalty, p: usize) -> Box<dyn momfit::Norm> {
    let groups = Some((0..p).map(|j| j / 10).collect());
    let settings = Settings { penalty, groups, shape: Some((10, p / 10)), ..Settings::default() };
    settings.build_norm(p).expect("p is a multiple of ten")
}
