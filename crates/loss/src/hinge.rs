//! The hinge loss.

use crate::elementwise::{clamp, map, within};
use crate::{Loss, Target};

/// `max(0, 1 - y u)` for a label `y` of -1 or 1: the loss of a support vector machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hinge;

impl Loss for Hinge {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| if y * u >= 1.0 { 0.0 } else { 1.0 - y * u });
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| if y * u >= 1.0 { 0.0 } else { -y });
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
        map(points, targets, out, |v, y| y * clamp(1.0, y * v, y * v + step));
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map(slopes, targets, out, |s, y| within(s * y, -1.0, 0.0, |s| s));
    }

    fn lipschitz(&self) -> Option<f64> {
        Some(1.0)
    }

    fn target(&self) -> Target {
        Target::Label
    }
}
