//! Choosing lambda and the relaxation by cross-validation.

mod adaptation;
mod lanes;
mod step;

use momfit_solve::Coefficients;

use adaptation::Adaptation;
use lanes::{Lanes, Trial, coefficients};
pub(crate) use step::Step;

use crate::rows::{gather, root_mean_square};
use crate::{Error, Estimate, PathPoint, Ruler, Task, Validation};

/// The ratio of neighbouring lambdas. The held-out loss is flat enough near its minimum that half
/// of this step costs under 1% of the error.
const STRIDE: f64 = 0.7;

/// A step that lowers the held-out loss by this share is far from the minimum, so the next is
/// twice as long.
const STEEP: f64 = 0.15;

/// A step that lowers the held-out loss by less than this share gains nothing.
const GAIN: f64 = 1e-4;

/// A walk ends after this many steps in a row that gain nothing.
const PATIENCE: usize = 2;

/// Correlated columns can hide a signal for some steps. So the plain path goes on for this many
/// idle steps, unless the held-out loss has risen by the share [`OVERFIT`].
const LONG_PATIENCE: usize = 5;

/// See [`LONG_PATIENCE`].
const OVERFIT: f64 = 0.02;

/// The most steps of a walk. They span twelve orders of magnitude.
const MAX_STEPS: usize = 40;

/// Adaptive fits start no lower than this share of lambda0, below which they prune nothing.
const FIRST_ADAPTIVE: f64 = 0.5;

/// The shares of the penalty that relaxed fits try.
const SHARES: [f64; 2] = [0.3, 0.03];

/// A finished cross-validation.
pub(crate) struct Search {
    step: Step,
    /// The fit on all rows that the chosen step starts from.
    start: Option<Coefficients>,
    adaptation: Option<Adaptation>,
    validation: Option<Validation>,
    path: Vec<PathPoint>,
    /// The loose fit that was chosen.
    pub fit: Coefficients,
    pub held_out: Vec<(usize, f64)>,
}

/// A cross-validation under way.
struct Walk<'a> {
    task: Task<'a>,
    lanes: Lanes<'a>,
    trials: Vec<Trial>,
    adaptation: Option<Adaptation>,
}

impl Search {
    /// Walks down the lambda path while the held-out loss falls. Given the `variances` of the
    /// columns, it then walks back up, with the shrinkage undone.
    pub fn run(task: &Task<'_>, variances: Option<&[f64]>) -> Result<Self, Error> {
        let mut walk =
            Walk { task: *task, lanes: Lanes::new(task), trials: Vec::new(), adaptation: None };
        let share = task.settings.relaxation;
        if let Some(lambda) = task.lambda {
            walk.try_relaxed(lambda, share.unwrap_or(1.0), None)?;
        } else {
            walk.descend(share.unwrap_or(1.0))?;
            if let (None, Some(variances), true) = (share, variances, walk.lanes.has_folds()) {
                walk.adaptation = Adaptation::new(task.norm, variances);
                match walk.adaptation {
                    Some(_) => walk.adapt(task.complexity()?)?,
                    None => walk.relax()?,
                }
            }
        }
        Ok(walk.choose())
    }

    /// Fits the chosen step tightly to `task`, whose weights and loss may have changed a little,
    /// or which has `growth` times the rows.
    pub fn finish(&self, task: &Task<'_>, growth: f64) -> Result<Estimate, Error> {
        task.report("fitting", 0, 1)?;
        let step = self.step.at(task.lambda.unwrap_or(self.step.lambda() / growth.sqrt()));
        let adaptation = self.adaptation.as_ref();
        let mut estimate = step.estimate(task, self.start.as_ref(), adaptation)?;
        if growth > 1.0 && matches!(step, Step::Adaptive { .. }) {
            // What only the new rows reveal has so far been shrunk in full.
            estimate = step.estimate(task, Some(&estimate.solution.coefficients), adaptation)?;
        }
        estimate.validation.clone_from(&self.validation);
        estimate.path.clone_from(&self.path);
        estimate.held_out.clone_from(&self.held_out);
        Ok(estimate)
    }
}

