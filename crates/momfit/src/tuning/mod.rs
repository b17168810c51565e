//! Choosing lambda and the relaxation by cross-validation.

mod adaptation;
mod lanes;
mod parts;
mod prune;
mod relax;
mod step;
mod thrift;
mod walk;

use momfit_norm::Norm;
use momfit_solve::Coefficients;

use adaptation::Adaptation;
use lanes::{Origin, Trial};
pub(crate) use parts::{Parts, Spared};
pub(crate) use relax::on_basis;
use step::Kind;
pub(crate) use step::Step;
use thrift::thriftiest;
use walk::{CLEARLY, Walker};

use crate::rows::{finite, root_mean_square};
use crate::{Error, Estimate, PathPoint, Task, Validation};

/// The search for a relaxed fit begins at this share of lambda0. A plain fit there holds nearly
/// every column that the data can tell from noise, and is still cheap.
const ANCHOR: f64 = 0.6;

/// An unshrunk fit that lowers the anchor's held-out loss by this share shows a sparse and clear
/// signal, for which no plain fit further down the path is worth its cost.
const DECISIVE: f64 = 0.06;

/// With no more columns than this, the path is followed in any case. It is cheap, and collinear
/// columns may only enter far down.
pub(crate) const FEW_COLUMNS: usize = 64;

/// A gap bounds the error of coefficients only by its root, so that the route of a search would
/// show in their fourth digit. On a small task the last solve aims at this share of the tolerance.
const POLISH: f64 = 1e-5;

/// A finished cross-validation.
pub(crate) struct Search {
    step: Step,
    /// The norm in place of the task's, if it spares some columns.
    norm: Option<Box<dyn Norm>>,
    /// The fit on all rows that the chosen step starts from.
    start: Coefficients,
    pub validation: Option<Validation>,
    path: Vec<PathPoint>,
    /// The loose fit that was chosen.
    pub fit: Coefficients,
    pub held_out: Vec<(usize, f64)>,
}

impl Search {
    /// Walks down the lambda path while the held-out loss falls.
    pub fn plain(task: &Task<'_>) -> Result<Self, Error> {
        let mut walker = Walker::new(task, task.norm);
        let top = walker.top()?;
        if walker.lanes.has_folds() {
            walker.follow(top, None)?;
        }
        Ok(Self::choose(walker))
    }

    /// Chooses whichever of lambda and the relaxation the user has not, starting from a `pilot`
    /// fit. The columns have these `variances`. Under the user's lambda none is `spared`.
    pub fn relaxed(
        task: &Task<'_>,
        pilot: &Coefficients,
        variances: &[f64],
        spared: &Spared,
    ) -> Result<Self, Error> {
        if let Some(lambda) = task.lambda {
            let mut walker = Walker::new(task, task.norm);
            walker.rung(lambda, Origin::Shared(pilot))?;
            return Ok(Self::choose(walker));
        }
        let norm = spared.norm(task)?;
        let walker = Walker::new(task, norm.as_deref().unwrap_or(task.norm));
        let mut search = Self::around_anchor(walker, pilot, variances, spared)?;
        if let Some(norm) = norm.as_deref().filter(|_| !search.path[0].support.is_empty()) {
            // A spared column leaves the path only far above the lambdas that are worth trying.
            let null = task.null_fit()?;
            let lambda = finite(Task { norm, ..*task }.largest_lambda(&null.coefficients));
            search.path.insert(0, PathPoint::new(lambda.max(search.path[0].lambda), &null));
        }
        Ok(Self { norm, ..search })
    }

