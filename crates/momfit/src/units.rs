//! The units in which estimators see the target.

use momfit_median::{MAD_TO_SIGMA, median_in_place};

use crate::rows::{finite, gather, present, thin};
use crate::{LossKind, Method, Settings};

/// The rows from which the target's centre and spread are estimated. They need only be roughly
/// right, and a plain fit has no time for more.
const SAMPLE: usize = 1024;

/// The largest target that a solver sees, whose square still sums without overflow.
const LARGEST: f64 = 1e120;

/// The map `(y - centre) / unit`, and what it does to the objective.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Units {
    pub centre: f64,
    pub unit: f64,
    /// What one unit of the loss's derivative is to the user: `unit` for a quadratic loss, and 1
    /// for a linear one.
    pub slope: f64,
}

impl Units {
    /// For labels, and for a third party's loss, whose meaning other units might change.
    pub const UNCHANGED: Self = Self { centre: 0.0, unit: 1.0, slope: 1.0 };

    /// Units in which the bulk of the targets is of order 1, for a built-in loss.
    pub fn new(settings: &Settings, targets: &[f64], weights: &[f64]) -> Self {
        if settings.loss.classifies() {
            return Self::UNCHANGED;
        }
        let rows = present(weights);
        let mut sample = gather(targets, &thin(&rows, SAMPLE));
        let centre = if settings.intercept { median_in_place(&mut sample) } else { 0.0 };
        let largest =
            rows.iter().map(|&row| finite(targets[row] - centre).abs()).fold(0.0, f64::max);
        let mut unit = match typical_deviation(sample, centre) {
            Some(deviation) => finite(MAD_TO_SIGMA * deviation),
            None if largest > 0.0 => largest,
            None => 1.0,
        };
        // The other methods and losses treat all that is far out alike, so they can cap it.
        if settings.method == Method::Erm && settings.loss == LossKind::Squared {
            unit = unit.max(largest / LARGEST);
        }
        let is_quadratic = matches!(settings.loss, LossKind::Huber | LossKind::Squared);
        Self { centre, unit, slope: if is_quadratic { unit } else { 1.0 } }
    }

    /// The targets in these units.
    pub fn apply(&self, targets: &[f64]) -> Vec<f64> {
        let map = |y: &f64| ((y - self.centre) / self.unit).clamp(-LARGEST, LARGEST);
        targets.iter().map(map).collect()
    }

    /// A prediction, or an intercept, in the user's units.
    pub fn restore(&self, prediction: f64) -> f64 {
        finite(prediction * self.unit + self.centre)
    }

    /// A loss, an objective or a gap in the user's units.
    pub fn restore_loss(&self, loss: f64) -> f64 {
        finite(loss * self.unit * self.slope)
    }
}

/// The median distance from `centre` of the values that are not at it.
pub(crate) fn typical_deviation(mut values: Vec<f64>, centre: f64) -> Option<f64> {
    values.retain(|&value| value != centre);
    values.iter_mut().for_each(|value| *value = finite(*value - centre).abs());
    (!values.is_empty()).then(|| median_in_place(&mut values))
}
