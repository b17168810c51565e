//! Targets that are constant, exact or mostly zeros, and fits known in closed form.

use momfit::LossKind::{Absolute, Huber, Logistic, Quantile, Squared};
use momfit::faer::Mat;
use momfit::{Method, Penalty, Settings};

use super::{ROBUST, counting};
use crate::support::*;

#[test]
fn a_constant_target_gives_the_intercept_alone() {
    for level in [0.0, 4.0] {
        let table = Table::new(Table::gaussian(20, 4, 0).x, [level; 20]);
        for &method in Method::ALL {
            for loss in [Huber, Squared, Absolute, Quantile] {
                let fit = table.fit(&by(method, loss));
                assert_eq!(
                    (fit.predictor.intercept, &fit.predictor.coefficients[..]),
                    (level, &[0.0; 4][..])
                );
                assert!(fit.converged() && fit.outlier_rows().is_empty());
            }
        }
    }
}

#[test]
fn a_constant_target_with_slips_gives_the_constant() {
    let mut table = Table::new(Table::gaussian(40, 3, 0).x, [4.0; 40]);
    (table.y[3], table.y[17]) = (500.0, -1e300);
    let fit = table.fit(&auto());
    assert_eq!((fit.predictor.intercept, fit.outlier_rows()), (4.0, vec![3, 17]));
}

#[test]
fn plain_fits_have_their_closed_forms() {
    let line = Table::of_columns(&[&[-1.0, 0.0, 1.0]], &[-2.0, 0.0, 2.0]);
    assert_near(&line.fit(&plain(Squared, 0.5)).predictor.coefficients, &[1.25], 1e-9, "lasso");

    let identity = Table::new(Mat::identity(4, 4), [9.0, 7.0, 4.0, 1.0]);
    let penalty_weights = Some(vec![3.0, 2.0, 1.0, 0.5]);
    let slope = Settings {
        penalty: Penalty::Slope,
        penalty_weights,
        intercept: false,
        ..plain(Squared, 0.25)
    };
    assert_near(&identity.fit(&slope).predictor.coefficients, &[6.0, 5.0, 3.0, 0.5], 1e-9, "slope");

    let labels =
        Table::new(Table::gaussian(12, 2, 0).x, (0..12).map(|i| if i < 9 { 1.0 } else { -1.0 }));
    let null = labels.fit(&plain(Logistic, 10.0)).predictor;
    assert_eq!(null.coefficients, [0.0, 0.0]);
    assert_near(&[null.intercept], &[3f64.ln()], 1e-5, "log odds");
}

#[test]
fn an_exact_line_survives_one_slip() {
    let x = counting(12);
    let mut y: Vec<f64> = x.iter().map(|x| 3.0 * x - 1.0).collect();
    y[5] = 500.0;
    for loss in [Huber, Squared, Absolute, Quantile] {
        let others = ROBUST[1..].iter().map(|&method| (method, 0));
        for (method, seed) in (0..5).map(|seed| (Method::Auto, seed)).chain(others) {
            let (settings, table) =
                (Settings { seed, ..by(method, loss) }, Table::of_columns(&[&x], &y));
            let fit = table.fit(&settings);
            let line = [fit.predictor.coefficients[0], fit.predictor.intercept];
            let tolerance = if method == Method::Auto { 1e-6 } else { 1e-4 };
            assert_near(&line, &[3.0, -1.0], tolerance, &name(&settings));
            assert!(fit.converged() && fit.outlier_rows() == [5], "{}: {fit:?}", name(&settings));
            table.assert_sound(&fit, &settings);
        }
    }
}

#[test]
fn an_exact_plane_with_one_slip_converges_under_every_norm() {
    assert_plane_is_found(3, Penalty::ALL);
    // Its refit on a face leaves residuals far finer than any smoothing.
    (4..12).for_each(|seed| assert_plane_is_found(seed, &[Penalty::Nuclear]));
}

fn assert_plane_is_found(seed: u64, penalties: &[Penalty]) {
    let mut table = Table::gaussian(30, 8, seed);
    let truth = [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, -2.0, -2.0];
    table.y =
        (0..30).map(|i| (0..8).map(|j| truth[j] * table.x[(i, j)]).sum::<f64>() + 5.0).collect();
    table.y[7] = -800.0;
    for loss in [Huber, Absolute, Quantile] {
        for &penalty in penalties {
            let (groups, shape) = (Some(vec![0, 0, 1, 1, 2, 2, 3, 3]), Some((2, 4)));
            let settings = Settings { penalty, groups, shape, ..by(Method::Auto, loss) };
            let fit = table.fit(&settings);
            assert_near(&fit.predictor.coefficients, &truth, 1e-4, &name(&settings));
            assert!(fit.converged() && fit.outlier_rows() == [7], "{}", name(&settings));
        }
    }
}

#[test]
fn rows_that_x_predicts_are_not_outliers() {
    let mut draw = Draws::new(7);
    let mut mostly_zero = Table::gaussian(1200, 10, 7);
    mostly_zero.y.iter_mut().for_each(|y| *y = (*y - 1.2).max(0.0));
    let x = Mat::from_fn(1200, 20, |_, _| if draw.uniform() < 0.015 { draw.normal() } else { 0.0 });
    let y: Vec<f64> = (0..1200)
        .map(|i| (0..8).map(|j| 5.0 * x[(i, j)]).sum::<f64>() + 0.1 * draw.normal())
        .collect();
    for (table, share) in [(mostly_zero, 0.5), (Table::new(x, y), 0.1)] {
        let (train, test) =
            (table.rows(&Vec::from_iter(0..800)), table.rows(&Vec::from_iter(800..1200)));
        let level = mean(train.y.clone());
        let null = mean(test.y.iter().map(|y| (y - level).powi(2)));
        for &method in Method::ALL {
            let fit = train.fit_sparse(&by(method, Huber));
            let error =
                mean(test.predictions(&fit).iter().zip(&test.y).map(|(u, y)| (y - u).powi(2)));
            let (share, flags) =
                if method == Method::Auto { (share, 24) } else { (1.5 * share, 56) };
            assert!(error < share * null, "{method}: {error} against {null}");
            assert!(fit.outlier_rows().len() < flags, "{method}: {}", fit.outlier_rows().len());
        }
    }
}
