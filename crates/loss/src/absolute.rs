//! The absolute loss.

use crate::Loss;
use crate::elementwise::{clamp, map, within};

/// `|r|` of the residual `r = y - u`. It estimates a median.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Absolute;

impl Loss for Absolute {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| (u - y).abs());
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| if u == y { 0.0 } else { 1f64.copysign(u - y) });
    }

    fn is_smooth(&self) -> bool {
        false
    }

    fn is_v_shaped(&self) -> bool {
        true
    }

    fn curvatures(&self, _predictions: &[f64], _targets: &[f64], out: &mut [f64]) {
        out.fill(0.0);
    }

    fn prox(&self, points: &[f64], targets: &[f64], step: f64, out: &mut [f64]) {
        map(points, targets, out, |v, y| clamp(y, v - step, v + step));
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map(slopes, targets, out, |s, y| within(s, -1.0, 1.0, |s| s * y));
    }

    fn lipschitz(&self) -> Option<f64> {
        Some(1.0)
    }

    fn allows_trimming(&self) -> bool {
        false
    }
}
