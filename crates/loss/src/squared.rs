//! The squared loss.

use crate::Loss;
use crate::elementwise::map;

/// `r^2 / 2` of the residual `r = y - u`. It estimates a mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squared;

impl Loss for Squared {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| 0.5 * (u - y) * (u - y));
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| u - y);
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn curvatures(&self, _predictions: &[f64], _targets: &[f64], out: &mut [f64]) {
        out.fill(1.0);
    }

    fn prox(&self, points: &[f64], targets: &[f64], step: f64, out: &mut [f64]) {
        let (kept, moved) = (1.0 / (1.0 + step), step / (1.0 + step));
        map(points, targets, out, |v, y| kept * v + moved * y);
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map(slopes, targets, out, |s, y| s * (y + 0.5 * s));
    }

    fn is_quadratic(&self) -> bool {
        true
    }
}
