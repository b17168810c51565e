//! The default fit resists bad rows and keeps good ones.

use momfit::faer::Mat;
use momfit::{Classes, Fit, Fitter, LossKind, Method, Model, Penalty, Settings};
use momfit_sim::{Scenario, Structure, Task};

use crate::support::*;

const SIZE: (usize, usize, usize) = (400, 100, 10);

#[test]
fn it_nears_a_fit_that_knows_the_support_and_the_bad_rows() {
    for corruption in ["spike30", "shift30", "lever30", "cell30", "flip10", "cluster10"] {
        let data = scenario(&format!("gauss+{corruption}"), SIZE).generate(0).unwrap();
        let fit = Table::of(&data).fit(&auto());
        // Least squares on the true columns and the clean rows errs by about this.
        let ideal = (10.0 / data.clean().n as f64).sqrt();
        assert!(data.error(&fit.predictor.coefficients) < 2.0 * ideal, "{corruption}");
        let among = |bad: bool, values: &dyn Fn(usize) -> f64| {
            mean((0..400).filter(|&i| data.corrupted[i] == bad).map(values))
        };
        let (flag, depth) = (|i: usize| f64::from(fit.outliers[i]), |i: usize| fit.depths[i]);
        assert!(among(true, &flag) > 0.5 && among(false, &flag) < 0.02, "{corruption}");
        assert!(among(true, &depth) < among(false, &depth) / 2.0, "{corruption}");
    }
}

#[test]
fn it_recovers_groups_and_steps() {
    for (penalty, structure) in
        [(Penalty::Group, Structure::Group), (Penalty::Tv, Structure::Steps)]
    {
        let ratio = |seed| {
            let data =
                Scenario { structure, ..scenario("gauss+shift10", SIZE) }.generate(seed).unwrap();
            let error = |table: Table, method| {
                let settings =
                    Settings { method, penalty, groups: Some(data.groups.clone()), ..auto() };
                data.error(&table.fit(&settings).predictor.coefficients)
            };
            error(Table::of(&data), Method::Auto) / error(Table::of(&data.clean()), Method::Erm)
        };
        let ratio = mean((0..4).map(ratio));
        assert!(ratio < 0.95, "{penalty}: {ratio}");
    }
}

#[test]
fn it_flags_under_a_hundredth_of_clean_rows() {
    for size in [(10, 2, 2), (20, 2, 2), (20, 40, 2), (50, 3, 3), (100, 200, 4), SIZE] {
        let flags = |seed| {
            Table::of(&scenario("gauss", size).generate(seed).unwrap()).fit(&auto()).outliers
        };
        let share = mean((0..3000 / size.0 as u64).flat_map(flags).map(f64::from));
        assert!(share < 0.01, "{size:?}: {share}");
    }
}

#[test]
fn it_keeps_the_ends_of_a_curved_relation() {
    let mut draw = Draws::new(0);
    let x: Vec<f64> = (0..300).map(|_| draw.normal().exp()).collect();
    let y: Vec<f64> = x.iter().map(|x| x.ln_1p() + 0.02 * draw.normal()).collect();
    let table = Table::of_columns(&[&x], &y);
    let error = |settings| mean(table.fit(&settings).residuals.into_iter().map(f64::abs));
    assert!(error(auto()) < 1.05 * error(by(Method::Erm, LossKind::Squared)));
}

#[test]
fn it_keeps_the_rows_where_a_relation_levels_off() {
    let mut draw = Draws::new(0);
    let doses: Vec<f64> = (0..90).map(|i| 3f64.powi(i % 9)).collect();
    let y: Vec<f64> = doses.iter().map(|x| 2.0 / (1.0 + x / 30.0) + 0.1 * draw.normal()).collect();
    let table = Table::of_columns(&[&doses], &y);
    let error = |settings| mean(table.fit(&settings).residuals.into_iter().map(f64::abs));
    assert!(error(auto()) < 1.1 * error(by(Method::Erm, LossKind::Squared)));
}

