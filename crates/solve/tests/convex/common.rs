//! Data, losses and norms that the tests share.

use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Quantile, Squared, Target};
use momfit_norm::{Fused, Group, L1, L2, Norm, Nuclear, Slope, SparseGroup, TotalVariation};
use momfit_solve::faer::Mat;
use momfit_solve::faer::sparse::{SparseColMat, Triplet};
use momfit_solve::{Control, Problem, ProxNewton, Solution, Solver};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

pub fn losses() -> Vec<(&'static str, Box<dyn Loss>)> {
    vec![
        ("squared", Box::new(Squared)),
        ("huber", Box::new(Huber::new(0.8).unwrap())),
        ("absolute", Box::new(Absolute)),
        ("quantile", Box::new(Quantile::new(0.8).unwrap())),
        ("logistic", Box::new(Logistic)),
        ("hinge", Box::new(Hinge)),
    ]
}

/// Every norm on `p` coefficients, a multiple of 4.
pub fn norms(p: usize) -> Vec<(&'static str, Box<dyn Norm>)> {
    let groups = || Group::new(&(0..p).map(|j| j / 4).collect::<Vec<_>>());
    let some_free: Vec<f64> = (0..p).map(|j| j.min(2) as f64).collect();
    vec![
        ("l1", Box::new(L1::default())),
        ("weighted l1", Box::new(L1::weighted(some_free).unwrap())),
        ("slope", Box::new(Slope::new(p))),
        ("group", Box::new(groups())),
        ("sparse-group", Box::new(SparseGroup::new(groups(), 0.5).unwrap())),
        ("tv", Box::new(TotalVariation::anchored())),
        ("tv-free", Box::new(TotalVariation::free())),
        ("fused", Box::new(Fused::new(p, 0.5).unwrap())),
        ("l2", Box::new(L2)),
        ("nuclear", Box::new(Nuclear::new(4, p / 4))),
    ]
}

/// Correlated Gaussian columns, of which the first four carry the signal.
pub struct Data {
    pub x: Mat<f64>,
    pub y: Vec<f64>,
    pub labels: Vec<f64>,
}

impl Data {
    pub fn new(n: usize, p: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut x = Mat::<f64>::from_fn(n, p, |_, _| rng.sample(StandardNormal));
        for (j, i) in (1..p).flat_map(|j| (0..n).map(move |i| (j, i))) {
            x[(i, j)] += 0.5 * x[(i, j - 1)];
        }
        let signal = |i: usize| {
            [2.0, -1.0, 1.0, 1.0].iter().zip(0..p).map(|(t, j)| t * x[(i, j)]).sum::<f64>()
        };
        let y: Vec<f64> =
            (0..n).map(|i| signal(i) + 2.0 * rng.sample::<f64, _>(StandardNormal)).collect();
        Self { x, labels: y.iter().map(|y| y.signum()).collect(), y }
    }

    pub fn targets(&self, loss: &dyn Loss) -> &[f64] {
        if loss.target() == Target::Label { &self.labels } else { &self.y }
    }
}

pub fn compress(x: &Mat<f64>) -> SparseColMat<usize, f64> {
    let cells =
        (0..x.nrows()).flat_map(|i| (0..x.ncols()).map(move |j| Triplet::new(i, j, x[(i, j)])));
    SparseColMat::try_new_from_triplets(
        x.nrows(),
        x.ncols(),
        &cells.filter(|cell| cell.val != 0.0).collect::<Vec<_>>(),
    )
    .unwrap()
}

pub fn solve(problem: &Problem<'_>) -> Solution {
    ProxNewton.solve(problem, None, &Control::default()).unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, relative: f64, what: &str) {
    assert!(
        (found - expected).abs() <= relative * expected.abs(),
        "{what}: {found}, not {expected}"
    );
}
