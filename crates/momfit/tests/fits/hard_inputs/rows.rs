//! The weights, the order and the number of the rows, and cells that are no numbers.

use momfit::LossKind::{Huber, Logistic, Squared};
use momfit::solve::SolveError;
use momfit::{Error, Method, Settings};

use super::{ROBUST, counting};
use crate::support::*;

#[test]
fn a_number_that_is_not_finite_is_named() {
    for &method in Method::ALL {
        for settings in
            [by(method, Huber), Settings { method, delta: Some(1.0), ..plain(Huber, 0.1) }]
        {
            for bad in [f64::NAN, f64::INFINITY] {
                let clean = Table::gaussian(30, 4, 0).weighted([1.0; 30]);
                let (mut x, mut y, mut w) = (clean.clone(), clean.clone(), clean);
                (x.x[(7, 2)], y.y[5], w.weights.as_mut().unwrap()[3]) = (bad, bad, bad);
                let cause = |table: Table| match table.try_fit(&settings) {
                    Err(Error::Data(cause)) => cause,
                    other => panic!("{method}: {other:?}"),
                };
                assert!(
                    matches!(cause(x), SolveError::NonFinite { row: 7, column: 2, .. }),
                    "{method}"
                );
                assert!(matches!(cause(y), SolveError::Target { row: 5, .. }));
                assert!(matches!(cause(w), SolveError::Weight { row: 3, .. }));
            }
        }
    }
}

#[test]
fn weights_must_be_positive_somewhere_and_negative_nowhere() {
    let table = Table::gaussian(10, 2, 0);
    let error = |weights: [f64; 10]| table.clone().weighted(weights).try_fit(&auto()).unwrap_err();
    assert_eq!(error([0.0; 10]), Error::Data(SolveError::NoRows));
    let negative = std::array::from_fn(|i| if i == 4 { -1.0 } else { 1.0 });
    assert_eq!(error(negative), Error::Data(SolveError::Weight { row: 4, value: -1.0 }));
}

#[test]
fn rows_of_weight_zero_are_absent() {
    let kept: Vec<usize> = (0..90).filter(|i| i % 3 > 0).collect();
    for loss in [Huber, Logistic] {
        let mut table = Table::gaussian(90, 4, 3)
            .for_loss(loss)
            .weighted((0..90).map(|i| f64::from(i % 3 > 0)));
        (0..90).step_by(3).for_each(|i| (table.x[(i, 0)], table.y[i]) = (1e300, 1.0));
        for &method in Method::ALL {
            let settings = by(method, loss);
            let (masked, absent) = (table.fit(&settings), table.rows(&kept).fit(&settings));
            assert_near(
                &masked.predictor.coefficients,
                &absent.predictor.coefficients,
                1e-4,
                &name(&settings),
            );
            assert!(masked.outlier_rows().iter().all(|row| row % 3 > 0));
        }
    }
}

#[test]
fn whole_weights_repeat_rows() {
    let counts = |i: usize| i % 4;
    let repeated: Vec<usize> = (0..40).flat_map(|i| std::iter::repeat_n(i, counts(i))).collect();
    for loss in [Huber, Squared, Logistic] {
        let table =
            Table::gaussian(40, 4, 4).for_loss(loss).weighted((0..40).map(|i| counts(i) as f64));
        for standardize in [false, true] {
            let settings = Settings { standardize, ..plain(loss, 0.02) };
            let (weighted, long) = (table.fit(&settings), table.rows(&repeated).fit(&settings));
            assert_near(
                &weighted.predictor.coefficients,
                &long.predictor.coefficients,
                1e-5,
                loss.name(),
            );
        }
    }
}

#[test]
fn one_row_or_no_column_gives_the_intercept() {
    for &method in Method::ALL {
        let one = Table::of_columns(&[&[3.0], &[1.0]], &[5.0]).fit(&by(method, Huber)).predictor;
        assert_eq!((one.intercept, one.coefficients), (5.0, vec![0.0, 0.0]));
        let none = Table::of_columns(&[], &counting(9)).fit(&by(method, Huber)).predictor;
        assert_near(
            &[none.intercept],
            &[5.0],
            if matches!(method, Method::Auto | Method::Erm) { 1e-3 } else { 0.3 },
            method.name(),
        );
    }
}

#[test]
fn the_order_of_the_rows_does_not_matter() {
    let data = scenario("gauss+shift20", (300, 30, 5)).generate(1).unwrap();
    let table = Table::of(&data);
    let mut order: Vec<usize> = (0..300).collect();
    order.sort_by(|&a, &b| table.y[a].total_cmp(&table.y[b]));
    for method in ROBUST {
        // The error of the papers' methods varies by half with their random blocks.
        let seeds = if method == Method::Auto { 1 } else { 3 };
        let error = |table: &Table| {
            let fit = |seed| table.fit(&Settings { seed, ..by(method, Huber) });
            mean((0..seeds).map(|seed| data.error(&fit(seed).predictor.coefficients)))
        };
        let (sorted, shuffled) = (error(&table.rows(&order)), error(&table));
        assert!(sorted < 1.5 * shuffled, "{method}: {sorted} against {shuffled}");
    }
}