#[test]
fn it_keeps_the_ends_of_a_column_that_grows_over_decades() {
    let mut draw = Draws::new(0);
    let time: Vec<f64> = (0..200).map(|i| f64::from(i) / 200.0).collect();
    let output: Vec<f64> = time.iter().map(|t| (16.0 * t).exp()).collect();
    let y: Vec<f64> = time.iter().map(|t| t.powi(3) + 0.005 * draw.normal()).collect();
    let table = Table::of_columns(&[&time, &output], &y);
    let error = |settings| mean(table.fit(&settings).residuals.into_iter().map(f64::abs));
    let ratio = error(auto()) / error(by(Method::Erm, LossKind::Squared));
    assert!(ratio < 1.1, "{ratio}");
}

#[test]
fn far_rows_cannot_vouch_for_themselves_among_many_columns() {
    for seed in 100..106 {
        let data = scenario("gauss+lever10", (150, 2000, 8)).generate(seed).unwrap();
        let error = data.error(&Table::of(&data).fit(&auto()).predictor.coefficients);
        // The null model errs by the root of 8.
        assert!(error < 1.0, "seed {seed}: {error}");
    }
}

#[test]
fn flipped_targets_near_the_bulk_hardly_shrink_the_fit() {
    for name in ["gauss+flip20", "gauss+flip30"] {
        let length = |seed| {
            let data = scenario(name, (400, 5, 5)).generate(seed).unwrap();
            let fit = Table::of(&data).fit(&auto());
            let along =
                |slopes: &[f64]| slopes.iter().zip(&data.truth).map(|(a, b)| a * b).sum::<f64>();
            along(&fit.predictor.coefficients) / along(&data.truth)
        };
        assert_near(&[mean((0..10).map(length))], &[1.0], 0.02, name);
    }
}

#[test]
fn two_populations_that_one_relation_fits_are_both_kept() {
    for seed in 0..5 {
        // Within a population the columns are collinear, so it alone cannot tell their effects.
        let mut draw = Draws::new(seed);
        let is_far = |i: usize| f64::from(i % 5 < 2);
        let a: Vec<f64> = (0..40).map(|_| draw.normal()).collect();
        let b: Vec<f64> = (0..40).map(|i| a[i] + 0.02 * draw.normal() + 40.0 * is_far(i)).collect();
        let y: Vec<f64> = (0..40).map(|i| 3.0 * a[i] - b[i] + 0.1 * draw.normal()).collect();
        let fit = Table::of_columns(&[&a, &b], &y).fit(&auto());
        assert_near(&fit.predictor.coefficients, &[3.0, -1.0], 0.1, &format!("seed {seed}"));
    }
}

#[test]
fn wide_rows_of_another_relation_win_no_appeal() {
    for seed in 0..30 {
        let data = scenario("gauss+lever15", (200, 10, 5)).generate(seed).unwrap();
        let error = data.error(&Table::of(&data).fit(&auto()).predictor.coefficients);
        // Least squares on the clean rows errs by about a quarter.
        assert!(error < 0.6, "seed {seed}: {error}");
    }
}

#[test]
fn a_crowd_that_lies_just_off_the_relation_stays_out() {
    let data = scenario("ar+cluster10", (200, 10, 5)).generate(12).unwrap();
    let error = |table: Table| data.error(&table.fit(&auto()).predictor.coefficients);
    assert!(error(Table::of(&data)) < 2.0 * error(Table::of(&data.clean())));
}

#[test]
fn a_large_cluster_wins_no_appeal() {
    for seed in [204, 214] {
        let data = scenario("ar+cluster10", (1000, 400, 30)).generate(seed).unwrap();
        let flags = Table::of(&data).fit(&auto()).outliers;
        assert!(flags.iter().zip(&data.corrupted).all(|(&flag, &bad)| flag || !bad), "{seed}");
    }
}

