//! Huber's loss.

use crate::elementwise::{clamp, map, within};
use crate::{Loss, LossError};

/// `r^2 / 2` of the residual `r = y - u` up to `|r| = delta`, then `delta |r| - delta^2 / 2`.
///
/// ```
/// use momfit_loss::{Huber, Loss};
///
/// let mut values = [0.0; 2];
/// Huber::new(2.0)?.values(&[0.0, 0.0], &[1.0, 10.0], &mut values);
/// assert_eq!(values, [0.5, 18.0]);
/// # Ok::<(), momfit_loss::LossError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Huber {
    delta: f64,
}

impl Huber {
    /// The `delta`, in standard deviations, that is 95% as efficient as least squares under
    /// Gaussian noise.
    pub const EFFICIENT_DELTA: f64 = 1.345;

    /// The loss that turns linear at `delta`, which is positive and in the units of the target.
    pub fn new(delta: f64) -> Result<Self, LossError> {
        if delta > 0.0 && delta.is_finite() {
            Ok(Self { delta })
        } else {
            Err(LossError::Delta(delta))
        }
    }

    /// Where the loss turns linear.
    pub fn delta(&self) -> f64 {
        self.delta
    }
}

impl Loss for Huber {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| {
            let slope = clamp(u - y, -self.delta, self.delta);
            slope * (u - y - 0.5 * slope)
        });
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| clamp(u - y, -self.delta, self.delta));
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn curvatures(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| if (u - y).abs() <= self.delta { 1.0 } else { 0.0 });
    }

    fn prox(&self, points: &[f64], targets: &[f64], step: f64, out: &mut [f64]) {
        let (kept, moved) = (1.0 / (1.0 + step), step / (1.0 + step));
        let reach = step * self.delta;
        map(points, targets, out, |v, y| clamp(kept * v + moved * y, v - reach, v + reach));
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map(slopes, targets, out, |s, y| within(s, -self.delta, self.delta, |s| s * (y + 0.5 * s)));
    }

    fn lipschitz(&self) -> Option<f64> {
        Some(self.delta)
    }

    fn at_scale(&self, scale: f64) -> Option<Box<dyn Loss>> {
        Some(Box::new(Self::new(Self::EFFICIENT_DELTA * scale).ok()?))
    }
}
