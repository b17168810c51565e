//! The centre and scale of each column.

mod profile;
mod standard;

use momfit_solve::{Coefficients, Design};

pub(crate) use profile::leverage_weight;
pub use profile::{Profile, column_scales, leverages};

use crate::Task;
use crate::rows::finite;

/// The map `(x - centre) / scale` of each column.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    centres: Vec<f64>,
    /// Infinite for a column that carries nothing.
    scales: Vec<f64>,
}

impl Scaling {
    /// The scaling that the settings and the norm of `task` allow, for columns with these centres
    /// and spreads. A constant column has spread 0.
    fn new(task: &Task<'_>, mut centres: Vec<f64>, spreads: &[f64]) -> Self {
        let (settings, is_shared) = (task.settings, task.norm.shares_scale());
        let mut scales = spreads.to_vec();
        if !settings.intercept {
            // A constant column is then the model's only way to move its level.
            for (scale, centre) in scales.iter_mut().zip(&mut centres) {
                *scale = if *scale > 0.0 { *scale } else { centre.abs() };
                *centre = 0.0;
            }
        }
        let common = match settings.standardize {
            false => Some(1.0),
            true if is_shared => {
                Some(crate::units::typical_deviation(scales.clone(), 0.0).unwrap_or(1.0))
            }
            true => None,
        };
        for scale in &mut scales {
            *scale = if *scale > 0.0 { common.unwrap_or(*scale) } else { f64::INFINITY };
        }
        Self { centres, scales }
    }

    /// The scaled view of `design`.
    pub fn apply<'a>(&self, design: &'a dyn Design) -> Box<dyn Design + 'a> {
        design.scaled(&self.centres, &self.scales)
    }

    /// The same function as `scaled`, of the unscaled columns.
    pub fn restore(&self, scaled: &Coefficients) -> Coefficients {
        let mut restored = scaled.clone();
        restored.intercept -= self.restore_slopes(restored.slopes.iter_mut().enumerate());
        restored
    }

    /// The same function as `unscaled`, of the scaled columns: the inverse of [`Self::restore`].
    pub(crate) fn convert(&self, unscaled: Coefficients) -> Coefficients {
        let mut scaled = unscaled;
        for (j, slope) in scaled.slopes.iter_mut().enumerate() {
            scaled.intercept = finite(scaled.intercept + *slope * self.centres[j]);
            *slope = if self.scales[j].is_finite() { finite(*slope * self.scales[j]) } else { 0.0 };
        }
        scaled
    }

    /// Unscales the slopes of these columns, and returns what the intercept must lose.
    pub(crate) fn restore_slopes<'s>(
        &self,
        slopes: impl Iterator<Item = (usize, &'s mut f64)>,
    ) -> f64 {
        slopes.fold(0.0, |shift, (j, slope)| {
            *slope = finite(*slope / self.scales[j]) + 0.0;
            finite(shift + *slope * self.centres[j])
        })
    }
}
