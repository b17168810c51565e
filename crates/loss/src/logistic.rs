//! The logistic loss.

use crate::elementwise::{map, map_wide, within};
use crate::exp_log::{decay, ln_1p, x_ln_x};
use crate::{Loss, Target};

/// `log(1 + exp(-y u))` for a label `y` of -1 or 1. The prediction `u` is the log-odds of 1.
///
/// ```
/// use momfit_loss::{Logistic, Loss};
///
/// let mut values = [0.0; 2];
/// Logistic.values(&[1000.0, 1000.0], &[1.0, -1.0], &mut values);
/// assert_eq!(values, [0.0, 1000.0]);
/// assert_eq!(Logistic.probability(0.0), Some(0.5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Logistic;

#[inline(always)]
fn sigmoid(x: f64) -> f64 {
    let e = decay(x);
    (if x >= 0.0 { 1.0 } else { e }) / (1.0 + e)
}

#[inline(always)]
fn value(u: f64, y: f64) -> f64 {
    (if y * u < 0.0 { u.abs() } else { 0.0 }) + ln_1p(decay(u))
}

#[inline(always)]
fn derivative(u: f64, y: f64) -> f64 {
    -y * sigmoid(-y * u)
}

#[inline(always)]
fn curvature(u: f64, _: f64) -> f64 {
    let e = decay(u);
    e / ((1.0 + e) * (1.0 + e))
}

#[inline(always)]
fn conjugate(slope: f64, y: f64) -> f64 {
    within(
        -slope * y,
        0.0,
        1.0,
        #[inline(always)]
        |chance| x_ln_x(chance) + x_ln_x(1.0 - chance),
    )
}

/// The margin `m` that solves `m = start + step * sigmoid(-m)`.
fn prox_margin(start: f64, step: f64) -> f64 {
    // The equation is symmetric about 0, and concave above it, where Newton's method rises to the
    // root from any point below.
    let (side, start) =
        if start + 0.5 * step < 0.0 { (-1.0, -(start + step)) } else { (1.0, start) };
    let mut margin = start.max(0.0);
    loop {
        let pull = sigmoid(-margin);
        let next = margin + (start - margin + step * pull) / (1.0 + step * pull * (1.0 - pull));
        if next > margin {
            margin = next;
        } else {
            return side * margin;
        }
    }
}

impl Loss for Logistic {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map_wide(predictions, targets, out, value);
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map_wide(predictions, targets, out, derivative);
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn curvatures(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map_wide(predictions, targets, out, curvature);
    }

    fn prox(&self, points: &[f64], targets: &[f64], step: f64, out: &mut [f64]) {
        map(points, targets, out, |v, y| y * prox_margin(y * v, step));
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map_wide(slopes, targets, out, conjugate);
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

    fn log_odds(&self, prediction: f64) -> Option<f64> {
        Some(prediction)
    }
}
