//! The fits of one number of blocks, on all rows and down each fold's lambda path.

use momfit_solve::{Coefficients, MinmaxSolution, Session, Solution};

use super::play::Tuning;
use super::{Arena, Scoring, USUAL_SHARE};
use crate::{Error, PathPoint, Split, Task};

/// The held-out predictions of each fold.
type FoldPredictions = Vec<Vec<f64>>;

/// The lambdas that are tried, as shares of lambda0. They are closest where the best one usually is.
const SHARES: [f64; 13] = [6.0, 3.0, 1.8, 1.2, 0.85, 0.6, 0.42, 0.3, 0.2, 0.12, 0.06, 0.02, 0.003];

/// The rounds of a fold's game. Its loss and lambda are known from the start, so it needs fewer.
const FOLD_ROUNDS: usize = 7;

/// A fold leaves the lambda path after this many steps in a row that lose to an earlier one.
const PATIENCE: usize = 2;

/// A game on all rows with one number of blocks. It sets the loss and the lambdas of its folds.
pub(super) struct Opening {
    pub blocks: usize,
    pub tuning: Tuning,
    pub result: MinmaxSolution,
    lambdas: Vec<f64>,
}

impl Opening {
    pub fn new(arena: &Arena<'_>, blocks: usize) -> Result<Self, Error> {
        let (result, tuning) = arena.play(blocks, arena.strength(USUAL_SHARE))?;
        let lambdas = match arena.task.lambda {
            Some(lambda) => vec![lambda],
            None => SHARES.iter().map(|&share| tuning.lambda_at(share)).collect(),
        };
        Ok(Self { blocks, tuning, result, lambdas })
    }

    /// Each lambda that some fold reached, with the held-out predictions of every fold. A fold
    /// that left the path earlier stays at its last fit.
    pub fn cross_validate(
        &self,
        arena: &Arena<'_>,
        splits: &[Split],
        scoring: &Scoring<'_>,
    ) -> Result<Vec<(f64, FoldPredictions)>, Error> {
        let walk = |(fold, split)| self.walk(arena, fold, split, scoring);
        let walks = arena.task.map(splits.iter().enumerate(), walk)?;
        let longest = walks.iter().map(Vec::len).max().unwrap_or(0);
        let at =
            |step: usize| walks.iter().map(|walk| walk[step.min(walk.len() - 1)].clone()).collect();
        Ok((0..longest).map(|step| (self.lambdas[step], at(step))).collect())
    }

    /// One fold's held-out predictions down the lambda path. The depths of rows hardly depend on
    /// lambda, so one game serves the whole path.
    fn walk(
        &self,
        arena: &Arena<'_>,
        fold: usize,
        split: &Split,
        scoring: &Scoring<'_>,
    ) -> Result<Vec<Vec<f64>>, Error> {
        let (loss, weights) =
            (arena.task.loss_at(self.tuning.scale), split.train_weights(arena.task.weights));
        let task = Task { loss: &*loss, weights: &weights, ..arena.task };
        let problem = task.problem(self.tuning.lambda);
        let mut session = task.solver.session(&problem);
        let minmax = arena.minmax(self.blocks.min(task.rows()));
        let mut game = minmax.start(&mut *session, &problem, &task.control)?;
        (0..FOLD_ROUNDS).try_for_each(|_| game.round(&problem))?;
        let weights = game.finish(&problem, &task.control)?.weights;

        let (mut walk, mut best) = (Vec::<Vec<f64>>::new(), 0);
        self.descend(&Task { weights: &weights, ..task }, &mut *session, |step, fit| {
            walk.push(scoring.predict(fold, &fit.coefficients));
            if self.lambdas[step] >= self.tuning.lambda
                || scoring.excess(fold, &walk[step], Some(&walk[best]))? <= 0.0
            {
                best = step;
            }
            Ok(step - best < PATIENCE)
        })?;
        Ok(walk)
    }

    /// The fits on all rows at the first `count` lambdas.
    pub fn path(&self, task: &Task<'_>, count: usize) -> Result<Vec<PathPoint>, Error> {
        let task = Task {
            loss: &*task.loss_at(self.tuning.scale),
            weights: &self.result.weights,
            ..*task
        };
        let mut path = Vec::new();
        self.descend(&task, &mut *task.solver.session(&task.problem(0.0)), |step, fit| {
            path.push(PathPoint::new(self.lambdas[step], fit));
            Ok(path.len() < count)
        })?;
        Ok(path)
    }

    /// Shows the fit of `task` at each lambda to `proceed`, for as long as it wants more.
    fn descend(
        &self,
        task: &Task<'_>,
        session: &mut dyn Session,
        mut proceed: impl FnMut(usize, &Solution) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut start: Option<Coefficients> = None;
        for (step, &lambda) in self.lambdas.iter().enumerate() {
            let problem = task.problem(lambda);
            let fit = session.solve(&problem, start.as_ref(), &task.control)?;
            if !proceed(step, &fit)? {
                break;
            }
            start = Some(fit.coefficients);
        }
        Ok(())
    }
}
