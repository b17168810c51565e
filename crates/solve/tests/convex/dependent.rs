//! Unpenalized columns that depend on each other, or on the intercept.

use momfit_loss::{Absolute, Huber, Loss, Squared};
use momfit_norm::L1;
use momfit_solve::faer::Mat;
use momfit_solve::{Dense, Design, Problem, Sparse};

use crate::common::{Data, assert_close, compress, solve};

#[test]
fn a_full_set_of_indicators_with_rare_ones_fits_the_mean_of_each() {
    let (n, p) = (25, 12);
    let wide = Huber::new(100.0).unwrap();
    for seed in 0..40 {
        let data = Data::new(n, 1, seed);
        let category = |i: usize| (data.x[(i, 0)].abs() * 4.0) as usize % p;
        let x = Mat::from_fn(n, p, |i, j| f64::from(category(i) == j));
        let mean = |i: usize| {
            let same = || (0..n).filter(|&k| category(k) == category(i));
            same().map(|k| data.y[k]).sum::<f64>() / same().count() as f64
        };
        let least: f64 = (0..n).map(|i| (data.y[i] - mean(i)).powi(2) / (2 * n) as f64).sum();
        let (sparse, norm) = (compress(&x), L1::default());
        let sparse = Sparse::from_columns(sparse.as_ref()).unwrap();
        for design in [&Dense::new(x.as_ref()) as &dyn Design, &sparse] {
            for loss in [&Squared as &dyn Loss, &wide] {
                let problem = Problem::new(design, &data.y, loss, &norm, 0.0);
                let (fit, what) = (solve(&problem), format!("seed {seed}"));
                assert!(fit.converged(), "{what}: {fit:?}");
                assert_close(problem.objective(&fit.coefficients), least, 1e-7, &what);
                assert!(fit.coefficients.slopes.iter().all(|t| t.abs() < 100.0), "{what}: {fit:?}");
            }
        }
    }
}

#[test]
fn more_offset_columns_than_rows_fit_exactly() {
    for seed in 0..40 {
        let data = Data::new(6, 15, seed);
        let x = Mat::from_fn(6, 15, |i, j| 2000.0 + (5.0 * data.x[(i, j)]).round());
        let (sparse, norm) = (compress(&x), L1::default());
        let sparse = Sparse::from_columns(sparse.as_ref()).unwrap();
        for design in [&Dense::new(x.as_ref()) as &dyn Design, &sparse] {
            for loss in [&Squared as &dyn Loss, &Absolute] {
                let problem = Problem::new(design, &data.y, loss, &norm, 0.0);
                let fit = solve(&problem);
                assert!(problem.objective(&fit.coefficients) < 1e-9, "seed {seed}: {fit:?}");
            }
        }
    }
}
