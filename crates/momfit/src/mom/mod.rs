//! The minmax median-of-means estimator, with its blocks and lambda chosen from the data.

mod absent;
mod arena;
mod opening;
mod play;
mod refit;
mod rule;
mod scoring;
mod search;
mod uniform;

pub(crate) use arena::Arena;
pub(crate) use play::{Strength, USUAL_SHARE, parameters, play};
pub(crate) use refit::best_refit;
pub(crate) use scoring::Scoring;
pub(crate) use search::{Choice, block_counts};

use momfit_solve::Minmax;

use crate::{Error, Estimate, Estimator, Task};

/// The rounds of the last game. Small blocks favour the rows that agree with the players, and it
/// takes many rounds for that bias to average out.
const ROUNDS: usize = 31;

/// The minmax median-of-means estimator of Chinot, Lecué and Lerasle, computed by
/// [depth weights](momfit_solve::Minmax).
///
/// Columns are scaled by their median and MAD. An unset lambda is chosen by MOM cross-validation,
/// and an unset number of blocks by that or by Lepski's rule. With one block it is plain ERM.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mom;

impl Estimator for Mom {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        Arena::estimate(task, |arena| {
            let task = &arena.task;
            let counts = task.settings.blocks.map_or_else(|| block_counts(arena), |k| vec![k]);
            let choice = Choice::search(arena, &counts)?;
            task.report("fitting", 0, 1)?;
            let minmax = Minmax { rounds: ROUNDS, ..arena.minmax(choice.blocks) };
            let mut session = task.solver.session(&task.problem(0.0));
            let (result, tuning) =
                play(task, &mut *session, &minmax, Strength::Fixed(choice.tuning.lambda))?;
            let mut estimate = choice.estimate(task, result.solution);
            estimate.loss_scale = tuning.scale;
            estimate.depths = Some(result.depths);
            estimate.margin = Some(result.margin);
            Ok(estimate)
        })
    }
}
