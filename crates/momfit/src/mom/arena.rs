//! What every median-of-means method starts from: robustly scaled columns and leverage weights.

use momfit_solve::{Coefficients, Minmax, MinmaxSolution};

use super::absent::without_absent_rows;
use super::play::{Noise, Strength, Tuning, play};
use crate::rows::root_mean_square;
use crate::{Error, Estimate, OUTLIER_SCORE, Profile, Scaling, Task};

/// Rows up to this many times as far out as the typical one keep their whole weight.
const REACH: f64 = 2.0;

/// The leverage weight of a row that is twenty times as far out as the typical one.
const FAR_OUT: f64 = 0.01;

/// The rows of the rarer class in an average block.
const RARER_ROWS: usize = 2;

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
        let (scaling, leverage) = (profile.scaling(task), profile.leverage_weights(REACH));
        let design = scaling.apply(task.design);
        let task = Task { design: &*design, ..*task };
        let noise = Noise::new(&task, &leverage)?;
        work(&Arena { task, leverage: &leverage, noise }, &scaling)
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
        let (leverage, seed) = ((blocks > 1).then_some(self.leverage), self.task.settings.seed);
        Minmax { leverage, seed, ..Minmax::new(blocks) }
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

    /// Each row's outlier score under `fit`.
    pub fn scores(&self, fit: &Coefficients) -> Result<Vec<f64>, Error> {
        Ok(self.task.outlier_scores(&fit.predict(self.task.design), super::parameters(fit))?.1)
    }

    /// Whether each row is an outlier to `fit`.
    pub fn flags(&self, fit: &Coefficients) -> Result<Vec<bool>, Error> {
        Ok(self.scores(fit)?.into_iter().map(|score| score > OUTLIER_SCORE).collect())
    }

    /// Which of some fits, given by their predictions, leaves the bulk of the rows the smallest
    /// residuals; with its residual scale and its outlier scores.
    pub fn best_fitting(&self, predictions: &[Vec<f64>]) -> Result<(usize, f64, Vec<f64>), Error> {
        let task = &self.task;
        let judged = task.map(predictions.iter().enumerate(), |(index, predictions)| {
            let (scale, scores) = task.outlier_scores(predictions, 0)?;
            // Labels all have the scale 1, and are told apart by their capped scores.
            let capped: Vec<f64> = scores.iter().map(|score| score.min(OUTLIER_SCORE)).collect();
            let misfit =
                if task.classifies() { root_mean_square(&capped, task.weights) } else { scale };
            Ok((misfit, (index, scale, scores)))
        })?;
        Ok(judged.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a fit").1)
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
