//! What every median-of-means method starts from: robustly scaled columns and leverage weights.

use momfit_solve::{Coefficients, Minmax, MinmaxSolution};

use super::play::{Noise, Strength, Tuning, play};
use crate::{Error, Estimate, OUTLIER_SCORE, Profile, Scaling, Task};

/// Rows up to this many times as far out as the typical one keep their whole weight.
const REACH: f64 = 2.0;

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
        Self::with(task, |arena, scaling| Ok(work(arena)?.unscale(scaling)))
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

    /// Whether each row is an outlier to `fit`.
    pub fn flags(&self, fit: &Coefficients) -> Result<Vec<bool>, Error> {
        let predictions = fit.predict(self.task.design);
        let (_, scores) = self.task.outlier_scores(&predictions, super::parameters(fit))?;
        Ok(scores.into_iter().map(|score| score > OUTLIER_SCORE).collect())
    }
}
