use momfit::{BlockRule, Folds, Method, Settings, Steps};

use crate::{clean_error, error, fit, generate, settings};

#[test]
fn one_block_is_erm() {
    let data = generate("t2+shift10");
    let plain = |method| Settings {
        blocks: Some(1),
        lambda: Some(0.1),
        delta: Some(2.0),
        standardize: false,
        tolerance: 1e-10,
        max_iterations: Some(5000),
        ..settings(method)
    };
    let erm = fit(&data.x, &data.y, &plain(Method::Erm));
    for method in [Method::Mom, Method::MomGda] {
        let fit = fit(&data.x, &data.y, &plain(method));
        assert!((fit.objective / erm.objective - 1.0).abs() < 1e-8, "{method}");
        assert_eq!(fit.dual_gap.is_some(), method == Method::Mom);
    }
}

#[test]
fn both_rules_choose_blocks_that_survive_the_outliers() {
    for name in ["gauss", "t2+spike10", "gauss+shift20", "gauss+lever10", "gauss+cell5"] {
        let data = generate(name);
        for block_rule in [BlockRule::CrossValidation, BlockRule::Lepski] {
            let ratio = error(&data, &Settings { block_rule, ..settings(Method::Mom) })
                / clean_error(&data);
            assert!(ratio < 2.0, "{name} by {block_rule}: {ratio}");
        }
    }
}

#[test]
fn validation_shows_each_fold_and_obeys_the_one_standard_error_rule() {
    let data = generate("t2noise");
    let folds = Folds::Labels((0..data.n).map(|row| row % 3).collect());
    let usual = Settings { folds, ..settings(Method::Mom) };
    let best = fit(&data.x, &data.y, &usual);
    let validation = best.validation.unwrap();
    let chosen = &validation.candidates[validation.chosen];
    assert_eq!((chosen.lambda, chosen.blocks), (best.lambda, best.blocks));
    for candidate in &validation.candidates {
        let mut scores = candidate.fold_scores.clone();
        scores.sort_by(f64::total_cmp);
        assert_eq!((scores.len(), scores[1]), (3, candidate.score));
        assert!(candidate.score >= chosen.score);
    }
    let simplest = fit(&data.x, &data.y, &Settings { one_standard_error: true, ..usual });
    assert!(simplest.lambda > best.lambda);
}

#[test]
fn descent_ascent_survives_outliers_that_ruin_its_baseline() {
    let data = generate("gauss+spike5");
    for steps in [Steps::LineSearch, Steps::CrossValidation] {
        let ratio =
            error(&data, &Settings { steps, ..settings(Method::MomGda) }) / clean_error(&data);
        assert!(ratio < 2.5, "{steps:?}: {ratio}");
    }
    let baseline = Settings { blocks: Some(1), ..settings(Method::MomGda) };
    let stuck = fit(&data.x, &data.y, &baseline);
    assert!(data.error(&stuck.predictor.coefficients) > 5.0 * clean_error(&data));
    assert!(!stuck.converged());
}

#[test]
fn a_validated_constant_step_takes_the_baseline_to_its_optimum() {
    let data = generate("gauss");
    let baseline = Settings { blocks: Some(1), ..settings(Method::MomGda) };
    for steps in [Steps::LineSearch, Steps::CrossValidation] {
        let fit = fit(&data.x, &data.y, &Settings { steps, ..baseline.clone() });
        // The columns are nearly orthonormal, so the curvature is about 1.
        assert!(fit.converged() && (0.02..8.0).contains(&fit.step.unwrap()), "{:?}", fit.step);
    }
}

#[test]
fn the_last_iterate_of_the_baseline_is_its_result() {
    let data = generate("gauss");
    let fit = fit(&data.x, &data.y, &Settings { blocks: Some(1), ..settings(Method::MomGda) });
    assert_eq!(fit.iterates[0].0, 1);
    assert_eq!(fit.iterates.last(), Some(&(600, fit.predictor)));
}
