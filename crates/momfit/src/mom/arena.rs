//! What every median-of-means method starts from: robustly scaled columns and leverage weights.

use momfit_solve::{Coefficients, Minmax, MinmaxSolution};

use super::absent::without_absent_rows;
use super::play::{Noise, Strength, Tuning, play};
use super::uniform::on_uniform_copy;
use crate::rows::{present, product, root_mean_square};
use crate::{Error, Estimate, OUTLIER_SCORE, Profile, Scaling, Task};

/// Rows up to this many times as far out as the typical one keep their whole weight.
const REACH: f64 = 2.0;

/// The leverage weight of a row that is twenty times as far out as the typical one.
const FAR_OUT: f64 = 0.01;

/// The rows of the rarer class in an average block.
const RARER_ROWS: usize = 2;

/// Robust scales of `n` residuals differ by chance up to this share over the root of `n`: about two
/// standard errors.
const SCALE_NOISE: f64 = 2.5;

/// A task on robustly scaled columns.
#[derive(Clone, Copy)]
pub(crate) struct Arena<'a> {
    pub task: Task<'a>,
    /// Each row's leverage weight.
    pub leverage: &'a [f64],
    pub noise: Noise,
}

impl Arena<'_> {
    /// Runs `work` on the arena of `task`.
    pub fn with<T>(
        task: &Task<'_>,
        work: impl FnOnce(&Arena<'_>, &Scaling) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let profile = Profile::new(task)?;
        let (scaling, mut leverage) = (profile.scaling(task), profile.leverage_weights(REACH));
        if present(&product(task.weights, &leverage)).is_empty() {
            // Where every row is far out, none is.
            leverage.fill(1.0);
        }
        on_uniform_copy(&*scaling.apply(task.design), |design| {
            let task = Task { design, ..*task };
            let noise = Noise::new(&task, &leverage)?;
            work(&Arena { task, leverage: &leverage, noise }, &scaling)
        })
    }

    /// The estimate that `work` makes in the arena of `task`, for the unscaled columns.
    pub fn estimate(
        task: &Task<'_>,
        work: impl FnOnce(&Arena<'_>) -> Result<Estimate, Error>,
    ) -> Result<Estimate, Error> {
        without_absent_rows(task, |task| {
            Self::with(task, |arena, scaling| Ok(work(arena)?.unscale(scaling)))
        })
    }

    /// The same arena, with solves that only guide a choice.
    pub fn loose(&self) -> Self {
        Self { task: Task { control: self.task.loose(), ..self.task }, ..*self }
    }

    /// The same arena on other weights, such as those of some of its rows.
    pub fn with_weights<'b>(&'b self, weights: &'b [f64]) -> Arena<'b> {
        Arena { task: Task { weights, ..self.task }, ..*self }
    }

    /// The user's lambda, or else this share of lambda0.
    pub fn strength(&self, share: f64) -> Strength {
        self.task.lambda.map_or(Strength::Share(share, self.noise), Strength::Fixed)
    }

    /// The estimator on `blocks` blocks. One block is plain ERM, and has no leverage weights.
    pub fn minmax(&self, blocks: usize) -> Minmax<'_> {
        Minmax { leverage: (blocks > 1).then_some(self.leverage), ..self.task.minmax(blocks) }
    }

    /// Plays one game, with the loss following the residual scale.
    pub fn play(
        &self,
        blocks: usize,
        strength: Strength,
    ) -> Result<(MinmaxSolution, Tuning), Error> {
        let mut session = self.task.solver.session(&self.task.problem(0.0));
        play(&self.task, &mut *session, &self.minmax(blocks), strength)
    }

    /// Whether each row has an outlier score above `limit` under `fit`.
    pub fn flags(&self, fit: &Coefficients, limit: f64) -> Result<Vec<bool>, Error> {
        let predictions = fit.predict(self.task.design);
        let (_, scores) = self.task.outlier_scores(&predictions, super::parameters(fit))?;
        Ok(scores.into_iter().map(|score| score > limit).collect())
    }

    /// Which of some fits, given by their predictions, suits the rows best; with its residual scale
    /// and its outlier scores.
    ///
    /// It leaves the bulk residuals about as small as any does, and among those it explains the most
    /// rows. So the rows of a rare indicator are no outliers if some fit predicts them.
    pub fn best_fitting(&self, predictions: &[Vec<f64>]) -> Result<(usize, f64, Vec<f64>), Error> {
        let task = &self.task;
        let mut judged =
            task.map(predictions, |predictions| task.outlier_scores(predictions, 0))?;
        let least = judged.iter().map(|&(scale, _)| scale).fold(f64::INFINITY, f64::min);
        let most = least * (1.0 + SCALE_NOISE / (task.rows() as f64).sqrt());
        let misfit = |(scale, scores): &(f64, Vec<f64>)| {
            let capped = scores.iter().map(|score| (score * (scale / least)).min(OUTLIER_SCORE));
            match *scale <= most {
                true => root_mean_square(&capped.collect::<Vec<_>>(), task.weights),
                false => f64::INFINITY,
            }
        };
        let misfits = judged.iter().map(misfit).enumerate();
        let (best, _) = misfits.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a fit");
        let (scale, scores) = judged.swap_remove(best);
        Ok((best, scale, scores))
    }

    /// The most blocks that `rows` can be cut into. Under labels, a typical block must hold both
    /// classes, or the median would ignore the rarer one.
    pub fn most_blocks(&self, rows: &[usize]) -> usize {
        if !self.task.classifies() {
            return rows.len();
        }
        let positives = rows.iter().filter(|&&row| self.task.targets[row] > 0.0).count();
        (positives.min(rows.len() - positives) / RARER_ROWS).max(1)
    }

    /// Whether a row is so far out that a fit without leverage weights would bend to it.
    pub fn is_far_out(&self, row: usize) -> bool {
        self.task.weights[row] > 0.0 && self.leverage[row] < FAR_OUT
    }
}
