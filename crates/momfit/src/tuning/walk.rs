//! Walks through the candidates, which stop once the held-out loss has stopped falling.

use std::sync::Arc;

use momfit_norm::Norm;

use super::lanes::{Lanes, Origin};
use super::relax::SLIGHT;
use super::{Adaptation, FEW_COLUMNS, Kind, Parts, Spared, Step};
use crate::rows::{gather, root_mean_square};
use crate::{Error, Ruler, Task};

/// The ratio of neighbouring lambdas. The held-out loss is flat enough near its minimum that half
/// of this step costs under 1% of the error.
const STRIDE: f64 = 0.7;

/// A step that lowers the held-out loss by this share is far from the minimum, so the next is
/// twice as long.
const STEEP: f64 = 0.15;

/// So is the next after a step that changes the held-out loss by less than this share.
const FLAT: f64 = 0.005;

/// Among few columns, collinear ones may only enter far down the path. So it is followed to this
/// share of the largest lambda, unless the held-out loss has risen by the share [`HUMP`].
const DEPTH: f64 = 1e-3;

/// On few rows, the loss can rise by nearly this share before such columns enter.
const HUMP: f64 = 0.5;

/// Below this share of the largest lambda, shrinkage is lost in the rounding of an exact fit.
const EXACT: f64 = 1e-8;

/// A shrunk fit understates how clearly its coefficients differ from 0, by about this factor.
const UNDERSTATED: f64 = 1.5;

/// The same for labels, where shrinkage also flattens every probability.
const UNDERSTATED_LABELS: f64 = 2.5;

/// A step that lowers the held-out loss by less than this share gains nothing.
const GAIN: f64 = 1e-4;

/// Classes that can be separated gain a little at every step, without end. Their walk stops at a
/// gain below this share of the null model's loss.
const SEPARATED: f64 = 1e-3;

/// A held-out loss is clearly above another by this share.
pub(super) const CLEARLY: f64 = 0.02;

/// What one column of noise costs falls as one over the rows, and beyond this many so do the shares
/// that tell fits apart. Otherwise all fits to a long table would tie, down to the dense ones.
const MARGIN_ROWS: f64 = 1000.0;

/// Correlated columns can hide a signal for a while, so a walk takes this many idle steps in a
/// row unless they leave it clearly worse.
const PATIENCE: usize = 5;

/// The most steps of a walk.
const MAX_STEPS: usize = 40;

/// Adaptive fits start no lower than this share of lambda0, below which they prune nothing.
const FIRST_ADAPTIVE: f64 = 0.7;

/// They go on at least to this multiple of lambda0, which prunes all noise. It lies between two
/// steps, so that rounding has no say.
const LAST_ADAPTIVE: f64 = 1.2;

/// The shares of the penalty that relaxed fits try.
const SHARES: [f64; 2] = [0.3, SLIGHT];

/// The standard errors within which the pieces of a face are merged, in turn.
const PRUNINGS: [f64; 3] = [2.0, 3.0, 4.5];

/// A cross-validation under way.
pub(super) struct Walker<'a> {
    pub task: Task<'a>,
    pub lanes: Lanes<'a>,
    /// The share of the penalty that the user wants kept.
    pub share: f64,
}

/// The plain trial at a lambda, and the one that is scored for it, which may be relaxed.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub lambda: f64,
    pub plain: usize,
    pub score: f64,
}

/// Tells when a walk has stopped gaining.
struct Record {
    best: f64,
    idle: usize,
    /// The share by which a score is clearly worse.
    clearly: f64,
}

impl Record {
    /// Notes a score, and tells whether to go on. A score that is clearly worse ends the walk
    /// after `strikes` idle steps.
    fn goes_on(&mut self, score: f64, strikes: usize) -> bool {
        self.idle = if score < self.best * (1.0 - GAIN) { 0 } else { self.idle + 1 };
        self.best = self.best.min(score);
        self.idle < if score > self.best * (1.0 + self.clearly) { strikes } else { PATIENCE }
    }
}

