//! Choosing the number of blocks and lambda.

use momfit_solve::{Coefficients, MinmaxSolution, Session, Solution};

use super::play::Tuning;
use super::{Arena, Scoring, USUAL_SHARE};
use crate::rows::present;
use crate::validation::mean_and_error;
use crate::{
    BlockRule, Candidate, Error, Estimate, OUTLIER_SCORE, PathPoint, Split, Task, Validation,
};

/// The held-out predictions of each fold.
type FoldPredictions = Vec<Vec<f64>>;

/// The sizes of the blocks that are tried. The smallest survives a fifth of bad rows.
const BLOCK_SIZES: [usize; 4] = [64, 16, 5, 2];

/// Fewer blocks than this survive no outlier.
const LEAST_BLOCKS: usize = 3;

/// The lambdas that are tried, as shares of lambda0. They are closest where the best one usually is.
const SHARES: [f64; 13] = [6.0, 3.0, 1.8, 1.2, 0.85, 0.6, 0.42, 0.3, 0.2, 0.12, 0.06, 0.02, 0.003];

/// The rounds of a fold's game. Its loss and lambda are known from the start, so it needs fewer.
const FOLD_ROUNDS: usize = 7;

/// A fold leaves the lambda path after this many steps in a row that lose to an earlier one.
const PATIENCE: usize = 2;

/// Under Lepski's rule, a fit beats another if it is better by this many standard errors.
const LEPSKI_ERRORS: f64 = 2.0;

/// The numbers of blocks that are worth trying, in rising order.
pub(crate) fn block_counts(arena: &Arena<'_>) -> Vec<usize> {
    let rows = arena.task.rows();
    let mut counts: Vec<usize> = BLOCK_SIZES.iter().map(|size| rows / size).collect();
    let most = arena.most_blocks(&present(arena.task.weights)).max(LEAST_BLOCKS);
    counts.retain(|count| (LEAST_BLOCKS..=most).contains(count));
    // One block has no leverage weights.
    if !(0..arena.leverage.len()).any(|row| arena.is_far_out(row)) {
        counts.insert(0, 1);
    }
    if counts.is_empty() { vec![rows.min(most)] } else { counts }
}

/// The outcome of the search.
pub(crate) struct Choice {
    pub blocks: usize,
    pub tuning: Tuning,
    validation: Option<Validation>,
    held_out: Vec<(usize, f64)>,
    path: Vec<PathPoint>,
}

/// A game on all rows with one number of blocks. It sets the loss and the lambdas of its folds.
struct Opening {
    blocks: usize,
    tuning: Tuning,
    result: MinmaxSolution,
    lambdas: Vec<f64>,
}

impl Choice {
    /// Chooses among `counts` blocks, and among lambdas unless the user gave one.
    pub fn search(arena: &Arena<'_>, counts: &[usize]) -> Result<Self, Error> {
        let arena = &arena.loose();
        let (task, splits) = (&arena.task, arena.task.splits());
        let mut openings = task.map(counts, |&blocks| Opening::new(arena, blocks))?;
        if splits.is_empty() || (counts.len() == 1 && task.lambda.is_some()) {
            let Opening { blocks, tuning, .. } = openings.pop().expect("there is a count");
            return Ok(Self {
                blocks,
                tuning,
                validation: None,
                held_out: Vec::new(),
                path: Vec::new(),
            });
        }

        // The fit that leaves the smallest residuals is the least harmed by outliers.
        let fits = openings.iter().map(|opening| &opening.result.solution.coefficients);
        let predictions: Vec<_> = fits.map(|fit| fit.predict(task.design)).collect();
        let (safest, _, scores) = arena.best_fitting(&predictions)?;
        let flags: Vec<bool> = scores.iter().map(|&score| score > OUTLIER_SCORE).collect();
        let safest = &openings[safest];
        let loss = task.loss_at(safest.tuning.scale);
        let scoring = Scoring::new(
            &Arena { task: Task { loss: &*loss, ..*task }, ..*arena },
            &splits,
            &flags,
        )?;

        let (mut settings, mut owners) = (Vec::new(), Vec::new());
        for (done, opening) in openings.iter().enumerate() {
            task.report("cross-validating", done, openings.len())?;
            settings.extend(opening.cross_validate(arena, &splits, &scoring)?);
            owners.resize(settings.len(), opening);
        }
        let mut candidates = scoring.candidates(&settings)?;
        candidates
            .iter_mut()
            .zip(&owners)
            .for_each(|(candidate, owner)| candidate.blocks = owner.blocks);
        let validation = choose(task, candidates);

        let (owner, (lambda, predictions)) =
            (owners[validation.chosen], &settings[validation.chosen]);
        let rows = splits.iter().flat_map(|split| split.test.iter().copied());
        let tried = owners.iter().filter(|other| other.blocks == owner.blocks).count();
        Ok(Self {
            blocks: owner.blocks,
            tuning: Tuning { lambda: *lambda, ..owner.tuning },
            held_out: rows.zip(predictions.concat()).collect(),
            path: owner.path(task, tried)?,
            validation: Some(validation),
        })
    }

