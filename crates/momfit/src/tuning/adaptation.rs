//! A penalty that spares the coefficients that are clearly not zero.

use momfit_norm::Norm;

use super::parts::{Parts, Spared};
use crate::Error;

/// A smaller share changes no fit, and leaves a penalty too near rounding for a gap to be proven.
const LEAST_SHARE: f64 = 1e-6;

/// Reweights the parts that a norm switches on and off: columns, or groups of them.
///
/// A part of size `t`, which its penalty alone would shrink by `s`, keeps the share
/// `1 / (1 + t / s)^2` of that penalty. So a part at zero stays there unless the plain fit would
/// take it up, a marginal one fades as the step is repeated, and a clear one is hardly shrunk.
pub(crate) struct Adaptation {
    pub parts: Parts,
    pub spared: Spared,
    /// The curvature of the mean loss along each column.
    pub curvatures: Vec<f64>,
}

impl Adaptation {
    /// The norm for a fit at `lambda` that follows one with these `slopes`.
    pub fn norm(&self, slopes: &[f64], lambda: f64) -> Result<Box<dyn Norm>, Error> {
        self.parts.norm(|columns, weight| {
            let size = columns.iter().map(|&j| slopes[j].powi(2)).sum::<f64>().sqrt();
            let curvature = columns.iter().map(|&j| self.curvatures[j]).sum::<f64>();
            let clarity = size * curvature / columns.len() as f64 / (lambda * weight);
            let share = if clarity > 0.0 { (1.0 + clarity).powi(-2).max(LEAST_SHARE) } else { 1.0 };
            weight * share.min(self.spared.share(columns))
        })
    }
}
