//! High-breakdown starts, and the choice among them.

use momfit_loss::{Huber, Logistic, Loss};
use momfit_solve::{Coefficients, Minmax, Session};

use super::appeal::{is_upheld, within_tail};
use super::crowds::crowded_rows;
use super::directions::ordinary_rows;
use super::influence::LeftOut;
use super::knob;
use super::verdict::{Judge, Verdict};
use crate::rows::{mean, product, root_mean_square};
use crate::validation::mean_and_error;
use crate::{Error, OUTLIER_SCORE, Task};

/// Pilots give full weight only to rows up to this leverage.
const REACH: f64 = 1.5;

/// The pilots' lambda, as a share of lambda0. It is near the one that predicts best.
const LAMBDA: f64 = 0.6;

/// The pilots' delta, in residual scales. A small one resists gross rows better.
const DELTA: f64 = 0.8;

/// The rows in a block of the robust pilot. Most such blocks are clean up to a fifth of bad rows.
const BLOCK_ROWS: usize = 3;

/// The turns of the robust pilot's game. Concentration finishes what they begin.
const ROUNDS: usize = 4;

/// A stage is over when a refit lowers the residual scale by less than this share.
const SETTLED: f64 = 0.1;

/// The most refits of a stage. Only an exact fit, whose scale keeps falling, needs over five.
const MAX_REFITS: usize = 24;

/// A target is moved to within this many scales of its prediction, where the Huber loss pulls on
/// it just as hard and it cannot swamp the objective.
const NEAR: f64 = 1e4;

/// Pilots are compared on residuals capped at this many scales.
const CAP: f64 = 2.5;

/// A pilot's number of blocks, and what it makes of the rows.
pub(super) struct Pilot {
    pub blocks: usize,
    pub fit: Coefficients,
    pub verdict: Verdict,
    /// The rows that are to be trusted whatever their score; empty if there are none.
    pub cleared: Vec<bool>,
}

/// Runs the pilots, and takes the first that no later one beats.
pub(super) fn best(judge: &Judge<'_>) -> Result<Pilot, Error> {
    let (huber, task) = (Huber::new(Huber::EFFICIENT_DELTA).expect("it is positive"), judge.task);
    // Whatever the user's loss, a smooth one with a bounded pull finds the outliers soonest.
    let loss: &dyn Loss = match (task.classifies(), task.has_plain_residuals()) {
        (true, _) => &Logistic,
        (_, true) => &huber,
        _ => task.loss,
    };
    let weights = judge.usable(judge.bounded(REACH), task.weights.to_vec());
    let task = Task { loss, tunes_loss: true, weights: &weights, ridge: 0.0, ..task };
    let p = task.design.ncols();
    let few =
        if p <= 64 { (knob("FEW", 6.0) * p as f64 / task.rows() as f64).min(1.0) } else { 1.0 };
    let complexity = few * task.complexity()?;
    let (mut ordinary, crowded) = (ordinary_rows(&task)?, crowded_rows(&task)?);
    ordinary
        .iter_mut()
        .zip(crowded)
        .for_each(|(is, crowded)| *is &= !crowded || knob("CROWD", 1.0) == 0.0);
    let core =
        |i: usize| if ordinary[i] && judge.leverages[i] <= 2.0 * REACH { weights[i] } else { 0.0 };
    let core = judge.usable((0..weights.len()).map(core).collect(), weights.clone());
    let core_rows = Task { weights: &core, ..task }.rows();

    let starts = match task.settings.blocks {
        Some(1) => vec![(1, &weights)],
        Some(blocks) => vec![(blocks.min(task.rows()), &weights), (blocks.min(core_rows), &core)],
        None => vec![(1, &weights), (core_rows.div_ceil(BLOCK_ROWS), &core)],
    };
    let pilots = task.map(starts, |(blocks, start)| {
        let mut run = Run::new(judge, task, complexity)?;
        match blocks {
            1 => run.settle(start)?,
            _ => run.play(start, blocks)?,
        }
        let verdict = run.concentrate(start)?;
        Ok(Pilot { blocks, fit: run.fit, verdict, cleared: Vec::new() })
    })?;
    let better = |best: Pilot, other: Pilot| {
        if beats(judge, &other.verdict, &best.verdict, judge.task.weights, knob("BEAT", 1.0), 0.01)
            || beats(
                judge,
                &other.verdict,
                &best.verdict,
                &core,
                knob("CBEAT", 2.5),
                knob("CGAIN", 0.1),
            )
        {
            other
        } else {
            best
        }
    };
    let mut pilot = pilots.into_iter().reduce(better).expect("there is a start");
    pilot.blocks = task.settings.blocks.unwrap_or(pilot.blocks);
    if task.has_plain_residuals()
        && let Some(cleared) = within_tail(&judge.task, &pilot.verdict)
    {
        let lenient = Judge { cleared, ..judge.clone() };
        let trust = lenient.cleared.iter().map(|&cleared| f64::from(cleared)).collect();
        let weights = lenient.weights(&Verdict { trust, ..pilot.verdict.clone() })?;
        let mut run = Run::new(&lenient, task, complexity)?;
        (run.predictions, run.fit, run.scale) =
            (pilot.fit.predict(task.design), pilot.fit.clone(), pilot.verdict.scale);
        run.refit(&weights)?;
        let verdict = lenient.verdict(&run.left_out(&weights), None)?;
        if is_upheld(&verdict.misfits, &pilot.verdict.misfits, &weights) {
            let cleared = lenient.cleared.clone();
            return Ok(Pilot { fit: run.fit, verdict, cleared, ..pilot });
        }
    }
    Ok(pilot)
}

