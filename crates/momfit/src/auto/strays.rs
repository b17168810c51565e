//! Bad rows that reach into the bulk's residuals.
//!
//! Targets that have the wrong sign, or belong to other rows, look right wherever the prediction is
//! near the targets' level. No cut on the residual removes them there, and they shrink the fit.
//! A [`Mixture`] weighs each row by its prediction as well.

use momfit_median::{mad, median};

use super::fade;
use super::mixture::{Mixture, Point};
use super::verdict::Judge;
use super::weights::FAR;
use crate::Error;
use crate::rows::{gather, present, thin};

/// The rows beyond this many scales show which way the bad rows lean.
const DOUBTFUL: f64 = 2.0;

/// Strays fall short of a bold prediction, whereas noise falls to both sides. The excess must be
/// this many standard deviations.
const BEYOND_CHANCE: f64 = 2.0;

/// The predictions of strays spread over at least this many scales. Any line fits a cluster.
const SPREAD: f64 = 0.5;

/// The rows to which the mixture is fitted.
const SAMPLE: usize = 4096;

/// The probability that each row is no stray, if there are strays. The residuals of `predictions`
/// have this `scale`.
pub(super) fn chances(
    judge: &Judge<'_>,
    predictions: &[f64],
    scale: f64,
) -> Result<Option<Vec<f64>>, Error> {
    let task = &judge.task;
    if !task.has_plain_residuals() {
        return Ok(None);
    }
    let mut rows = thin(&present(task.weights), SAMPLE);
    let level = median(&gather(predictions, &rows), Some(&gather(task.weights, &rows)))?;
    let point = |i: usize| ((predictions[i] - level) / scale, (task.targets[i] - level) / scale);
    // Far rows also fall short where a relation levels off.
    rows.retain(|&i| judge.leverages[i] <= FAR);
    // A target beyond every prediction is bad in another way.
    let reach = rows.iter().map(|&i| point(i).0.abs()).fold(0.0, f64::max) + fade::END;
    rows.retain(|&i| point(i).1.abs() < reach);
    let points: Vec<Point> = rows.iter().map(|&i| point(i)).collect();
    if !lean(&points) {
        return Ok(None);
    }
    let start = points.iter().map(|&point| f64::from(!falls_short(point))).collect();
    let mixture = Mixture::fit(&points, &gather(task.weights, &rows), start);
    Ok(mixture.map(|mixture| (0..predictions.len()).map(|i| mixture.trust(point(i))).collect()))
}

/// Whether the doubtful rows pull the fit towards a constant, and are no mere cluster.
fn lean(points: &[Point]) -> bool {
    let doubtful = || points.iter().filter(|&&(u, y)| (y - u).abs() > DOUBTFUL && u.abs() > 1.0);
    let count = doubtful().count() as f64;
    let short: Vec<f64> = doubtful().filter(|&&point| falls_short(point)).map(|p| p.0).collect();
    2.0 * short.len() as f64 - count > BEYOND_CHANCE * count.sqrt()
        && mad(&short, None).is_ok_and(|spread| spread > SPREAD)
}

/// Whether a row is doubtful, and on the level's side of its prediction.
fn falls_short((prediction, target): Point) -> bool {
    (prediction - target) * prediction.signum() > DOUBTFUL
}
