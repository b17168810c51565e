//! Columns that are constant, repeated, rare, free or of extreme size.

use momfit::LossKind::{Huber, Logistic, Squared};
use momfit::faer::Mat;
use momfit::solve::SolveError;
use momfit::{Data, Dense, Error, Fitter, Lambdas, Method, Penalty, Settings, Status};

use super::counting;
use crate::support::*;

#[test]
fn constant_columns_get_exactly_zero() {
    let x = counting(8);
    let y: Vec<f64> = x.iter().map(|x| 2.0 * x).collect();
    let table = Table::of_columns(&[&[7.0; 8], &[0.0; 8], &x], &y);
    for &method in Method::ALL {
        for penalty in [Penalty::L1, Penalty::Slope, Penalty::Group, Penalty::L2] {
            for standardize in [true, false] {
                let settings = Settings {
                    penalty,
                    standardize,
                    groups: Some(vec![0, 1, 2]),
                    ..by(method, Huber)
                };
                let slopes = table.fit(&settings).predictor.coefficients;
                assert_eq!(slopes[..2], [0.0, 0.0], "{}", name(&settings));
                assert_near(&slopes[2..], &[2.0], 1e-3, &name(&settings));
            }
        }
    }
}

#[test]
fn a_column_that_is_constant_in_one_fold_does_no_harm() {
    let mut table = Table::gaussian(40, 3, 0);
    (0..40).for_each(|i| table.x[(i, 2)] = if i == 0 { 8.0 } else { 7.0 });
    for &method in Method::ALL {
        let fit = table.fit(&by(method, Huber));
        let tried = fit.validation.map_or(Vec::new(), |validation| validation.candidates);
        assert_eq!(tried.is_empty(), method == Method::Tournament);
        assert!(tried.iter().all(|candidate| candidate.score < 10.0));
        assert_near(&fit.predictor.coefficients[..2], &[2.0, -1.0], 0.25, method.name());
    }
}

#[test]
fn slope_gives_identical_columns_one_coefficient() {
    let mut table = Table::gaussian(60, 4, 1);
    (0..60).for_each(|i| table.x[(i, 3)] = table.x[(i, 0)]);
    for &method in Method::ALL {
        let slopes = table
            .fit(&Settings { penalty: Penalty::Slope, ..by(method, Huber) })
            .predictor
            .coefficients;
        assert_near(&[slopes[0]], &[slopes[3]], 1e-6, method.name());
        assert_near(&[slopes[0] + slopes[3]], &[2.0], 0.1, method.name());
    }
}

#[test]
fn a_rare_indicator_keeps_its_effect_and_its_rows() {
    for seed in 0..20 {
        let mut table = Table::gaussian(20, 3, seed);
        for i in 0..20 {
            table.x[(i, 2)] = f64::from(i % 5 == 0);
            table.y[i] += 50.0 * table.x[(i, 2)];
        }
        for &method in Method::ALL {
            let (fit, case) = (table.fit(&by(method, Huber)), format!("{method}, seed {seed}"));
            // Only `auto` undoes the shrinkage.
            let tolerance = if method == Method::Auto { 0.03 } else { 0.05 };
            assert_near(&fit.predictor.coefficients[2..], &[50.0], tolerance, &case);
            assert!(fit.outlier_rows().iter().filter(|&row| row % 5 == 0).count() <= 1, "{case}");
        }
    }
}

#[test]
fn extreme_columns_give_a_finite_fit_or_an_error() {
    for column in [[-1.0, 2.0, 1e120, -3.0], [-1e-200, 2e-200, 3e-200, -2e-200]] {
        let table = Table::of_columns(&[&column], &[-1.0, 1.0, 1.0, -1.0]);
        for &method in Method::ALL {
            for standardize in [true, false] {
                let settings = Settings { standardize, ..by(method, Logistic) };
                match table.try_fit(&settings) {
                    Ok(fit) => table.assert_sound(&fit, &settings),
                    Err(error) => assert_eq!(error, Error::Data(SolveError::Overflow)),
                }
            }
        }
    }
}

#[test]
fn standardization_undoes_any_units() {
    let table = Table::gaussian(80, 5, 2);
    let units = [1e-8, 1e8, 1.0, 1e-200, 1e200];
    let scaled =
        Table::new(Mat::from_fn(80, 5, |i, j| table.x[(i, j)] * units[j]), table.y.clone());
    for &method in Method::ALL {
        let settings = by(method, Huber);
        let (found, expected) =
            (scaled.predictions(&scaled.fit(&settings)), table.predictions(&table.fit(&settings)));
        assert_near(&found, &expected, 1e-5, method.name());
    }
}

#[test]
fn unpenalized_columns_are_fitted_freely() {
    let table = Table::gaussian(50, 4, 5);
    let weighted = |weights: [f64; 4]| Settings {
        penalty_weights: Some(weights.to_vec()),
        ..plain(Squared, 9.0)
    };
    let (free, least_squares) = (table.fit(&weighted([0.0; 4])), table.fit(&plain(Squared, 0.0)));
    assert_near(
        &free.predictor.coefficients,
        &least_squares.predictor.coefficients,
        1e-6,
        "no penalty",
    );
    assert!(free.converged());

    let settings = weighted([0.0, 1.0, 1.0, 1.0]);
    let path = Fitter::new(&settings).path(table.data(&table.dense()), Lambdas::default()).unwrap();
    let (x, y) = (table.x.col_as_slice(0), &table.y);
    let covariance = |a: &[f64], b: &[f64]| {
        mean((0..50).map(|i| a[i] * b[i])) - mean(a.to_vec()) * mean(b.to_vec())
    };
    let first = [covariance(x, y) / covariance(x, x), 0.0, 0.0, 0.0];
    assert_near(&path[0].predictor().coefficients, &first, 1e-6, "the start of the path");
    assert!(
        path[1].support.len() > 1 && path.iter().all(|point| point.status == Status::Converged)
    );

    for weights in [[0.0; 4], [1.0, 1.0, 1.0, 0.0]] {
        let fit = table.fit(&Settings { penalty_weights: Some(weights.to_vec()), ..auto() });
        assert!(fit.converged() && fit.predictor.coefficients[3] != 0.0);
    }
}

#[test]
fn a_tall_table_of_single_floats_keeps_a_nearly_constant_indicator() {
    let mut table = Table::gaussian(60_000, 3, 6);
    for i in 0..60_000 {
        table.x[(i, 2)] = f64::from(i % 12_000 != 7);
        table.y[i] += 30.0 * table.x[(i, 2)];
    }
    let single = Mat::from_fn(60_000, 3, |i, j| table.x[(i, j)] as f32);
    let fit = Fitter::new(&auto()).fit(Data::new(&Dense::new(single.as_ref()), &table.y)).unwrap();
    assert_near(
        &fit.predictor.coefficients,
        &table.fit(&auto()).predictor.coefficients,
        1e-4,
        "float64",
    );
    assert_near(&fit.predictor.coefficients, &[2.0, -1.0, 30.0], 0.02, "the truth");
}
