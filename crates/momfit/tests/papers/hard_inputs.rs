use momfit::{Data, Fitter, LossKind, Penalty, Settings};
use momfit_sim::{Scenario, Task};

use crate::{METHODS, clean_error, design, error, fit, generate, scenario, settings};

#[test]
fn every_loss_and_penalty_finds_the_signal() {
    let (losses, penalties) = (LossKind::NAMES.iter().cycle(), Penalty::NAMES);
    for (loss, penalty) in losses.zip(penalties) {
        let (loss, penalty): (LossKind, Penalty) =
            (loss.parse().unwrap(), penalty.parse().unwrap());
        let task = if loss.classifies() { Task::Classification } else { Task::Regression };
        let data =
            Scenario { task, n: 200, p: 6, s: 3, ..scenario("gauss+spike3") }.generate(0).unwrap();
        for method in METHODS {
            let (groups, shape) = (Some(vec![0, 0, 1, 1, 2, 2]), Some((2, 3)));
            let fit = fit(
                &data.x,
                &data.y,
                &Settings { loss, penalty, groups, shape, ..settings(method) },
            );
            let error = data.direction_error(&fit.predictor.coefficients);
            assert!(error < 0.45, "{method} with {loss} and {penalty}: {error}");
        }
    }
}

#[test]
fn values_of_any_size_are_survived() {
    let mut data = generate("gauss");
    for row in 0..15 {
        let size = 10f64.powi(20 * (row as i32 + 1)) * if row % 2 == 0 { 1.0 } else { -1.0 };
        data.corrupted[row] = true;
        data.y[row] = size;
        if row % 3 > 0 {
            data.x[row..].iter_mut().step_by(data.n).for_each(|cell| *cell *= size);
        }
    }
    for method in METHODS {
        for loss in [LossKind::Huber, LossKind::Squared] {
            let ratio = error(&data, &Settings { loss, ..settings(method) }) / clean_error(&data);
            assert!(ratio < 2.5, "{method} with {loss}: {ratio}");
        }
    }
}

#[test]
fn the_smallest_tables_give_finite_fits() {
    for method in METHODS {
        for (rows, columns) in [(1, 1), (2, 1), (3, 0), (3, 5), (6, 2), (7, 30), (30, 0)] {
            let x: Vec<f64> = (0..rows * columns).map(|k| f64::from(k * k).sin()).collect();
            let y: Vec<f64> = (0..rows).map(|k| f64::from(k).cos()).collect();
            let fit = fit(&x, &y, &settings(method));
            let numbers = fit.predictor.coefficients.iter().chain(&fit.outlier_scores);
            assert!(
                numbers.chain([&fit.lambda]).all(|x| x.is_finite()),
                "{method}, {rows} x {columns}"
            );
        }
    }
}

#[test]
fn rows_of_weight_zero_have_no_effect() {
    let (clean, spoiled) = (generate("gauss"), generate("gauss+lever30"));
    let weights: Vec<f64> = spoiled.corrupted.iter().map(|&bad| f64::from(!bad)).collect();
    for method in METHODS {
        let [a, b] = [&clean, &spoiled].map(|data| {
            let data = Data {
                design: &design(&data.x, data.n),
                targets: &data.y,
                weights: Some(&weights),
            };
            Fitter::new(&settings(method)).fit(data).unwrap().predictor.coefficients
        });
        assert!(a.iter().zip(&b).all(|(a, b)| (a - b).abs() < 1e-6), "{method}: {a:?}, {b:?}");
    }
}

#[test]
fn a_rare_class_keeps_its_share() {
    let scenario = Scenario { task: Task::Classification, n: 600, ..scenario("imbalanced") };
    let data = scenario.generate(0).unwrap();
    for method in METHODS {
        let fit = fit(&data.x, &data.y, &Settings { loss: LossKind::Logistic, ..settings(method) });
        let predictions = data.predict(&fit.predictor.coefficients, fit.predictor.intercept);
        let share = predictions.iter().map(|u| 1.0 / (1.0 + (-u).exp())).sum::<f64>() / 600.0;
        assert!((0.03..0.07).contains(&share), "{method}: {share}");
    }
}
