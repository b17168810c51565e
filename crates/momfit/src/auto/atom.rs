//! A target that is one value but for a few rows that nothing predicts.

use crate::residuals::EXACT_FIT;
use crate::rows::{finite, mean};
use crate::validation::mean_and_error;
use crate::{Error, Estimate, Task, Validation};

/// The share of the rows at one value from which the others may be mere slips. A larger minority
/// is part of the target, whether or not it can be predicted.
const SHARE: f64 = 0.8;

/// The standard errors by which a fit must beat the null model to show that it predicts something.
const EVIDENCE: f64 = 2.0;

/// The constant fit, with every other row flagged, if nearly all targets are one value and the
/// cross-validation found nothing that predicts the rest.
pub(super) fn constant(
    task: &Task<'_>,
    validation: Option<&Validation>,
) -> Result<Option<Estimate>, Error> {
    let applies =
        task.has_plain_residuals() && task.loss.allows_trimming() && task.settings.intercept;
    let Some(validation) = validation.filter(|_| applies && task.lambda.is_none()) else {
        return Ok(None);
    };
    let level = momfit_median::median(task.targets, Some(task.weights))?;
    let (null, chosen) = (&validation.candidates[0], &validation.candidates[validation.chosen]);
    let gains: Vec<f64> =
        null.fold_scores.iter().zip(&chosen.fold_scores).map(|(a, b)| a - b).collect();
    let (gain, error) = mean_and_error(&gains);
    let is_predicted = gain > EVIDENCE * error || chosen.score < null.score / 2.0;
    if is_predicted
        || mean(task.targets.iter().map(|&y| f64::from(y == level)), task.weights) < SHARE
    {
        return Ok(None);
    }
    let mut estimate = Estimate::constant(task, level);
    let misfits: Vec<f64> = task.targets.iter().map(|y| (y - level).abs()).collect();
    let smallest = misfits.iter().copied().filter(|&misfit| misfit > 0.0).fold(1.0, f64::min);
    let scale = (EXACT_FIT * smallest).max(f64::MIN_POSITIVE);
    estimate.scores =
        Some((scale, misfits.into_iter().map(|misfit| finite(misfit / scale)).collect()));
    (estimate.lambda, estimate.loss_scale) = (null.lambda, scale);
    Ok(Some(estimate))
}
