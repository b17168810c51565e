//! The quantile loss.

use crate::elementwise::{clamp, map, within};
use crate::{Loss, LossError};

/// `max(q r, (q - 1) r)` of the residual `r = y - u`. It estimates the quantile `q`.
///
/// ```
/// use momfit_loss::{Loss, Quantile};
///
/// let mut values = [0.0; 2];
/// Quantile::new(0.75)?.values(&[0.0, 0.0], &[4.0, -4.0], &mut values);
/// assert_eq!(values, [3.0, 1.0]);
/// # Ok::<(), momfit_loss::LossError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantile {
    q: f64,
}

impl Quantile {
    /// The loss for the quantile `q`, strictly between 0 and 1.
    pub fn new(q: f64) -> Result<Self, LossError> {
        if q > 0.0 && q < 1.0 { Ok(Self { q }) } else { Err(LossError::Quantile(q)) }
    }

    /// The quantile that it estimates.
    pub fn quantile(&self) -> f64 {
        self.q
    }

    #[inline(always)]
    fn derivative(&self, u: f64, y: f64) -> f64 {
        (if u > y { 1.0 - self.q } else { 0.0 }) - (if u < y { self.q } else { 0.0 })
    }
}

impl Loss for Quantile {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| self.derivative(u, y) * (u - y));
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        map(predictions, targets, out, |u, y| self.derivative(u, y));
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
        let (down, up) = (step * (1.0 - self.q), step * self.q);
        map(points, targets, out, |v, y| clamp(y, v - down, v + up));
    }

    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        map(slopes, targets, out, |s, y| within(s, -self.q, 1.0 - self.q, |s| s * y));
    }

    fn lipschitz(&self) -> Option<f64> {
        Some(self.q.max(1.0 - self.q))
    }

    fn allows_trimming(&self) -> bool {
        false
    }
}
