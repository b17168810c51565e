//! Regularized empirical risk minimization.

use momfit_median::{MAD_TO_SIGMA, median};

use crate::residuals::EXACT_FIT;
use crate::rows::gather;
use crate::tuning::{Search, Step};
use crate::{Error, Estimate, Estimator, Lambdas, PathPoint, Scaling, Task};

/// At a given lambda, the residual scale has settled when a refit moves it by less than this share.
const SETTLED: f64 = 0.01;

/// The same where each refit is a whole cross-validation, whose own noise is larger.
const ROUGHLY_SETTLED: f64 = 0.25;

/// The most refits that the residual scale gets. It seldom needs more than three.
const MAX_REFITS: usize = 12;

/// The objective as it stands, with no protection from outliers.
///
/// Columns are scaled by their weighted standard deviation. An unset lambda is chosen by ordinary
/// cross-validation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Erm;

impl Estimator for Erm {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        let (mut estimate, scaling, loss_scale) = standardized(task, |task| match task.lambda {
            Some(lambda) => {
                let step = Step::new(lambda, task.settings.relaxation.unwrap_or(1.0));
                step.estimate(task, None)
            }
            None => Search::plain(task)?.finish(task, 1.0),
        })?;
        estimate.loss_scale = loss_scale;
        Ok(match scaling {
            Some(scaling) => estimate.unscale(&scaling),
            None => estimate,
        })
    }
}

impl Erm {
    pub(crate) fn path(task: &Task<'_>, lambdas: Lambdas<'_>) -> Result<Vec<PathPoint>, Error> {
        let (mut path, scaling, _) = standardized(task, |task| {
            let lambdas = match lambdas {
                Lambdas::Given(lambdas) => lambdas.to_vec(),
                Lambdas::Automatic { count, ratio } => {
                    let largest = task.largest_lambda(&task.null_fit()?.coefficients);
                    let steps = (count - 1).max(1) as f64;
                    (0..count).map(|k| largest * ratio.powf(k as f64 / steps)).collect()
                }
            };
            let mut path = Vec::with_capacity(lambdas.len());
            task.solver.trace(&task.problem(0.0), &lambdas, &task.control, &mut |solution| {
                path.push(PathPoint::new(lambdas[path.len()], solution));
            })?;
            Ok(path)
        })?;
        if let Some(scaling) = scaling {
            path.iter_mut().for_each(|point| point.unscale(&scaling));
        }
        Ok(path)
    }
}

/// Runs `work` on scaled columns and a tuned loss, and returns its result with that scaling and
/// the scale of the loss. A plain fit needs neither, and reads no entry here.
fn standardized<T>(
    task: &Task<'_>,
    work: impl FnOnce(&Task<'_>) -> Result<T, Error>,
) -> Result<(T, Option<Scaling>, f64), Error> {
    let scaling = task.settings.standardize.then(|| Scaling::standard(task)).transpose()?;
    let scaling = scaling.map(|(scaling, _)| scaling);
    let scaled = scaling.as_ref().map(|scaling| scaling.apply(task.design));
    let task = Task { design: scaled.as_deref().unwrap_or(task.design), ..*task };
    let scale = if task.tunes_loss { settled_scale(&task)? } else { 1.0 };
    let result = work(&Task { loss: &*task.loss_at(scale), tunes_loss: false, ..task })?;
    Ok((result, scaling, scale))
}

/// The residual scale that a fit leaves when its loss is tuned to that very scale. Without a
/// lambda the residuals are held-out ones, which overfitting cannot shrink.
fn settled_scale(task: &Task<'_>) -> Result<f64, Error> {
    // Many targets at the median, such as zeros, would make the scale 0.
    let middle = median(task.targets, Some(task.weights))?;
    let scale_of = |predictions: &[(usize, f64)]| {
        let (rows, predictions): (Vec<usize>, Vec<f64>) =
            predictions.iter().copied().filter(|&(row, _)| task.targets[row] != middle).unzip();
        let residuals =
            Task { targets: &gather(task.targets, &rows), ..*task }.residuals(&predictions);
        let sizes: Vec<f64> = residuals.into_iter().map(f64::abs).collect();
        median(&sizes, Some(&gather(task.weights, &rows))).map(|size| MAD_TO_SIGMA * size).ok()
    };
    let null: Vec<_> = (0..task.targets.len()).map(|row| (row, middle)).collect();
    let Some(mut scale) = scale_of(&null) else { return Ok(1.0) };
    let floor = EXACT_FIT * scale;
    let mut session = task.solver.session(&task.problem(0.0));
    let mut fit = None;
    for _ in 0..MAX_REFITS {
        let task = Task { loss: &*task.loss_at(scale), ..*task };
        let (predictions, settled) = match task.lambda {
            None => (Search::plain(&task)?.held_out, ROUGHLY_SETTLED),
            Some(lambda) => {
                let solution = session.solve(&task.problem(lambda), fit.as_ref(), &task.control)?;
                let predictions = fit.insert(solution.coefficients).predict(task.design);
                (predictions.into_iter().enumerate().collect(), SETTLED)
            }
        };
        let next = scale_of(&predictions).map_or(scale, |next| next.max(floor));
        let change = next / std::mem::replace(&mut scale, next) - 1.0;
        if change.abs() < settled {
            break;
        }
    }
    Ok(scale)
}