/// Whether `challenger` predicts the rows better by a standard error, in a loss that is capped at
/// a scale common to both.
fn beats(
    judge: &Judge<'_>,
    challenger: &Verdict,
    holder: &Verdict,
    weights: &[f64],
    errors: f64,
    least: f64,
) -> bool {
    let scale = challenger.scale.min(holder.scale);
    let cap = if judge.task.classifies() { OUTLIER_SCORE } else { knob("CAP", CAP) };
    let capped = |misfit: f64| (misfit / scale).min(cap).powi(2);
    let gain = |i: usize| {
        judge.task.weights[i] * (capped(holder.misfits[i]) - capped(challenger.misfits[i]))
    };
    let gains: Vec<f64> = crate::rows::present(weights).into_iter().map(gain).collect();
    let (gain, error) = mean_and_error(&gains);
    if knob("TRACE", 0.0) > 0.0 {
        eprintln!("  pilots: scales {} {} gain {gain} +- {error}", holder.scale, challenger.scale);
    }
    gain > least.max(errors * error)
}

/// One pilot under way: a fit whose loss and lambda follow its residual scale.
struct Run<'a> {
    judge: &'a Judge<'a>,
    task: Task<'a>,
    complexity: f64,
    session: Box<dyn Session + 'a>,
    fit: Coefficients,
    predictions: Vec<f64>,
    scale: f64,
}

impl<'a> Run<'a> {
    fn new(judge: &'a Judge<'a>, task: Task<'a>, complexity: f64) -> Result<Self, Error> {
        let mut fit = Coefficients::zeros(task.design.ncols());
        if task.settings.intercept && task.has_plain_residuals() {
            fit.intercept = momfit_median::median(task.targets, Some(task.weights))?;
        } else if task.settings.intercept && task.classifies() {
            let share = task.positive_share();
            fit.intercept = (share / (1.0 - share)).ln().clamp(-30.0, 30.0);
        }
        let session = task.solver.session(&task.problem(0.0));
        let predictions = vec![fit.intercept; task.targets.len()];
        let scale = scale_of(judge, &predictions, 0)?;
        Ok(Self { judge, task, complexity, session, fit, predictions, scale })
    }

