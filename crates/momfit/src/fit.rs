//! The result of a fit.

use momfit_loss::Huber;
use momfit_median::median;
use momfit_solve::{Coefficients, Status};

use crate::mom::parameters;
use crate::residuals::label_score;
use crate::rows::{finite, gather, mean};
use crate::tournament::Record;
use crate::units::Units;
use crate::{Error, Estimate, OUTLIER_SCORE, PathPoint, Predictor, Ruler, Task, Validation};

/// A fitted function, what was chosen on the way to it, and what it says of each row. Everything
/// is in the user's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The coefficients and the intercept.
    pub predictor: Predictor,
    /// The strength of the norm.
    pub lambda: f64,
    /// The share of the penalty that the last solve kept: 1 for a fit that is not relaxed.
    pub relaxation: f64,
    /// The number of blocks; for `auto`, that of the pilot that won.
    pub blocks: usize,
    /// The parameter of the built-in Huber loss.
    pub delta: Option<f64>,
    /// How the last solve ended.
    pub status: Status,
    /// The objective of the last solve.
    pub objective: f64,
    /// A bound on how far that is above its optimum. `mom-gda` has none.
    pub dual_gap: Option<f64>,
    /// The steps of the last solve.
    pub iterations: usize,
    /// The robust standard deviation of the residuals; 1 for labels.
    pub residual_scale: f64,
    /// Each target less its fitted value; for labels, the deviance residual.
    pub residuals: Vec<f64>,
    /// How suspect each row is: about the size of its residual in residual scales.
    pub outlier_scores: Vec<f64>,
    /// Whether a row of positive weight has a score above [`OUTLIER_SCORE`].
    pub outliers: Vec<bool>,
    /// How often each row's block was central, from 0 to 1. A corrupted row's seldom is.
    pub depths: Vec<f64>,
    /// The error of held-out predictions on the rows that are not flagged: the mean absolute error,
    /// or for labels the share that is wrong. There is none without cross-validation.
    pub held_out_error: Option<f64>,
    /// The same error for the best constant.
    pub null_error: Option<f64>,
    /// The cross-validation curve, if there was one.
    pub validation: Option<Validation>,
    /// The unrelaxed fits at the lambdas that were tried, solved loosely.
    pub path: Vec<PathPoint>,
    /// How far the best challenger that was found still beats a minmax fit, in the objective's units.
    pub margin: Option<f64>,
    /// The length of the last steps of `mom-gda`, on scaled columns and targets.
    pub step: Option<f64>,
    /// Iterates of `mom-gda`, ever further apart, each with the number of its iteration.
    pub iterates: Vec<(usize, Predictor)>,
    /// Who played in the tournament, and why the winner won.
    pub tournament: Option<Record>,
}

impl Fit {
    /// Whether the last solve reached the tolerance.
    pub fn converged(&self) -> bool {
        self.status == Status::Converged
    }

    /// The flagged rows, counted from 0.
    pub fn outlier_rows(&self) -> Vec<usize> {
        (0..self.outliers.len()).filter(|&row| self.outliers[row]).collect()
    }

    /// Puts an estimate of `task` in the user's units. It leaves `delta` unset.
    pub(crate) fn new(
        task: &Task<'_>,
        units: &Units,
        mut estimate: Estimate,
    ) -> Result<Self, Error> {
        let residuals = task.residuals(&estimate.predictions);
        let (scale, outlier_scores) = match estimate.scores.take() {
            Some(scores) => scores,
            None => task.outlier_scores(
                &estimate.predictions,
                parameters(&estimate.solution.coefficients),
            )?,
        };
        let rows = outlier_scores.iter().zip(task.weights);
        let outliers: Vec<bool> =
            rows.map(|(&score, &w)| score > OUTLIER_SCORE && w > 0.0).collect();
        estimate.held_out.retain(|&(row, _)| !outliers[row]);
        let errors = held_out_errors(task, &estimate.held_out)?;
        estimate.validation.iter_mut().for_each(|validation| validation.restore(units));
        estimate.tournament.iter_mut().for_each(|record| record.restore(units));
        estimate.path.iter_mut().for_each(|point| point.restore(units));

        let (solution, resize) = (estimate.solution, |x: f64| finite(x * units.unit));
        let restore = |fit: Coefficients| Predictor {
            intercept: units.restore(fit.intercept),
            coefficients: fit.slopes.into_iter().map(resize).collect(),
        };
        Ok(Self {
            predictor: restore(solution.coefficients),
            lambda: task.settings.lambda.unwrap_or(finite(estimate.lambda * units.slope)),
            relaxation: estimate.relaxation,
            blocks: estimate.blocks,
            delta: None,
            status: solution.status,
            objective: units.restore_loss(solution.objective),
            dual_gap: (!solution.dual_gap.is_nan()).then(|| units.restore_loss(solution.dual_gap)),
            iterations: solution.iterations,
            residual_scale: resize(scale),
            depths: estimate.depths.unwrap_or_else(|| vec![1.0; residuals.len()]),
            residuals: residuals.into_iter().map(resize).collect(),
            outlier_scores,
            outliers,
            held_out_error: errors.map(|[error, _]| resize(error)),
            null_error: errors.map(|[_, error]| resize(error)),
            validation: estimate.validation,
            path: estimate.path,
            margin: estimate.margin.map(|margin| units.restore_loss(margin)),
            step: estimate.step,
            iterates: estimate.iterates.into_iter().map(|(at, fit)| (at, restore(fit))).collect(),
            tournament: estimate.tournament,
        })
    }
}

/// The built-in Huber loss's parameter, in the user's units, after it was tuned to `loss_scale`.
pub(crate) fn delta(task: &Task<'_>, units: &Units, loss_scale: f64) -> f64 {
    task.settings.delta.unwrap_or(finite(Huber::EFFICIENT_DELTA * loss_scale * units.unit))
}

impl Task<'_> {
    /// The residual scale and the outlier scores, from the residuals of a fit with `fitted`
    /// parameters.
    pub(crate) fn outlier_scores(
        &self,
        predictions: &[f64],
        fitted: usize,
    ) -> Result<(f64, Vec<f64>), Error> {
        if self.classifies() {
            return Ok((1.0, self.surprises(predictions).into_iter().map(label_score).collect()));
        }
        let residuals = self.residuals(predictions);
        let scale = Ruler::new(self).scale(&residuals, fitted)?;
        Ok((scale, residuals.iter().map(|residual| finite(residual.abs() / scale)).collect()))
    }
}

/// The errors of the held-out predictions and of the best constant.
fn held_out_errors(task: &Task<'_>, held_out: &[(usize, f64)]) -> Result<Option<[f64; 2]>, Error> {
    let (rows, predictions): (Vec<usize>, Vec<f64>) = held_out.iter().copied().unzip();
    let (targets, weights) = (gather(task.targets, &rows), gather(task.weights, &rows));
    if !weights.iter().any(|&weight| weight > 0.0) {
        return Ok(None);
    }
    let error = |(y, u): (&f64, f64)| match task.classifies() {
        true => f64::from((*y > 0.0) != (u > 0.0)),
        false => finite(y - u).abs(),
    };
    let constant = std::iter::repeat(median(&targets, Some(&weights))?);
    let fitted = mean(targets.iter().zip(predictions).map(error), &weights);
    Ok(Some([fitted, mean(targets.iter().zip(constant).map(error), &weights)]))
}