impl Walk<'_> {
    /// Takes one step in every lane, and returns the position of its trial.
    fn try_step(&mut self, step: Step, parent: Option<usize>) -> Result<usize, Error> {
        // The length of a walk is not known beforehand.
        let done = self.trials.len();
        self.task.report("cross-validating", done, (done + PATIENCE).max(MAX_STEPS / 2))?;
        let trial = self.lanes.advance(step, &self.trials, parent, self.adaptation.as_ref())?;
        self.trials.push(trial);
        Ok(done)
    }

    /// Fits `lambda` and relaxes it to `share`, and returns the positions of the two trials.
    fn try_relaxed(
        &mut self,
        lambda: f64,
        share: f64,
        parent: Option<usize>,
    ) -> Result<(usize, usize), Error> {
        let plain = self.try_step(Step::Plain { lambda }, parent)?;
        Ok((
            plain,
            if share < 1.0 { self.try_step(Step::new(lambda, share), Some(plain))? } else { plain },
        ))
    }

    fn score(&self, trial: usize) -> f64 {
        self.trials[trial].candidate.score
    }

    fn gains(&self, score: f64, best: f64) -> bool {
        score < best * (1.0 - GAIN)
    }

    fn best(&self) -> usize {
        (0..self.trials.len()).min_by(|&a, &b| self.score(a).total_cmp(&self.score(b))).unwrap_or(0)
    }

    /// The plain path, from the largest useful lambda down.
    fn descend(&mut self, share: f64) -> Result<(), Error> {
        let task = self.task;
        let null = task.null_fit()?.coefficients;
        let mut lambda = task.largest_lambda(&null);
        let (mut parent, mut best, mut idle) = (None, f64::INFINITY, 0);
        // A fold's own largest lambda is a little larger, and the first fit is to be null in all.
        lambda /= STRIDE;
        for _ in 0..MAX_STEPS {
            let (plain, scored) = self.try_relaxed(lambda, share, parent)?;
            let score = self.score(scored);
            idle = if self.gains(score, best) { 0 } else { idle + 1 };
            let is_steep = best.is_infinite() || score < best * (1.0 - STEEP);
            (parent, best) = (Some(plain), best.min(score));
            let patience = if score > best * (1.0 + OVERFIT) { PATIENCE } else { LONG_PATIENCE };
            if idle >= patience || lambda == 0.0 || !self.lanes.has_folds() {
                break;
            }
            lambda *= if is_steep { STRIDE * STRIDE } else { STRIDE };
        }
        Ok(())
    }

    /// Adaptive fits at rising lambdas, each weighted by the one before, from the best plain fit.
    fn adapt(&mut self, complexity: f64) -> Result<(), Error> {
        let mut parent = self.best();
        let (noise, curvature) = self.noise_and_curvature(parent)?;
        self.adaptation.iter_mut().for_each(|adaptation| adaptation.curvature = curvature);
        let mut lambda = self.trials[parent].step.lambda().max(FIRST_ADAPTIVE * complexity * noise);
        let (mut best, mut idle) = (f64::INFINITY, 0);
        for _ in 0..MAX_STEPS {
            parent = self.try_step(Step::Adaptive { lambda }, Some(parent))?;
            let score = self.score(parent);
            idle = if self.gains(score, best) { 0 } else { idle + 1 };
            best = best.min(score);
            if idle >= PATIENCE && lambda >= complexity * noise {
                break;
            }
            lambda /= STRIDE;
        }
        Ok(())
    }

    /// Relaxed fits on the faces of the plain ones, from the best of those up.
    fn relax(&mut self) -> Result<(), Error> {
        let (mut best, mut idle) = (f64::INFINITY, 0);
        for plain in (0..=self.best()).rev() {
            idle += 1;
            for share in SHARES {
                let trial =
                    self.try_step(Step::new(self.trials[plain].step.lambda(), share), Some(plain))?;
                if self.gains(self.score(trial), best) {
                    (best, idle) = (self.score(trial), 0);
                }
            }
            if idle >= PATIENCE {
                break;
            }
        }
        Ok(())
    }

    /// The size of the loss's derivatives on the held-out rows of a trial, and the curvature that
    /// goes with it. The curvature is inferred, so that a loss with a kink has one too.
    fn noise_and_curvature(&self, trial: usize) -> Result<(f64, f64), Error> {
        let (rows, predictions): (Vec<usize>, Vec<f64>) =
            self.lanes.held_out(&self.trials[trial]).into_iter().unzip();
        let (targets, weights) =
            (gather(self.task.targets, &rows), gather(self.task.weights, &rows));
        let task = Task { targets: &targets, weights: &weights, ..self.task };
        let noise = root_mean_square(&task.derivatives(&predictions), &weights);
        Ok(match task.has_plain_residuals() {
            true => (noise, noise / Ruler::new(&task).scale(&task.residuals(&predictions), 0)?),
            false => (noise, noise * noise),
        })
    }

    fn choose(self) -> Search {
        let settings = self.task.settings;
        let is_plain = |trial: &&Trial| matches!(trial.step, Step::Plain { .. });
        let path = self.trials.iter().filter(is_plain).map(|trial| trial.whole().clone()).collect();
        let must_relax = settings.relaxation.is_some_and(|share| share < 1.0);
        let allowed: Vec<&Trial> =
            self.trials.iter().filter(|trial| !(must_relax && is_plain(trial))).collect();
        let candidates = allowed.iter().map(|trial| trial.candidate.clone()).collect();
        let validation = Validation::choose(candidates, settings.one_standard_error);
        let chosen = allowed[validation.chosen];
        let start = match chosen.step {
            Step::Plain { .. } => Some(chosen),
            _ => chosen.parent.map(|parent| &self.trials[parent]),
        };
        Search {
            step: chosen.step,
            start: start.map(|trial| coefficients(trial.whole())),
            validation: self.lanes.has_folds().then_some(validation),
            path,
            fit: coefficients(chosen.whole()),
            held_out: self.lanes.held_out(chosen),
            adaptation: self.adaptation,
        }
    }
}
