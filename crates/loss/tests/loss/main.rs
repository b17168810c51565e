//! The losses against their definitions. The crate `momfit-laws` ties the other methods to these.

use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, LossError, Quantile, Squared};

fn values(loss: &dyn Loss, predictions: [f64; 3], targets: [f64; 3]) -> [f64; 3] {
    let mut out = [f64::NAN; 3];
    loss.values(&predictions, &targets, &mut out);
    out
}

#[test]
fn values_follow_the_definitions() {
    let (u, y) = ([1.0, 1.0, 1.0], [-3.0, 1.0, 2.0]);
    assert_eq!(values(&Squared, u, y), [8.0, 0.0, 0.5]);
    assert_eq!(values(&Huber::new(2.0).unwrap(), u, y), [6.0, 0.0, 0.5]);
    assert_eq!(values(&Absolute, u, y), [4.0, 0.0, 1.0]);
    assert_eq!(values(&Quantile::new(0.75).unwrap(), u, y), [1.0, 0.0, 0.75]);
    assert_eq!(values(&Hinge, [3.0, 3.0, 0.25], [1.0, -1.0, 1.0]), [0.0, 4.0, 0.75]);
}

#[test]
fn the_logistic_loss_matches_the_standard_library_to_a_few_bits() {
    let margins: Vec<f64> =
        (-20_000..=20_000).map(|k| 700.0 * (f64::from(k) / 2e4).powi(5)).collect();
    let labels = vec![1.0; margins.len()];
    let chances: Vec<f64> = margins.iter().map(|m| 1.0 / (1.0 + m.exp())).collect();
    let slopes: Vec<f64> = chances.iter().map(|chance| -chance).collect();
    let mut found = vec![0.0; margins.len()];
    let compare = |found: &[f64], expected: &dyn Fn(usize) -> f64| {
        for (i, found) in found.iter().enumerate() {
            let (margin, expected) = (margins[i], expected(i));
            assert!(
                (found - expected).abs() <= 2e-15 * expected.abs(),
                "{found} for {expected} at {margin}"
            );
        }
    };
    Logistic.values(&margins, &labels, &mut found);
    compare(&found, &|i| (-margins[i]).exp().ln_1p());
    Logistic.derivatives(&margins, &labels, &mut found);
    compare(&found, &|i| slopes[i]);
    Logistic.curvatures(&margins, &labels, &mut found);
    compare(&found, &|i| 0.25 / (0.5 * margins[i]).cosh().powi(2));
    Logistic.conjugates(&slopes, &labels, &mut found);
    let x_ln_x = |x: f64| if x == 0.0 { 0.0 } else { x * x.ln() };
    compare(&found, &|i| x_ln_x(chances[i]) + x_ln_x(1.0 - chances[i]));
}

#[test]
fn probabilities_are_valid_at_any_margin() {
    let chances =
        [f64::MIN, -1000.0, 0.0, 1000.0, f64::MAX].map(|u| Logistic.probability(u).unwrap());
    assert_eq!(chances, [0.0, 0.0, 0.5, 1.0, 1.0]);
    assert_eq!(Hinge.probability(1.0), None);
}

#[test]
fn a_prediction_that_is_not_a_number_has_no_loss() {
    let (huber, quantile) = (Huber::new(1.0).unwrap(), Quantile::new(0.1).unwrap());
    for loss in [&Squared as &dyn Loss, &huber, &Absolute, &quantile, &Logistic, &Hinge] {
        assert!(values(loss, [f64::NAN; 3], [1.0, -1.0, 1.0]).iter().all(|value| value.is_nan()));
    }
}

#[test]
fn bad_parameters_are_refused_with_their_value() {
    for delta in [0.0, -1.0, f64::INFINITY] {
        assert_eq!(Huber::new(delta), Err(LossError::Delta(delta)));
    }
    for q in [0.0, 1.0, -0.5] {
        assert_eq!(Quantile::new(q), Err(LossError::Quantile(q)));
    }
    assert!(Huber::new(f64::NAN).is_err() && Quantile::new(f64::NAN).is_err());
}

#[test]
fn bad_targets_are_found() {
    assert_eq!(Logistic.first_bad_target(&[1.0, -1.0, 0.0]), Some(2));
    assert_eq!(Squared.first_bad_target(&[0.0, f64::NAN]), Some(1));
}

#[test]
fn huber_follows_the_residual_scale() {
    let tuned = Huber::new(1.0).unwrap().at_scale(2.0).unwrap();
    assert_eq!(tuned.lipschitz(), Some(2.69));
}