/// Labels from a logistic model on three of ten columns.
fn logistic_table(n: usize, offset: f64, seed: u64) -> Table {
    let mut draw = Draws::new(seed);
    let x = Mat::from_fn(n, 10, |_, _| draw.normal());
    let chance = |i: usize| 1.0 / (1.0 + (x[(i, 1)] - x[(i, 0)] - x[(i, 2)] - offset).exp());
    let labels: Vec<f64> =
        (0..n).map(|i| if draw.uniform() < chance(i) { 1.0 } else { -1.0 }).collect();
    Table::new(x, labels)
}

#[test]
fn probabilities_are_calibrated_on_clean_labels() {
    for offset in [0.0, -5.2] {
        let (train, test) = (logistic_table(3000, offset, 0), logistic_table(20_000, offset, 1));
        let log_loss = |fit: &Fit| {
            mean(test.predictions(fit).iter().zip(&test.y).map(|(u, y)| (-u * y).exp().ln_1p()))
        };
        let fit = train.fit(&by(Method::Auto, LossKind::Logistic));
        let predicted = mean(test.predictions(&fit).iter().map(|u| 1.0 / (1.0 + (-u).exp())));
        let share = mean(train.y.iter().map(|&y| f64::from(y > 0.0)));
        assert!((predicted / share - 1.0).abs() < 0.1, "{predicted} for {share}");
        assert!(log_loss(&fit) < 1.03 * log_loss(&train.fit(&by(Method::Erm, LossKind::Logistic))));
        assert!(fit.outlier_rows().len() < 30);
    }
}

#[test]
fn labels_seldom_take_up_columns_of_noise() {
    let scenario = Scenario { task: Task::Classification, ..scenario("gauss", (270, 20, 5)) };
    let noise_columns = |seed| {
        let data = scenario.generate(seed).unwrap();
        let fit = Table::of(&data).fit(&by(Method::Auto, LossKind::Logistic));
        let columns = fit.predictor.coefficients.iter().zip(&data.truth);
        columns.filter(|&(&slope, &truth)| slope != 0.0 && truth == 0.0).count() as f64
    };
    let count = mean((0..20).map(noise_columns));
    assert!(count < 2.0, "{count} of 15");
}

#[test]
fn a_quantile_covers_its_share_under_skewed_noise() {
    let skewed = |n, seed| {
        let (mut table, mut draw) = (Table::gaussian(n, 20, seed), Draws::new(seed + 100));
        table.y.iter_mut().for_each(|y| *y += 3.0 * draw.normal().exp());
        table
    };
    let test = skewed(10_000, 99);
    let coverage = |seed| {
        let fit = skewed(1000, seed)
            .fit(&Settings { quantile: 0.9, ..by(Method::Auto, LossKind::Quantile) });
        mean(test.predictions(&fit).iter().zip(&test.y).map(|(u, y)| f64::from(y <= u)))
    };
    assert_near(&[mean((0..3).map(coverage))], &[0.9], 0.015, "coverage");
}

#[test]
fn three_classes_are_fitted_one_against_the_rest() {
    let table = Table::gaussian(300, 4, 0);
    let likeliest =
        |i: usize| (0..3).max_by(|&a, &b| table.x[(i, a)].total_cmp(&table.x[(i, b)])).unwrap();
    let classes = Classes::from_words((0..300).map(|i| ["ash", "elm", "oak"][likeliest(i)]));
    let settings = by(Method::Auto, LossKind::Logistic);
    let fits = Fitter::new(&settings).fit_classes(&table.dense(), &classes, None).unwrap();
    let model = Model::new(&settings, &fits, classes.labels());
    let is_right = |i: usize| {
        let decisions = model.decisions(&Vec::from_iter(table.x.row(i).iter().copied()));
        let chances = model.probabilities(&decisions).unwrap();
        assert_near(&[chances.iter().sum()], &[1.0], 1e-12, "the sum of the probabilities");
        assert!(chances.iter().all(|&chance| chance <= chances[model.class(&decisions)]));
        f64::from(model.class(&decisions) == likeliest(i))
    };
    assert!(mean((0..300).map(is_right)) > 0.95);
}
