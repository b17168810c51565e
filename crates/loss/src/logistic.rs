//! The logistic loss.

use crate::elementwise::{map, within};
use crate::{Loss, Target};

/// `log(1 + exp(-y u))` for a label `y` of -1 or 1. The prediction `u` is the log-odds of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Logistic;

fn sigmoid(x: f64) -> f64 {
    let e = (-x.abs()).exp();
    (if x >= 0.0 { 1.0 } else { e }) / (1.0 + e)
}

impl Loss for Logistic {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| (-y * u).max(0.0) + (-u.abs()).exp().ln_1p());
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| -y * sigmoid(-y * u));
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn curvatures(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, _| {
            let e = (-u.abs()).exp();
            e / ((1.0 + e) * (1.0 + e))
        });
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        let x_ln_x = |x: f64| if x > 0.0 { x * x.ln() } else { 0.0 };
        map(slopes, targets, out, |s, y| within(-s * y, 0.0, 1.0, |a| x_ln_x(a) + x_ln_x(1.0 - a)));
    }

    fn lipschitz(&self) -> Option<f64> {
        Some(1.0)
    }

    fn target(&self) -> Target {
        Target::Label
    }

    fn probability(&self, prediction: f64) -> Option<f64> {
        Some(sigmoid(prediction))
    }
}
