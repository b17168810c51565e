//! Unpenalized columns that depend on each other, or on the intercept.

use momfit_loss::{Absolute, Huber, Logistic, Loss, Squared};
use momfit_norm::L1;
use momfit_solve::faer::Mat;
use momfit_solve::{Control, Dense, Design, Problem, ProxNewton, Solver, Sparse, Status};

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

#[test]
fn a_category_of_one_class_is_separated_also_from_a_start_far_out() {
    let (data, norm) = (Data::new(60, 2, 3), L1::weighted(vec![1.0, 0.0, 0.0, 0.0]).unwrap());
    let positive = data.labels.iter().position(|&y| y > 0.0).unwrap();
    let negative = data.labels.iter().position(|&y| y < 0.0).unwrap();
    for (rows, status) in
        [([positive, positive], Status::Separated), ([positive, negative], Status::Converged)]
    {
        let mut x = Mat::from_fn(60, 4, |i, j| match j {
            0 | 1 => data.x[(i, j)],
            _ => f64::from(rows.contains(&i) == (j == 2)),
        });
        // A wide margin alone is no separation.
        x[(59, 1)] = -1e3 * data.labels[59];
        let design = Dense::new(x.as_ref());
        let problem = Problem::new(&design, &data.labels, &Logistic, &norm, 0.03);
        let mut fit = solve(&problem);
        assert_eq!(fit.status, status, "{fit:?}");
        fit.coefficients.slopes[2] += 100.0;
        let again =
            ProxNewton.solve(&problem, Some(&fit.coefficients), &Control::default()).unwrap();
        assert_eq!(again.status, status, "{again:?}");
    }
}
