//! How trust falls as a row's score rises.

use super::verdict::Judge;
use super::weights::FAR;
use crate::rows::{mean, present};

/// The rows beyond this score show which way the bad rows lean.
const DOUBTFUL: f64 = 2.0;

/// Targets that belong to other rows, or have the wrong sign, fall short of a bold prediction.
/// Noise falls to both sides. The excess must be this many standard deviations,
const BEYOND_CHANCE: f64 = 2.5;

/// and among the rows that still have a weight, this share of all rows. Fewer bias a fit by less
/// than a stricter fade would cost it.
const MATERIAL: f64 = 0.02;

/// Trust falls from 1 to 0 between two scores. A hard cut would cost efficiency, since rows near
/// it would stay on whichever side the last fit put them.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub start: f64,
    end: f64,
}

impl Fade {
    /// It costs Gaussian noise next to nothing.
    pub const USUAL: Self = Self { start: 2.75, end: 4.5 };

    /// For bad rows that reach into the bulk's residuals.
    const STRICT: Self = Self { start: 1.5, end: 3.0 };

    /// The strict fade if the doubtful rows pull the fit towards a constant. `residuals` go with
    /// `predictions`, and have this `scale`.
    pub fn choose(judge: &Judge<'_>, predictions: &[f64], residuals: &[f64], scale: f64) -> Self {
        let task = &judge.task;
        let score = |i: usize| residuals[i].abs() / scale;
        let bulk = |i: usize| if score(i) < DOUBTFUL { task.weights[i] } else { 0.0 };
        let level =
            mean(task.targets.iter().copied(), &Vec::from_iter((0..residuals.len()).map(bulk)));
        let (mut count, mut excess, mut weighted) = (0.0, 0.0, 0.0);
        // Far rows also fall short where a relation levels off.
        for i in present(task.weights).into_iter().filter(|&i| judge.leverages[i] <= FAR) {
            let boldness = predictions[i] - level;
            if score(i) >= DOUBTFUL && boldness.abs() > scale {
                let lean = -residuals[i].signum() * boldness.signum();
                (count, excess) = (count + 1.0, excess + lean);
                weighted += if score(i) < Self::USUAL.end { lean } else { 0.0 };
            }
        }
        let leans =
            excess > BEYOND_CHANCE * f64::sqrt(count) && weighted > MATERIAL * task.rows() as f64;
        if leans && task.has_plain_residuals() { Self::STRICT } else { Self::USUAL }
    }

    pub fn trust(self, score: f64) -> f64 {
        ((self.end - score) / (self.end - self.start)).clamp(0.0, 1.0)
    }
}
