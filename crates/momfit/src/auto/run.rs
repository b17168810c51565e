//! One pilot under way: a fit whose loss and lambda follow its residual scale.

use momfit_loss::Huber;
use momfit_median::median;
use momfit_solve::{Coefficients, Minmax, Session};

use super::influence::LeftOut;
use super::verdict::{Judge, Verdict};
use crate::rows::{finite, product, root_mean_square};
use crate::{Error, Task, TunedLoss};

/// The pilots' delta, in residual scales. A small one resists gross rows better.
const DELTA: f64 = 0.8;

/// A pilot's solves need only tell the gross rows from the rest, so their gap may be this many
/// times that of a loose solve.
const SLACK: f64 = 3.0;

/// The turns of a game, the opening fit included. Concentration finishes what they begin.
const TURNS: usize = 4;

/// The partitions drawn in a turn.
const PARTITIONS: usize = 4;

/// A turn weights about half as many rows as there are, so its noise calls for a larger lambda.
const TURN_LAMBDA: f64 = 1.3;

/// The refits on all rows end when one keeps this share of the residual scale.
const SETTLED: f64 = 0.8;

/// Concentration goes on while a refit keeps less than this share of the residual scale.
const CONCENTRATED: f64 = 0.97;

/// Concentration ends after this many refits that do not lower the scale, even if rows still
/// change sides.
const MAX_IDLE: usize = 3;

/// Concentration drops the rows beyond this score. It is stricter than the flag, so that outliers
/// that mask each other go one after another.
const CUT: f64 = 2.5;

/// The most refits of a stage. Only an exact fit, whose scale keeps falling, needs over five.
const MAX_REFITS: usize = 24;

/// A target is moved to within this many scales of its prediction, where the Huber loss pulls on
/// it just as hard and it cannot swamp the objective.
const NEAR: f64 = 1e4;

pub(super) struct Run<'a> {
    judge: &'a Judge<'a>,
    task: Task<'a>,
    /// Lambda over the size of the loss's derivatives.
    strength: f64,
    session: Box<dyn Session + 'a>,
    pub fit: Coefficients,
    pub predictions: Vec<f64>,
    /// The residual scale that the next refit is tuned to.
    pub scale: f64,
}

impl<'a> Run<'a> {
    /// Starts at `fit`, or else at a constant.
    pub fn new(
        judge: &'a Judge<'a>,
        task: Task<'a>,
        strength: f64,
        fit: Option<Coefficients>,
    ) -> Result<Self, Error> {
        let fit = match fit {
            Some(fit) => fit,
            None => Coefficients {
                intercept: level(&task)?,
                ..Coefficients::zeros(task.design.ncols())
            },
        };
        let (session, predictions) =
            (task.solver.session(&task.problem(0.0)), fit.predict(task.design));
        let scale = judge.scale(&predictions, 0)?;
        Ok(Self { judge, task, strength, session, fit, predictions, scale })
    }

    /// The start with one block: refits on all rows until the scale stops falling. No row is
    /// blamed before the fit has had the chance to explain it.
    pub fn settle(&mut self, weights: &[f64]) -> Result<(), Error> {
        for refit in 0..MAX_REFITS {
            self.refit(weights)?;
            let scale = self.judge.scale(&self.predictions, self.parameters())?;
            if scale > SETTLED * std::mem::replace(&mut self.scale, scale) && refit > 0 {
                break;
            }
        }
        Ok(())
    }

    /// The start with many blocks: a few turns of minmax MOM on the rows that have `weights`.
    pub fn play(&mut self, weights: &[f64], blocks: usize) -> Result<(), Error> {
        let minmax =
            Minmax { leverage: Some(weights), partitions: PARTITIONS, ..self.task.minmax(blocks) };
        let mut session = self.task.solver.session(&self.task.problem(0.0));
        let present: Vec<f64> = weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
        let task = Task { weights: &present, ..self.task };
        let mut game = minmax.start(&mut *session, &task.problem(0.0), &task.loose())?;
        for _ in 0..TURNS {
            let task = Task { loss: &*self.loss(), ..task };
            game.round(&task.problem(TURN_LAMBDA * self.lambda(&Task { weights, ..task })))?;
            self.fit.clone_from(game.coefficients());
            self.predictions.copy_from_slice(game.predictions());
            self.scale = self.judge.scale(&self.predictions, self.parameters())?;
        }
        Ok(())
    }

    /// Refits on the rows that the last fit trusts, until that changes little.
    pub fn concentrate(&mut self, start: &[f64]) -> Result<Verdict, Error> {
        let mut verdict = self.verdict(start)?;
        let (mut lowest, mut idle) = (verdict.scale, 0);
        for _ in 0..MAX_REFITS {
            let kept: Vec<f64> = match self.task.classifies() {
                true => verdict.trust.clone(),
                false => verdict.scores.iter().map(|&score| f64::from(score <= CUT)).collect(),
            };
            let weights = self.judge.usable(product(self.task.weights, &kept), start);
            self.scale = verdict.scale;
            self.refit(&weights)?;
            let old = std::mem::replace(&mut verdict, self.verdict(&weights)?);
            idle = if verdict.scale < CONCENTRATED * lowest { 0 } else { idle + 1 };
            lowest = lowest.min(verdict.scale);
            if idle == MAX_IDLE || (idle > 0 && self.judge.agree(&old, &verdict)) {
                break;
            }
        }
        Ok(verdict)
    }

    pub fn refit(&mut self, weights: &[f64]) -> Result<(), Error> {
        let task =
            Task { loss: &*self.loss(), targets: &self.near_targets(), weights, ..self.task };
        let control = task.loose().with_tolerance(SLACK * task.loose().tolerance);
        let problem = task.problem(self.lambda(&task));
        self.fit = self.session.solve(&problem, Some(&self.fit), &control)?.coefficients;
        self.predictions = self.fit.predict(task.design);
        Ok(())
    }

    /// What the fit, which was made on `weights`, makes of each row.
    pub fn verdict(&self, weights: &[f64]) -> Result<Verdict, Error> {
        let task = Task { loss: &*self.loss(), weights, ..self.task };
        self.judge.verdict(&LeftOut::new(&task, &self.fit, self.scale), None)
    }

    fn loss(&self) -> TunedLoss<'a> {
        self.task.loss_at(self.scale * DELTA / Huber::EFFICIENT_DELTA)
    }

    fn lambda(&self, task: &Task<'_>) -> f64 {
        finite(self.strength * root_mean_square(&task.derivatives(&self.predictions), task.weights))
    }

    fn parameters(&self) -> usize {
        crate::mom::parameters(&self.fit).min(self.task.rows() / 2)
    }

    /// The targets, with those of a loss of the residual moved [`NEAR`] their predictions.
    fn near_targets(&self) -> Vec<f64> {
        let limit = if self.task.has_plain_residuals() { NEAR * self.scale } else { f64::INFINITY };
        let moved = |(&y, &u): (&f64, &f64)| match (y - u).abs() > limit {
            true => finite(u + limit.copysign(y - u)),
            false => y,
        };
        self.task.targets.iter().zip(&self.predictions).map(moved).collect()
    }
}

/// A robust constant fit.
fn level(task: &Task<'_>) -> Result<f64, Error> {
    Ok(if !task.settings.intercept {
        0.0
    } else if task.classifies() {
        let share = task.positive_share().clamp(f64::EPSILON, 1.0 - f64::EPSILON);
        (share / (1.0 - share)).ln()
    } else if task.has_plain_residuals() {
        median(task.targets, Some(task.weights))?
    } else {
        0.0
    })
}