    /// Refits on `weights`, and returns the predictions that leave each row out.
    fn refit(&mut self, weights: &[f64]) -> Result<(), Error> {
        let (loss, targets) = (
            self.task.loss_at(self.scale * knob("PDELTA", DELTA) / Huber::EFFICIENT_DELTA),
            near(&self.task, &self.predictions, self.scale),
        );
        let task = Task { loss: &*loss, targets: &targets, weights, ..self.task };
        let lambda = lambda(&task, self.complexity, &self.predictions);
        // The tolerance is a share of the objective, which gross rows inflate.
        let losses = task.losses(&self.predictions);
        let ordinary = mean(losses.iter().map(|loss| loss.min(self.scale.powi(2))), weights);
        let inflation = (mean(losses, weights) / ordinary).max(1.0);
        let control =
            task.control.with_tolerance(knob("PTOL", 3.0) * task.loose().tolerance / inflation);
        self.fit =
            self.session.solve(&task.problem(lambda), Some(&self.fit), &control)?.coefficients;
        self.predictions = self.fit.predict(task.design);
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "   refit scale {:.4} lambda {lambda:.4} support {} rows {}",
                self.scale,
                self.fit.support().len(),
                task.rows()
            );
        }
        Ok(())
    }

    fn left_out(&self, weights: &[f64]) -> LeftOut {
        let loss = self.task.loss_at(self.scale * knob("PDELTA", DELTA) / Huber::EFFICIENT_DELTA);
        LeftOut::new(&Task { loss: &*loss, weights, ..self.task }, &self.fit, self.scale)
    }

    /// The start with one block: refits on all rows until the scale stops falling. No row is
    /// blamed before the fit has had the chance to explain it.
    fn settle(&mut self, weights: &[f64]) -> Result<(), Error> {
        for refit in 0..MAX_REFITS {
            self.refit(weights)?;
            let scale = scale_of(self.judge, &self.left_out(weights).predictions, 0)?;
            if std::mem::replace(&mut self.scale, scale) * (1.0 - 2.0 * SETTLED) < scale
                && refit > 0
            {
                break;
            }
        }
        Ok(())
    }

    /// The start with many blocks: a few turns of minmax MOM.
    fn play(&mut self, weights: &[f64], blocks: usize) -> Result<(), Error> {
        let minmax = Minmax { seed: self.task.settings.seed, partitions: 4, ..Minmax::new(blocks) };
        let task = Task { weights, ..self.task };
        let mut game = minmax.start(&mut *self.session, &task.problem(0.0), &task.control)?;
        for _ in 0..=knob("ROUNDS", ROUNDS as f64) as usize {
            let task = Task {
                loss: &*task.loss_at(self.scale * knob("PDELTA", DELTA) / Huber::EFFICIENT_DELTA),
                ..task
            };
            game.round(&task.problem(
                knob("MOMLAMBDA", 1.3) * lambda(&task, self.complexity, &self.predictions),
            ))?;
            (self.fit, self.predictions) =
                (game.coefficients().clone(), game.predictions().to_vec());
            self.scale = scale_of(
                self.judge,
                &self.predictions,
                self.fit.support().len().min(self.task.rows() / 2),
            )?;
        }
        Ok(())
    }

    /// Refits on the rows that the last fit trusts, until that changes little.
    fn concentrate(&mut self, start: &[f64]) -> Result<Verdict, Error> {
        let mut verdict = self.judge.verdict(&self.left_out(start), None)?;
        let (mut lowest, mut idle) = (verdict.scale, 0);
        for _ in 0..MAX_REFITS {
            self.task.report("screening the rows", 0, 1)?;
            let weights = match self.task.classifies() {
                true => product(self.task.weights, &verdict.trust),
                false => self
                    .task
                    .weights
                    .iter()
                    .zip(&verdict.scores)
                    .map(|(&w, &score)| if score > knob("PCUT", OUTLIER_SCORE) { 0.0 } else { w })
                    .collect(),
            };
            let weights = self.judge.usable(weights, start.to_vec());
            self.scale = verdict.scale;
            self.refit(&weights)?;
            let old = std::mem::replace(
                &mut verdict,
                self.judge.verdict(&self.left_out(&weights), None)?,
            );
            idle =
                if verdict.scale < lowest * (1.0 - knob("SETTLED", 0.03)) { 0 } else { idle + 1 };
            lowest = lowest.min(verdict.scale);
            if idle > 2 || (idle > 0 && self.judge.agree(&old, &verdict)) {
                break;
            }
        }
        Ok(verdict)
    }
}

fn scale_of(judge: &Judge<'_>, predictions: &[f64], fitted: usize) -> Result<f64, Error> {
    match judge.task.classifies() {
        true => Ok(1.0),
        false => judge.ruler.scale(&judge.task.residuals(predictions), fitted),
    }
}

fn lambda(task: &Task<'_>, complexity: f64, predictions: &[f64]) -> f64 {
    let noise = root_mean_square(&task.derivatives(predictions), task.weights);
    crate::rows::finite(knob("PLAMBDA", LAMBDA) * complexity * noise)
}

/// The targets, with those of a loss of the residual moved [`NEAR`] their predictions.
fn near(task: &Task<'_>, predictions: &[f64], scale: f64) -> Vec<f64> {
    let limit = if task.has_plain_residuals() { NEAR * scale } else { f64::INFINITY };
    let moved = |(&y, &u): (&f64, &f64)| {
        if (y - u).abs() > limit && u.abs() < 1e100 { u + limit.copysign(y - u) } else { y }
    };
    task.targets.iter().zip(predictions).map(moved).collect()
}
