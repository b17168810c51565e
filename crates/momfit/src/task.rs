//! What an estimator is given.

use std::ops::Deref;

use momfit_loss::{Loss, Target};
use momfit_norm::Norm;
use momfit_solve::{Control, Design, Minmax, Problem, Progress, Solver};

use crate::{Error, Settings, Split};

/// The relative gap of the solves that only guide a choice. Their error in the objective is far
/// below the noise in a held-out score.
const LOOSE_TOLERANCE: f64 = 1e-3;

/// The same on a small task, where it keeps the solver's route from showing in the result.
const SMALL_TOLERANCE: f64 = 1e-5;

/// A smooth loss gains more digits in a step or two. With them, a row is seldom so near a threshold
/// that the storage of the columns decides its side.
const SMALL_SMOOTH_TOLERANCE: f64 = 1e-7;

/// The tolerance of a game's solves on a small task. A game magnifies their errors, and this keeps
/// the order and the storage of the columns from showing in its result.
const SMALL_GAME_TOLERANCE: f64 = 1e-9;

/// The most steps of such a solve. One that needs more has long been near enough.
const LOOSE_STEPS: usize = 60;

/// A fit leaves rows at their kinks. Those within this share of their targets count as short of
/// them, so that rounding does not choose their derivatives.
const AT_KINK: f64 = 1e-11;

/// The most cells of a small task.
const SMALL: usize = 10_000;

/// A checked problem, with its targets in units that suit the solver.
///
/// It only borrows, so a variant is one line: `Task { design: &*scaled, ..*task }`.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The user's settings. Take lambda, ridge and the loss from the task itself, where they are
    /// in its units.
    pub settings: &'a Settings,
    /// The rows. As an estimator gets them they are unscaled and may hold NaN, which a
    /// [`Scaling`](crate::Scaling) or the solver finds.
    pub design: &'a dyn Design,
    /// The targets; -1 and 1 for labels.
    pub targets: &'a [f64],
    /// The user's weights, scaled to at most 1. A row of weight 0 must have no effect.
    pub weights: &'a [f64],
    /// The loss, whose parameter may still have to be [tuned](Self::loss_at).
    pub loss: &'a dyn Loss,
    /// Whether the loss has a parameter that is to follow the residual scale.
    pub tunes_loss: bool,
    /// The norm.
    pub norm: &'a dyn Norm,
    /// The user's lambda.
    pub lambda: Option<f64>,
    /// The factor of the ridge term.
    pub ridge: f64,
    /// The convex solver.
    pub solver: &'a dyn Solver,
    /// The stopping rule of the last solve, and the observer.
    pub control: Control<'a>,
}

/// A task's loss at some residual scale. It dereferences to a [`Loss`].
pub struct TunedLoss<'a> {
    given: &'a dyn Loss,
    tuned: Option<Box<dyn Loss>>,
}

impl<'a> Deref for TunedLoss<'a> {
    type Target = dyn Loss + 'a;

    fn deref(&self) -> &Self::Target {
        self.tuned.as_deref().unwrap_or(self.given)
    }
}

impl<'a> Task<'a> {
    /// The convex problem at `lambda`.
    pub fn problem(&self, lambda: f64) -> Problem<'a> {
        let Self { design, targets, loss, norm, ridge, .. } = *self;
        let (weights, intercept) = (Some(self.weights), self.settings.intercept);
        Problem { design, targets, weights, loss, norm, lambda, ridge, intercept }
    }

    /// The loss for residuals of this scale, unless the user has fixed it.
    pub fn loss_at(&self, scale: f64) -> TunedLoss<'a> {
        let tuned = self.tunes_loss.then(|| self.loss.at_scale(scale)).flatten();
        TunedLoss { given: self.loss, tuned }
    }

    /// Whether the targets are labels.
    pub fn classifies(&self) -> bool {
        self.loss.target() == Target::Label
    }

    /// The number of rows of positive weight.
    pub fn rows(&self) -> usize {
        self.weights.iter().filter(|&&weight| weight > 0.0).count()
    }

    /// The loss of each row at these predictions.
    pub fn losses(&self, predictions: &[f64]) -> Vec<f64> {
        let mut losses = vec![0.0; predictions.len()];
        self.loss.values(predictions, self.targets, &mut losses);
        losses
    }

    /// The derivative of each row's loss at these predictions.
    pub fn derivatives(&self, predictions: &[f64]) -> Vec<f64> {
        let mut derivatives = vec![0.0; predictions.len()];
        if self.loss.is_v_shaped() {
            let is_label = self.classifies();
            let short = |(&u, &y): (&f64, &f64)| u - AT_KINK * if is_label { y } else { y.abs() };
            let short: Vec<f64> = predictions.iter().zip(self.targets).map(short).collect();
            self.loss.derivatives(&short, self.targets, &mut derivatives);
        } else {
            self.loss.derivatives(predictions, self.targets, &mut derivatives);
        }
        derivatives
    }

    /// The folds over the rows of positive weight. There are none if the rows are too few.
    pub fn splits(&self) -> Vec<Split> {
        let labels = self.classifies().then_some(self.targets);
        self.settings.folds.splits(self.weights, labels, self.settings.seed)
    }

    /// Whether the design is so small that precision costs next to nothing.
    pub(crate) fn is_small(&self) -> bool {
        self.rows().saturating_mul(self.design.ncols()) <= SMALL
    }

    /// The stopping rule of a solve that only guides a choice.
    pub fn loose(&self) -> Control<'a> {
        let tolerance = match (self.is_small(), self.loss.is_smooth()) {
            (true, true) => SMALL_SMOOTH_TOLERANCE,
            (true, false) => SMALL_TOLERANCE,
            (false, _) => LOOSE_TOLERANCE,
        };
        Control { tolerance, max_iterations: LOOSE_STEPS, ..self.control }
    }

    /// The median-of-means game on `blocks` blocks, without leverage weights.
    pub(crate) fn minmax<'m>(&self, blocks: usize) -> Minmax<'m> {
        let usual = Minmax::new(blocks);
        let tolerance = if self.is_small() { SMALL_GAME_TOLERANCE } else { usual.tolerance };
        Minmax { tolerance, seed: self.settings.seed, ..usual }
    }

    /// Runs `work` on each item, on the threads of the fit, and keeps their order.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        crate::threads::map(self.settings.threads, items, work)
    }

    /// Tells the observer that `done` of the `total` pieces of a stage are finished, and fails if
    /// it cancels.
    pub fn report(&self, name: &str, done: usize, total: usize) -> Result<(), Error> {
        Ok(self.control.report(Progress::Stage { name, done, total })?)
    }

    /// Fails if the observer cancels.
    pub fn proceed(&self) -> Result<(), Error> {
        Ok(self.control.report(Progress::Working)?)
    }
}