    /// Tries the fits near the anchor, and the path from there unless one of those is decisive.
    fn around_anchor(
        mut walker: Walker<'_>,
        pilot: &Coefficients,
        variances: &[f64],
        spared: &Spared,
    ) -> Result<Self, Error> {
        let task = walker.task;
        let top = walker.top()?;
        if !walker.lanes.has_folds() {
            return Ok(Self::choose(walker));
        }
        let noise = root_mean_square(&task.derivatives(&pilot.predict(task.design)), task.weights);
        let lambda = task.selective(ANCHOR) * (noise * task.complexity()?).min(top.lambda);
        let anchor = walker.rung(lambda, Origin::Shared(pilot))?;
        let adapts = Parts::exist(task.norm);
        let decisive = anchor.score * (1.0 - walker.margin(DECISIVE));
        let is_decisive = adapts && walker.unshrink(anchor, variances, spared)? < decisive;
        if !is_decisive || task.design.ncols() <= FEW_COLUMNS {
            let mut best = walker.follow(anchor, None)?;
            if best.plain == anchor.plain || task.settings.one_standard_error {
                best = walker.follow(anchor, Some(top))?;
            }
            if !adapts || best.score < anchor.score * (1.0 - walker.margin(CLEARLY)) {
                walker.unshrink(best, variances, spared)?;
            }
        }
        Ok(Self::choose(walker))
    }

    /// Fits the chosen step tightly to `task`, whose weights and loss may have changed a little,
    /// or which has `growth` times the rows.
    pub fn finish(&self, task: &Task<'_>, growth: f64) -> Result<Estimate, Error> {
        task.report("fitting", 0, 1)?;
        let task = &Task { norm: self.norm.as_deref().unwrap_or(task.norm), ..*task };
        let lambda = task.lambda.unwrap_or(self.step.lambda / growth.sqrt());
        let step = Step { lambda, ..self.step.clone() };
        let mut estimate = match self.polished(task, &step)? {
            Some(estimate) => estimate,
            None => step.estimate(task, Some(&self.start))?,
        };
        if growth > 1.0 && matches!(step.kind, Kind::Adaptive(_)) {
            // What only the new rows reveal has so far been shrunk in full.
            estimate = step.estimate(task, Some(&estimate.solution.coefficients))?;
        }
        estimate.validation.clone_from(&self.validation);
        estimate.path.clone_from(&self.path);
        estimate.held_out.clone_from(&self.held_out);
        Ok(estimate)
    }

    /// The estimate of `step` well within the tolerance, if that is quickly had.
    fn polished(&self, task: &Task<'_>, step: &Step) -> Result<Option<Estimate>, Error> {
        if !(task.is_small() && task.loss.is_smooth()) {
            return Ok(None);
        }
        let mut control = task.loose().with_tolerance(POLISH * task.control.tolerance);
        control.max_iterations = control.max_iterations.min(task.control.max_iterations);
        let estimate = step.estimate(&Task { control, ..*task }, Some(&self.start))?;
        Ok(estimate.solution.converged().then_some(estimate))
    }

    fn choose(walker: Walker<'_>) -> Self {
        let Walker { task, lanes, share } = walker;
        let is_plain = |trial: &Trial| matches!(trial.step.kind, Kind::Plain);
        let trials = &lanes.trials;
        let mut path: Vec<PathPoint> = trials
            .iter()
            .filter(|trial| is_plain(trial))
            .map(|trial| trial.whole().clone())
            .collect();
        path.sort_by(|a, b| b.lambda.total_cmp(&a.lambda));
        let allowed: Vec<usize> =
            (0..trials.len()).filter(|&k| share == 1.0 || !is_plain(&trials[k])).collect();
        let candidates = allowed.iter().map(|&k| trials[k].candidate.clone()).collect();
        let mut validation = Validation::choose(candidates, task.settings.one_standard_error);
        if task.classifies() && share == 1.0 && !task.settings.one_standard_error {
            let rivals = (0..allowed.len()).filter(|&k| !is_plain(&trials[allowed[k]]));
            let columns = |k: usize| trials[allowed[k]].whole().support.len() as f64;
            validation.chosen =
                thriftiest(&validation, rivals, |k| columns(k) / task.rows() as f64);
        }
        let position = allowed[validation.chosen];
        let chosen = &trials[position];
        let start =
            chosen.parent.filter(|_| !is_plain(chosen)).map_or(chosen, |parent| &trials[parent]);
        Self {
            step: chosen.step.clone(),
            norm: None,
            start: start.whole().coefficients(),
            validation: lanes.has_folds().then_some(validation),
            path,
            fit: chosen.whole().coefficients(),
            held_out: lanes.held_out(position),
        }
    }
}
