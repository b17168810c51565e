//! The folds and the fit on all rows, which take each step together.

use momfit_solve::{Coefficients, Session};

use super::{Adaptation, Step};
use crate::rows::{gather, mean};
use crate::{Candidate, Error, PathPoint, Task};

/// One series of fits: to a fold's training rows, or to all rows.
struct Lane<'a> {
    weights: Vec<f64>,
    test: Vec<usize>,
    session: Box<dyn Session + 'a>,
}

/// A lane for each fold, and then one for all rows.
pub(super) struct Lanes<'a> {
    task: Task<'a>,
    lanes: Vec<Lane<'a>>,
}

/// One step, as every lane took it.
pub(super) struct Trial {
    pub step: Step,
    /// The trial whose fits it started from.
    pub parent: Option<usize>,
    /// One a lane.
    pub fits: Vec<PathPoint>,
    pub candidate: Candidate,
}

impl Trial {
    /// The fit on all rows.
    pub fn whole(&self) -> &PathPoint {
        self.fits.last().expect("the last lane has all rows")
    }
}

pub(super) fn coefficients(point: &PathPoint) -> Coefficients {
    let predictor = point.predictor();
    Coefficients { slopes: predictor.coefficients, intercept: predictor.intercept }
}

impl<'a> Lanes<'a> {
    pub fn new(task: &Task<'a>) -> Self {
        let task = Task { control: task.loose(), ..*task };
        let folds =
            task.splits().into_iter().map(|split| (split.train_weights(task.weights), split.test));
        let lane = |(weights, test)| Lane {
            weights,
            test,
            session: task.solver.session(&task.problem(0.0)),
        };
        Self { task, lanes: folds.chain([(task.weights.to_vec(), Vec::new())]).map(lane).collect() }
    }

    pub fn has_folds(&self) -> bool {
        self.lanes.len() > 1
    }

    /// Takes `step` in every lane, from the fits of one of the earlier `trials`.
    pub fn advance(
        &mut self,
        step: Step,
        trials: &[Trial],
        parent: Option<usize>,
        adaptation: Option<&Adaptation>,
    ) -> Result<Trial, Error> {
        let task = self.task;
        let advance = |(index, lane): (usize, &mut Lane<'a>)| {
            let from = parent.map(|parent| coefficients(&trials[parent].fits[index]));
            let fold = Task { weights: &lane.weights, ..task };
            let (solution, share) =
                step.take(&fold, &mut *lane.session, from.as_ref(), adaptation)?;
            let score = (!lane.test.is_empty()).then(|| {
                let predictions = gather(&solution.coefficients.predict(task.design), &lane.test);
                let held_out = Task { targets: &gather(task.targets, &lane.test), ..task };
                mean(held_out.losses(&predictions), &gather(task.weights, &lane.test))
            });
            Ok((PathPoint::new(step.lambda(), &solution), score, share))
        };
        let outcomes = task.map(self.lanes.iter_mut().enumerate(), advance)?;
        let scores = outcomes.iter().filter_map(|outcome| outcome.1).collect();
        let relaxation = outcomes.last().map_or(1.0, |outcome| outcome.2);
        let candidate = Candidate { relaxation, ..Candidate::new(step.lambda(), scores) };
        Ok(Trial {
            step,
            parent,
            fits: outcomes.into_iter().map(|outcome| outcome.0).collect(),
            candidate,
        })
    }

    /// Each held-out row, with its prediction in `trial`.
    pub fn held_out(&self, trial: &Trial) -> Vec<(usize, f64)> {
        let mut held_out = Vec::new();
        for (lane, fit) in
            self.lanes.iter().zip(&trial.fits).filter(|(lane, _)| !lane.test.is_empty())
        {
            let predictions = coefficients(fit).predict(self.task.design);
            held_out.extend(lane.test.iter().map(|&row| (row, predictions[row])));
        }
        held_out
    }
}