    /// The estimate that ends in `solution`.
    pub fn estimate(self, task: &Task<'_>, solution: Solution) -> Estimate {
        Estimate {
            blocks: self.blocks,
            loss_scale: self.tuning.scale,
            validation: self.validation,
            held_out: self.held_out,
            path: self.path,
            ..Estimate::new(task.design, solution, self.tuning.lambda)
        }
    }
}

impl Opening {
    fn new(arena: &Arena<'_>, blocks: usize) -> Result<Self, Error> {
        let (result, tuning) = arena.play(blocks, arena.strength(USUAL_SHARE))?;
        let lambdas = match arena.task.lambda {
            Some(lambda) => vec![lambda],
            None => SHARES.iter().map(|share| tuning.lambda * share / USUAL_SHARE).collect(),
        };
        Ok(Self { blocks, tuning, result, lambdas })
    }

    /// Each lambda that some fold reached, with the held-out predictions of every fold. A fold
    /// that left the path earlier stays at its last fit.
    fn cross_validate(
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
    fn path(&self, task: &Task<'_>, count: usize) -> Result<Vec<PathPoint>, Error> {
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

/// Applies the user's rules to candidates that come in runs of one number of blocks, rising.
fn choose(task: &Task<'_>, candidates: Vec<Candidate>) -> Validation {
    let simplest = task.settings.one_standard_error;
    if task.settings.block_rule != BlockRule::Lepski {
        return Validation::choose(candidates, simplest);
    }
    let runs: Vec<&[Candidate]> = candidates.chunk_by(|a, b| a.blocks == b.blocks).collect();
    let pick = |run: &[Candidate], simplest| Validation::choose(run.to_vec(), simplest).chosen;
    let bests: Vec<&Candidate> = runs.iter().map(|run| &run[pick(run, false)]).collect();
    let run = lepski(&bests);
    let chosen = runs[..run].iter().map(|run| run.len()).sum::<usize>() + pick(runs[run], simplest);
    Validation { candidates, chosen }
}

/// Lepski's rule: the first of `candidates` that no later one clearly beats.
fn lepski(candidates: &[&Candidate]) -> usize {
    let beats = |winner: &Candidate, loser: &Candidate| {
        let pairs = loser.fold_scores.iter().zip(&winner.fold_scores);
        let leads: Vec<f64> = pairs.map(|(loser, winner)| loser - winner).collect();
        let (lead, error) = mean_and_error(&leads);
        // A ruined fit loses by amounts so uneven that their standard error would excuse it.
        lead > LEPSKI_ERRORS * error || loser.score > 2.0 * winner.score.abs()
    };
    let stands = |&k: &usize| !candidates[k + 1..].iter().any(|later| beats(later, candidates[k]));
    (0..candidates.len()).find(stands).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lepski_takes_the_first_that_no_later_one_clearly_beats() {
        let ruined = Candidate::new(1.0, vec![3.0, 900.0, 4.0]);
        let worse = Candidate::new(1.0, vec![1.5, 1.6, 1.4]);
        let good = Candidate::new(1.0, vec![1.1, 1.0, 0.95]);
        let barely_better = Candidate::new(1.0, vec![1.0, 1.0, 1.0]);
        assert_eq!(lepski(&[&ruined, &worse, &good, &barely_better]), 2);
        assert_eq!(lepski(&[&good, &worse]), 0);
    }
}