impl<'a> Walker<'a> {
    /// The fits are made under `norm`. The task's own sets the sizes of lambda, which a column with
    /// a slight penalty would inflate.
    pub fn new(task: &Task<'a>, norm: &'a dyn Norm) -> Self {
        Self {
            task: *task,
            lanes: Lanes::new(&Task { norm, ..*task }),
            share: task.settings.relaxation.unwrap_or(1.0),
        }
    }

    /// What this `share` of the held-out loss comes to on the task's rows. Labels count for twice
    /// the rarer class.
    pub fn margin(&self, share: f64) -> f64 {
        let positive = if self.task.classifies() { self.task.positive_share() } else { 0.5 };
        let rows = 2.0 * positive.min(1.0 - positive) * self.task.rows() as f64;
        share * (MARGIN_ROWS / rows).min(1.0)
    }

    fn record(&self, best: f64) -> Record {
        Record { best, idle: 0, clearly: self.margin(CLEARLY) }
    }

    /// Fits one lambda.
    pub fn rung(&mut self, lambda: f64, origin: Origin<'_>) -> Result<Rung, Error> {
        let plain = self.lanes.advance(Step::new(lambda, 1.0), origin)?;
        let scored = match self.share < 1.0 {
            true => self.lanes.advance(Step::new(lambda, self.share), Origin::Trial(plain))?,
            false => plain,
        };
        Ok(Rung { lambda, plain, score: self.lanes.score(scored) })
    }

    /// The fit with nothing selected. A fold's own largest lambda is a little above that of all
    /// rows, so it goes a step higher.
    pub fn top(&mut self) -> Result<Rung, Error> {
        let null = self.task.null_fit()?.coefficients;
        self.rung(self.task.largest_lambda(&null) / STRIDE, Origin::Shared(&null))
    }

    /// Follows the path from `start`, down or else up to `top`, and returns its best rung.
    pub fn follow(&mut self, start: Rung, top: Option<Rung>) -> Result<Rung, Error> {
        let (mut rung, mut best) = (start, start);
        let (mut record, flat) = (self.record(start.score), self.margin(FLAT));
        let (stride, ceiling) =
            top.map_or((STRIDE, f64::INFINITY), |top| (1.0 / STRIDE, top.lambda * STRIDE));
        let has_few_columns = self.task.design.ncols() <= FEW_COLUMNS && !self.task.classifies();
        let floor =
            if has_few_columns { DEPTH * self.lanes.trials[0].step.lambda } else { f64::INFINITY };
        let is_from_top = start.plain == 0;
        let mut is_steep = is_from_top;
        for _ in 0..MAX_STEPS {
            let lambda = rung.lambda * if is_steep { stride * stride } else { stride };
            if lambda <= EXACT * self.lanes.trials[0].step.lambda
                || lambda > ceiling
                || (top.is_none() && self.lanes.is_exhausted(rung.plain))
            {
                break;
            }
            rung = self.rung(lambda, Origin::Trial(rung.plain))?;
            is_steep = rung.score < best.score * (1.0 - STEEP)
                || (top.is_none() && (rung.score / best.score - 1.0).abs() < flat);
            let gain = best.score - rung.score;
            if gain > 0.0 {
                best = rung;
            }
            let null = self.lanes.score(0);
            if self.task.classifies()
                && rung.score < null / 2.0
                && (0.0..SEPARATED * null).contains(&gain)
            {
                break;
            }
            if !record.goes_on(rung.score, if is_from_top { 2 } else { 1 }) {
                if top.is_some() || lambda <= floor || rung.score > best.score * (1.0 + HUMP) {
                    break;
                }
                is_steep = true;
            }
        }
        Ok(best)
    }

