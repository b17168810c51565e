//! Inputs on which tools of this kind are known to crash, hang or be silently wrong.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use momfit::LossKind::{Absolute, Huber, Logistic, Quantile, Squared};
use momfit::faer::Mat;
use momfit::solve::SolveError;
use momfit::{
    Classes, Data, Dense, Error, Fitter, Label, Lambdas, LossKind, Method, Model, Penalty,
    Progress, SettingError, Settings, Status,
};

use crate::support::*;

const CONVEX: [Method; 2] = [Method::Auto, Method::Erm];

fn counting(n: usize) -> Vec<f64> {
    (1..=n).map(|i| i as f64).collect()
}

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
                if CONVEX.contains(&method) {
                    assert_near(&slopes[2..], &[2.0], 1e-3, &name(&settings));
                }
            }
        }
    }
}

#[test]
fn a_column_that_is_constant_in_one_fold_does_no_harm() {
    let mut table = Table::gaussian(40, 3, 0);
    (0..40).for_each(|i| table.x[(i, 2)] = if i == 0 { 8.0 } else { 7.0 });
    for method in CONVEX {
        let fit = table.fit(&by(method, Huber));
        assert!(fit.validation.unwrap().candidates.iter().all(|candidate| candidate.score < 10.0));
        assert_near(&fit.predictor.coefficients[..2], &[2.0, -1.0], 0.25, method.name());
    }
}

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
fn slope_gives_identical_columns_one_coefficient() {
    let mut table = Table::gaussian(60, 4, 1);
    (0..60).for_each(|i| table.x[(i, 3)] = table.x[(i, 0)]);
    for method in CONVEX {
        let slopes = table
            .fit(&Settings { penalty: Penalty::Slope, ..by(method, Huber) })
            .predictor
            .coefficients;
        assert_near(&[slopes[0]], &[slopes[3]], 1e-6, method.name());
        assert_near(&[slopes[0] + slopes[3]], &[2.0], 0.1, method.name());
    }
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
fn a_rare_indicator_keeps_its_effect_and_its_rows() {
    for seed in 0..20 {
        let mut table = Table::gaussian(20, 3, seed);
        for i in 0..20 {
            table.x[(i, 2)] = f64::from(i % 5 == 0);
            table.y[i] += 50.0 * table.x[(i, 2)];
        }
        let fit = table.fit(&auto());
        assert_near(&fit.predictor.coefficients[2..], &[50.0], 0.03, &format!("seed {seed}"));
        assert!(fit.outlier_rows().iter().filter(|&row| row % 5 == 0).count() <= 1, "seed {seed}");
    }
}

#[test]
fn an_exact_line_survives_one_slip() {
    let x = counting(12);
    let mut y: Vec<f64> = x.iter().map(|x| 3.0 * x - 1.0).collect();
    y[5] = 500.0;
    for loss in [Huber, Squared, Absolute, Quantile] {
        for seed in 0..5 {
            let settings = Settings { seed, ..by(Method::Auto, loss) };
            let fit = Table::of_columns(&[&x], &y).fit(&settings);
            let line = [fit.predictor.coefficients[0], fit.predictor.intercept];
            assert_near(&line, &[3.0, -1.0], 1e-6, loss.name());
            assert!(fit.converged() && fit.outlier_rows() == [5], "{loss}: {fit:?}");
            assert_sound(&fit, &settings);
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
                    Ok(fit) => assert_sound(&fit, &settings),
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
    for method in CONVEX {
        let settings = by(method, Huber);
        let (found, expected) =
            (scaled.predictions(&scaled.fit(&settings)), table.predictions(&table.fit(&settings)));
        assert_near(&found, &expected, 1e-5, method.name());
    }
}

#[test]
fn an_unreachable_tolerance_ends_with_the_gap_reached() {
    for method in CONVEX {
        let settings =
            Settings { tolerance: 1e-16, max_iterations: Some(usize::MAX), ..by(method, Huber) };
        let fit = Table::gaussian(50, 6, 0).fit(&settings);
        assert!(
            fit.dual_gap.unwrap() < 1e-10 * fit.objective && fit.status != Status::IterationLimit
        );
    }
}

#[test]
fn separated_classes_are_named_and_keep_valid_probabilities() {
    let table = Table::of_columns(&[&[-3.0, -2.0, 2.0, 3.0]], &[-1.0, -1.0, 1.0, 1.0]);
    let settings = Settings { tolerance: 1e-7, ..plain(Logistic, 1e-8) };
    let fit = table.fit(&settings);
    // The slope t solves (2 exp(-2t) + 3 exp(-3t)) / 2 = lambda.
    assert_near(&fit.predictor.coefficients, &[1e8f64.ln() / 2.0], 1e-3, "the finite optimum");
    assert_eq!(table.fit(&plain(Logistic, 0.0)).status, Status::Separated);
    let model = Model::new(&settings, &[fit], &[Label::Number(0.0), Label::Number(1.0)]);
    assert_eq!(model.probabilities(&[1000.0]).unwrap(), [0.0, 1.0]);
    assert_eq!(model.probabilities(&[-1000.0]).unwrap(), [1.0, 0.0]);
}

#[test]
fn a_rare_class_is_fitted_or_counted() {
    let x = Table::gaussian(50, 3, 0).x;
    for &method in Method::ALL {
        let fit = |positives| {
            let labels = (0..50).map(|i| if i < positives { 1.0 } else { -1.0 });
            Table::new(x.clone(), labels).try_fit(&by(method, Logistic))
        };
        assert_sound(&fit(2).unwrap(), &by(method, Logistic));
        for positives in [1, 0] {
            let counts =
                vec![(Label::Number(-1.0), 50 - positives), (Label::Number(1.0), positives)];
            assert_eq!(fit(positives).unwrap_err(), Error::Classes { counts, needed: 2 });
        }
    }
}

#[test]
fn classes_are_sorted_whatever_their_counts_and_order() {
    for words in ["aaaaaaabbb", "aaabbbbbbb", "bbbaaaaaaa"] {
        let classes = Classes::from_words((0..10).map(|i| &words[i..=i]));
        assert_eq!(classes.labels(), [Label::Word("a".into()), Label::Word("b".into())]);
        assert_eq!(classes.indices()[0], usize::from(words.starts_with('b')));
    }
    let numbers = Classes::from_numbers(&[10.0, -0.0, 9.0, 0.0]).unwrap();
    assert_eq!(numbers.indices(), [2, 0, 1, 0]);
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
        for method in CONVEX {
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

#[test]
fn threads_change_no_bit() {
    for loss in [Huber, Logistic] {
        let table =
            Table::of(&scenario("t2+spike10", (120, 40, 5)).generate(0).unwrap()).for_loss(loss);
        for method in CONVEX {
            let on = |threads| table.fit(&Settings { threads: Some(threads), ..by(method, loss) });
            assert!(on(1) == on(2) && on(1) == on(8), "{method} {loss}");
        }
    }
}

#[test]
fn an_observer_cancels_at_any_point() {
    let table = Table::gaussian(60, 6, 0);
    for &method in Method::ALL {
        for patience in [0, 3, 40] {
            let calls = AtomicUsize::new(0);
            let observer = |_: &Progress<'_>| match calls.fetch_add(1, Ordering::Relaxed) < patience
            {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let fit =
                Fitter::new(&by(method, Huber)).observer(&observer).fit(table.data(&table.dense()));
            assert_eq!(fit.unwrap_err(), Error::Cancelled, "{method}");
            assert_eq!(calls.into_inner(), patience + 1, "{method} went on");
        }
    }
}

#[test]
fn impossible_settings_are_named() {
    let refusal = |settings: Settings| match Table::gaussian(10, 4, 0).try_fit(&settings) {
        Err(Error::Setting(error)) => error,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        refusal(Settings { blocks: Some(11), ..auto() }),
        SettingError::Blocks { blocks: 11, rows: 10 }
    );
    let rising = Some(vec![1.0, 2.0, 3.0, 4.0]);
    for (settings, words) in [
        (Settings { blocks: Some(0), ..auto() }, "blocks must be from 1"),
        (Settings { lambda: Some(f64::NAN), ..auto() }, "lambda must be"),
        (Settings { quantile: 1.0, ..auto() }, "quantile must be above 0 and below 1, but is 1"),
        (Settings { penalty: Penalty::Group, ..auto() }, "needs groups"),
        (
            Settings { penalty: Penalty::Group, groups: Some(vec![0, 1]), ..auto() },
            "groups is for 2",
        ),
        (Settings { penalty: Penalty::Slope, penalty_weights: rising, ..auto() }, "weights"),
    ] {
        let message = refusal(settings).to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!("hubert".parse::<LossKind>().unwrap_err().to_string().contains("huber, squared"));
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
            if CONVEX.contains(&method) { 1e-3 } else { 0.3 },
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
    let error = |table: &Table| data.error(&table.fit(&auto()).predictor.coefficients);
    assert!(error(&table.rows(&order)) < 1.5 * error(&table));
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
        let fit = train.with_sparse(|design| Fitter::new(&auto()).fit(train.data(design))).unwrap();
        let level = mean(train.y.clone());
        let error = mean(test.predictions(&fit).iter().zip(&test.y).map(|(u, y)| (y - u).powi(2)));
        assert!(error < share * mean(test.y.iter().map(|y| (y - level).powi(2))), "{error}");
        assert!(fit.outlier_rows().len() < 24, "{}", fit.outlier_rows().len());
    }
}
