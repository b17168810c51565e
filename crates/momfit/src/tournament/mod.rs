//! The regularized median-of-means tournament, and the record that it leaves.

mod choose;
mod ground;
mod levels;
mod phases;
mod pool;
mod record;

pub use record::{Defeat, Origin, Player, Record, Round, Verdict};

use crate::mom::{Arena, USUAL_SHARE, best_refit};
use crate::{Error, Estimate, Estimator, Folds, Mom, Task};

/// A regularized median-of-means tournament after Lugosi and Mendelson, for any loss and norm.
///
/// A pool of fits is made on half of the rows, and plays on the other half:
///
/// 1. The *referee* lets two players meet only if they are far enough apart.
/// 2. In the *elimination*, a player loses to one whose penalized loss is lower on most blocks.
/// 3. In the *champions league*, a survivor loses if its loss falls steeply towards another.
/// 4. The *winner* has passed the most levels of the hierarchy.
///
/// The winner's setting is then refitted on all the rows that it does not flag. Under the `l1` and
/// `slope` penalties the levels are ever sparser, which makes tournament LASSO and tournament SLOPE.
/// The published tournament ranges over all functions, and its theorem does not cover a finite pool.
///
/// [`Fit::tournament`](crate::Fit::tournament) has the [`Record`]. Under six rows are too few to
/// hold a tournament, and are fitted by [`Mom`]. [`Fitter::choose`](crate::Fitter::choose) plays
/// the caller's own models.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tournament;

impl Estimator for Tournament {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        let halve = |task: &Task<'_>| {
            let labels = task.classifies().then_some(task.targets);
            let halves = Folds::Count(2).splits(task.weights, labels, task.settings.seed);
            halves.into_iter().find(|halves| halves.test.len() >= ground::PARTS)
        };
        if halve(task).is_none() {
            return Mom.estimate(task);
        }
        Arena::estimate(task, |arena| {
            let task = &arena.task;
            let halves = halve(task).expect("the arena has the same rows of positive weight");
            let training = halves.train_weights(task.weights);
            let held_out: Vec<f64> =
                task.weights.iter().zip(&training).map(|(w, t)| w - t).collect();
            task.report("fitting the pool", 0, 1)?;
            let pool = pool::fit(&arena.loose().with_weights(&training))?;
            task.report("playing", 0, 1)?;
            let record = ground::hold(&arena.with_weights(&held_out), &pool)?;

            task.report("fitting", 0, 1)?;
            let (origin, winner) = &pool[record.winner];
            let mut estimate = best_refit(arena, winner, origin.share().unwrap_or(USUAL_SHARE))?;
            if let Origin::Minmax { blocks, .. } = origin {
                estimate.blocks = *blocks;
            }
            estimate.tournament = Some(record);
            Ok(estimate)
        })
    }
}
