//! The folds and the fit on all rows, which take each step together.

use momfit_solve::{Coefficients, Session, Status};

use super::Step;
use crate::rows::{finite, gather, mean, present};
use crate::{Candidate, Error, PathPoint, Split, Task};

/// The steps that a cross-validation usually takes, for its progress reports.
const USUAL_STEPS: usize = 12;

/// A session keeps several numbers a row and a column. With more rows or columns than this, and
/// fewer than [`ENTRIES`] entries in each, those of all lanes would outweigh the design, so a lane
/// forgets its session after each step.
const LONG: usize = 20_000;

/// See [`LONG`].
const ENTRIES: usize = 30;

/// One series of fits: to a fold's training rows, or to all rows.
struct Lane<'a> {
    is_fitted: Vec<bool>,
    test: Vec<usize>,
    session: Box<dyn Session + 'a>,
}

/// A lane for each fold and then one for all rows, and the steps that they have taken.
pub(super) struct Lanes<'a> {
    task: Task<'a>,
    lanes: Vec<Lane<'a>>,
    pub trials: Vec<Trial>,
}

/// Where a step starts.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// Every lane at this fit.
    Shared(&'a Coefficients),
    /// Each lane at its own fit in this trial.
    Trial(usize),
}

/// One step, as every lane took it.
pub(super) struct Trial {
    pub step: Step,
    /// The trial whose fits it started from.
    pub parent: Option<usize>,
    /// One a lane.
    fits: Vec<PathPoint>,
    pub candidate: Candidate,
}

impl Trial {
    /// The fit on all rows.
    pub fn whole(&self) -> &PathPoint {
        self.fits.last().expect("the last lane has all rows")
    }
}

impl<'a> Lanes<'a> {
    pub fn new(task: &Task<'a>) -> Self {
        let task = Task { control: task.loose(), ..*task };
        let lane = |split: Split| {
            let mut is_fitted = vec![false; task.targets.len()];
            split.train.iter().for_each(|&row| is_fitted[row] = true);
            Lane { is_fitted, test: split.test, session: task.solver.session(&task.problem(0.0)) }
        };
        let whole = Split { train: present(task.weights), test: Vec::new() };
        let lanes = task.splits().into_iter().chain([whole]).map(lane).collect();
        Self { task, lanes, trials: Vec::new() }
    }

    pub fn has_folds(&self) -> bool {
        self.lanes.len() > 1
    }

    pub fn score(&self, trial: usize) -> f64 {
        self.trials[trial].candidate.score
    }

    /// Whether a smooth problem was beyond the solver in a trial, as happens once a fit is exact
    /// to rounding. Further steps would be slow, and their scores noise.
    pub fn is_exhausted(&self, trial: usize) -> bool {
        let fits = &self.trials[trial].fits;
        let failures = fits.iter().filter(|fit| fit.status != Status::Converged).count();
        self.task.loss.is_smooth() && 4 * failures > fits.len()
    }

    /// Takes `step` in every lane, and returns the position of its trial.
    pub fn advance(&mut self, step: Step, origin: Origin<'_>) -> Result<usize, Error> {
        let (task, trials) = (self.task, &self.trials);
        let step = Step { lambda: finite(step.lambda), ..step };
        task.report("cross-validating", trials.len(), USUAL_STEPS.max(trials.len() + 1))?;
        let advance = |(index, lane): (usize, &mut Lane<'a>)| {
            let from = match origin {
                Origin::Shared(start) => start,
                Origin::Trial(parent) => &trials[parent].fits[index].coefficients(),
            };
            let weights =
                task.weights.iter().zip(&lane.is_fitted).map(|(w, &is)| w * f64::from(is));
            let fold = Task { weights: &weights.collect::<Vec<_>>(), ..task };
            let (solution, share) = step.take(
                &fold,
                |problem, from| lane.session.solve(problem, from, &task.control),
                Some(from),
            )?;
            if task.design.ncols().max(task.design.nrows())
                > LONG.max(task.design.stored() / ENTRIES)
            {
                lane.session = task.solver.session(&task.problem(0.0));
            }
            let score = (!lane.test.is_empty()).then(|| {
                let predictions = gather(&solution.coefficients.predict(task.design), &lane.test);
                let held_out = Task { targets: &gather(task.targets, &lane.test), ..task };
                mean(held_out.losses(&predictions), &gather(task.weights, &lane.test))
            });
            Ok((PathPoint::new(step.lambda, &solution), score, share))
        };
        let outcomes = task.map(self.lanes.iter_mut().enumerate(), advance)?;
        let scores = outcomes.iter().filter_map(|outcome| outcome.1).collect();
        let relaxation = outcomes.last().map_or(1.0, |outcome| outcome.2);
        let candidate = Candidate { relaxation, ..Candidate::new(step.lambda, scores) };
        let fits = outcomes.into_iter().map(|outcome| outcome.0).collect();
        let parent = if let Origin::Trial(parent) = origin { Some(parent) } else { None };
        self.trials.push(Trial { step, parent, fits, candidate });
        Ok(self.trials.len() - 1)
    }

    /// Each held-out row, with its prediction in a trial.
    pub fn held_out(&self, trial: usize) -> Vec<(usize, f64)> {
        let mut held_out = Vec::new();
        for (lane, fit) in self
            .lanes
            .iter()
            .zip(&self.trials[trial].fits)
            .filter(|(lane, _)| !lane.test.is_empty())
        {
            let predictions = fit.coefficients().predict(self.task.design);
            held_out.extend(lane.test.iter().map(|&row| (row, predictions[row])));
        }
        held_out
    }
}