    /// Undoes the shrinkage of a plain fit in the way that suits the norm, and returns the best
    /// score that this reaches.
    pub fn unshrink(
        &mut self,
        rung: Rung,
        variances: &[f64],
        spared: &Spared,
    ) -> Result<f64, Error> {
        let first = self.lanes.trials.len();
        if self.task.settings.relaxation.is_none() {
            let (noise, curvature) = self.noise_and_curvature(rung.plain)?;
            match Parts::of(&self.task, spared) {
                Some(parts) => {
                    let curvatures = variances.iter().map(|v| v * curvature).collect();
                    let adaptation = Adaptation { parts, spared: spared.clone(), curvatures };
                    self.adapt(rung, Arc::new(adaptation), noise)?;
                }
                None => self.relax(
                    rung,
                    UNDERSTATED * noise / curvature / (self.task.rows() as f64).sqrt(),
                )?,
            }
        }
        Ok((first..self.lanes.trials.len())
            .map(|trial| self.lanes.score(trial))
            .fold(f64::INFINITY, f64::min))
    }

    /// Adaptive fits at rising lambdas, each weighted by the one before.
    fn adapt(&mut self, rung: Rung, adaptation: Arc<Adaptation>, noise: f64) -> Result<(), Error> {
        let unweighted = adaptation.parts.norm(|_, weight| weight)?;
        let lambda0 = noise * Task { norm: &*unweighted, ..self.task }.complexity()?;
        let (mut trial, mut lambda) = (rung.plain, rung.lambda.max(FIRST_ADAPTIVE * lambda0));
        let mut record = self.record(f64::INFINITY);
        let strikes = if self.task.settings.one_standard_error { PATIENCE } else { 1 };
        for _ in 0..MAX_STEPS {
            let step = Step { lambda, kind: Kind::Adaptive(Arc::clone(&adaptation)) };
            trial = self.lanes.advance(step, Origin::Trial(trial))?;
            let is_null = self.lanes.trials[trial].whole().support.is_empty();
            let goes_on = record.goes_on(self.lanes.score(trial), strikes);
            if is_null || (!goes_on && lambda > LAST_ADAPTIVE * lambda0) {
                break;
            }
            lambda /= STRIDE;
        }
        Ok(())
    }

    /// Relaxed fits on the face of a plain one, and then on pruned faces. `error` is the standard
    /// error of a coefficient whose column has variance 1.
    fn relax(&mut self, rung: Rung, error: f64) -> Result<(), Error> {
        let (lambda, mut trial) = (rung.lambda, rung.plain);
        for share in SHARES {
            trial = self.lanes.advance(Step::new(lambda, share), Origin::Trial(rung.plain))?;
        }
        let slopes = self.lanes.trials[trial].whole().coefficients().slopes;
        if self.task.norm.face(&slopes).is_some_and(|face| !face.walls.is_empty()) {
            for level in PRUNINGS {
                trial = self.lanes.advance(
                    Step { lambda, kind: Kind::Pruned(level * error) },
                    Origin::Trial(trial),
                )?;
            }
        }
        Ok(())
    }

    /// The size of the loss's derivatives on the held-out rows of a trial, and the curvature that
    /// goes with it. The curvature is inferred, so that a loss with a kink has one too.
    fn noise_and_curvature(&self, trial: usize) -> Result<(f64, f64), Error> {
        let (rows, predictions): (Vec<usize>, Vec<f64>) =
            self.lanes.held_out(trial).into_iter().unzip();
        let (targets, weights) =
            (gather(self.task.targets, &rows), gather(self.task.weights, &rows));
        let task = Task { targets: &targets, weights: &weights, ..self.task };
        let noise = root_mean_square(&task.derivatives(&predictions), &weights);
        Ok(match task.has_plain_residuals() {
            true => (
                noise,
                UNDERSTATED * noise / Ruler::new(&task).scale(&task.residuals(&predictions), 0)?,
            ),
            false => (noise, UNDERSTATED_LABELS * noise * noise),
        })
    }
}
