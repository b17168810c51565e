//! Suiting the Huber loss to the tails of the noise.

use momfit_loss::Huber;

use super::fade;
use crate::rows::mean;

/// A delta, in residual scales, that suits heavy tails.
const NARROW_DELTA: f64 = 0.7;

/// A delta that suits Gaussian noise.
pub(super) const WIDE_DELTA: f64 = 2.2;

/// The slope of the influence is measured over this many scales to either side.
const WINDOW: f64 = 0.3;

/// Another delta must promise a variance lower by this over the root of the number of rows.
const MARGIN: f64 = 0.5;

/// The delta, in residual scales, under which rows with these `scores` give the estimate of least
/// variance.
pub(super) fn best_delta(scores: &[f64], weights: &[f64]) -> f64 {
    let variance = |delta: f64| {
        let influence = |z: f64| z.clamp(-delta, delta) * fade::trust(z.abs());
        let slope = |&z: &f64| (influence(z + WINDOW) - influence(z - WINDOW)) / (2.0 * WINDOW);
        let power = mean(scores.iter().map(|&z| influence(z).powi(2)), weights);
        power / mean(scores.iter().map(slope), weights).max(f64::EPSILON).powi(2)
    };
    let rows = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
    let usual =
        (Huber::EFFICIENT_DELTA, variance(Huber::EFFICIENT_DELTA) * (1.0 - MARGIN / rows.sqrt()));
    let others = [NARROW_DELTA, WIDE_DELTA].map(|delta| (delta, variance(delta)));
    others.into_iter().fold(usual, |best, other| if other.1 < best.1 { other } else { best }).0
}
