//! Cross-validation, relaxation and paths.

use momfit::LossKind::{Huber, Squared};
use momfit::{Error, Fitter, Folds, Lambdas, Method, SettingError, Settings, Split};

use crate::support::*;

#[test]
fn fold_scores_are_held_out_losses() {
    let table = Table::gaussian(60, 5, 0);
    let folds = Folds::Labels((0..60).map(|i| 10 * (i % 3)).collect());
    let validation =
        table.fit(&Settings { folds, lambda: None, ..plain(Squared, 0.0) }).validation.unwrap();
    let candidate = &validation.candidates[validation.chosen];
    let score = |fold| {
        let (test, train): (Vec<usize>, Vec<usize>) = (0..60).partition(|i| i % 3 == fold);
        let (fit, test) =
            (table.rows(&train).fit(&plain(Squared, candidate.lambda)), table.rows(&test));
        mean(test.predictions(&fit).iter().zip(&test.y).map(|(u, y)| (y - u).powi(2) / 2.0))
    };
    assert_near(&candidate.fold_scores, &[0, 1, 2].map(score), 2e-3, "fold scores");
    assert!(validation.candidates.iter().all(|other| other.score >= candidate.score));
}

#[test]
fn folds_must_describe_the_rows() {
    let beyond = Folds::Splits(vec![Split { train: vec![0, 1], test: vec![10] }]);
    for folds in [Folds::Labels(vec![0, 1]), Folds::Labels(vec![3; 10]), beyond] {
        let error = Table::gaussian(10, 2, 0).try_fit(&Settings { folds, ..auto() }).unwrap_err();
        assert!(matches!(error, Error::Setting(SettingError::Folds { .. })), "{error}");
    }
}

#[test]
fn the_one_standard_error_rule_takes_a_larger_lambda_within_that_error() {
    for method in [Method::Auto, Method::Erm] {
        let fit = Table::gaussian(200, 30, 1)
            .fit(&Settings { one_standard_error: true, ..by(method, Huber) });
        let validation = fit.validation.unwrap();
        let best = validation.candidates.iter().min_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
        assert!(fit.lambda > best.lambda, "{method}");
        assert!(validation.candidates[validation.chosen].score <= best.score + best.standard_error);
    }
}

#[test]
fn a_given_lambda_is_relaxed_only_on_request() {
    let table = Table::gaussian(200, 6, 2);
    for method in [Method::Auto, Method::Erm] {
        let given = Settings { lambda: Some(0.4), ..by(method, Squared) };
        let (shrunk, relaxed) =
            (table.fit(&given), table.fit(&Settings { relaxation: Some(0.0), ..given }));
        assert_eq!((shrunk.lambda, shrunk.relaxation, relaxed.relaxation), (0.4, 1.0, 0.0));
        assert_near(
            &shrunk.predictor.coefficients,
            &[1.6, -0.6, 0.0, 0.0, 0.0, 0.0],
            0.15,
            method.name(),
        );
        assert_near(
            &relaxed.predictor.coefficients,
            &[2.0, -1.0, 0.0, 0.0, 0.0, 0.0],
            0.1,
            method.name(),
        );
    }
}

#[test]
fn a_path_starts_at_the_null_model_and_matches_single_fits() {
    let table = Table::gaussian(50, 8, 3);
    for standardize in [false, true] {
        let settings = Settings { standardize, ridge: 0.1, delta: Some(0.7), ..plain(Huber, 0.0) };
        let lambdas = Lambdas::Automatic { count: 12, ratio: 0.05 };
        let path = Fitter::new(&settings).path(table.data(&table.dense()), lambdas).unwrap();
        assert_near(&path[0].predictor().coefficients, &[0.0; 8], 1e-6, "the first point");
        assert!(!path[1].support.is_empty());
        assert_near(&[path[11].lambda / path[0].lambda], &[0.05], 1e-12, "the ratio");
        let fit = table.fit(&Settings { lambda: Some(path[7].lambda), ..settings });
        assert_near(
            &path[7].predictor().coefficients,
            &fit.predictor.coefficients,
            1e-5,
            "a point",
        );
    }
}

#[test]
fn the_objective_is_in_the_users_units() {
    let mut table = Table::gaussian(40, 3, 4);
    table.y.iter_mut().for_each(|y| *y = 1000.0 * *y + 5e4);
    let fit = table.fit(&Settings { ridge: 0.3, delta: Some(400.0), ..plain(Huber, 50.0) });
    let huber = |r: &f64| if r.abs() < 400.0 { r * r / 2.0 } else { 400.0 * (r.abs() - 200.0) };
    let penalty: f64 =
        fit.predictor.coefficients.iter().map(|t| 50.0 * t.abs() + 0.15 * t * t).sum();
    let residuals: Vec<f64> =
        table.y.iter().zip(table.predictions(&fit)).map(|(y, u)| y - u).collect();
    assert_near(&fit.residuals, &residuals, 1e-9, "residuals");
    assert_near(
        &[fit.objective],
        &[mean(residuals.iter().map(huber)) + penalty],
        1e-9,
        "the objective",
    );
}
