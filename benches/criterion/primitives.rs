//! The operations on one vector, in elements a second.

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use momfit::Penalty;
use momfit::median::{Blocks, median, residual_scale};
use rand_distr::StandardNormal;

use crate::{draw, norm};

const LENGTHS: [usize; 2] = [1000, 1_000_000];

/// Inputs are taken in turn from this many entries, so that no branch predictor learns them.
const POOL: usize = 1_000_000;

pub fn proxes(criterion: &mut Criterion) {
    let pool = draw(StandardNormal, POOL, 0);
    let mut group = criterion.benchmark_group("prox");
    for length in LENGTHS {
        group.throughput(Throughput::Elements(length as u64));
        for &penalty in Penalty::ALL {
            let (norm, mut inputs) = (norm(penalty, length), pool.chunks(length).cycle());
            group.bench_function(BenchmarkId::new(penalty.name(), length), |bencher| {
                let input = || inputs.next().expect("a cycle has no end").to_vec();
                bencher.iter_batched_ref(input, |v| norm.prox(v, 0.5), BatchSize::PerIteration);
            });
        }
    }
}

pub fn medians(criterion: &mut Criterion) {
    let pool = draw(StandardNormal, POOL, 0);
    let mut group = criterion.benchmark_group("median");
    for length in LENGTHS {
        group.throughput(Throughput::Elements(length as u64));
        let mut blocks = Blocks::new(length, length / 4, 0).expect("there are enough rows");
        let mut inputs = pool.chunks(length).cycle();
        let mut time = |name, operation: fn(&mut Blocks, &[f64]) -> bool| {
            group.bench_function(BenchmarkId::new(name, length), |bencher| {
                bencher.iter(|| assert!(inputs.next().is_some_and(|v| operation(&mut blocks, v))));
            });
        };
        time("redraw", |blocks, _| {
            blocks.redraw();
            true
        });
        time("median of means", |blocks, v| blocks.median_of_means(v).is_ok());
        time("median block", |blocks, v| blocks.median_block(v).is_ok());
        time("depth", |blocks, v| blocks.depth(v, 0.35, 6).is_ok());
        time("median", |_, v| median(v, None).is_ok());
        time("residual scale", |_, v| residual_scale(v, None, 0).is_ok());
    }
}
