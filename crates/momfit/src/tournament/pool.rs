//! The players: fits to the training rows, of many kinds.

use momfit_median::Blocks;
use momfit_solve::{Coefficients, Minmax};

use super::record::Origin;
use crate::mom::{Arena, USUAL_SHARE, play};
use crate::{Error, Task};

/// The sizes of the blocks of the minmax players. Another set of players has one block.
const BLOCK_SIZES: [usize; 2] = [10, 2];

/// The lambda path of each, as shares of lambda0.
const SHARES: [f64; 7] = [2.0, 1.3, 0.9, 0.6, 0.4, 0.25, 0.1];

/// The training rows are also cut into this many parts, each fitted alone. A part may miss the
/// outliers that mislead every other player.
const SUBSAMPLES: usize = 3;

/// A fit and how it was made.
pub(super) type Entry = (Origin, Coefficients);

/// Fits the pool to the rows of positive weight.
pub(super) fn fit(arena: &Arena<'_>) -> Result<Vec<Entry>, Error> {
    let (task, rows) = (&arena.task, arena.task.rows());
    let mut counts = vec![1];
    counts.extend(BLOCK_SIZES.iter().map(|size| rows / size).filter(|&count| count > 2));
    let mut pool = task.map(counts, |blocks| path(arena, blocks))?.concat();

    let parts = Blocks::weighted(task.weights, SUBSAMPLES.min(rows), task.settings.seed)?;
    let share = task.lambda.is_none().then_some(USUAL_SHARE);
    let subsample = |part: &[usize]| {
        let mut weights = vec![0.0; task.weights.len()];
        part.iter().for_each(|&row| weights[row] = task.weights[row] * arena.leverage[row]);
        let task = Task { weights: &weights, ..*task };
        if task.rows() == 0 || (task.classifies() && [0.0, 1.0].contains(&task.positive_share())) {
            return Ok(None);
        }
        let (result, _) = arena.with_weights(&weights).play(1, arena.strength(USUAL_SHARE))?;
        Ok(Some((Origin::Subsample { rows: part.len(), share }, result.solution.coefficients)))
    };
    pool.extend(task.map(parts.iter(), subsample)?.into_iter().flatten());
    Ok(pool)
}

/// One game on `blocks` blocks, and then the lambda path on its depth weights.
fn path(arena: &Arena<'_>, blocks: usize) -> Result<Vec<Entry>, Error> {
    let task = &arena.task;
    let mut session = task.solver.session(&task.problem(0.0));
    let minmax = Minmax { leverage: Some(arena.leverage), ..arena.minmax(blocks) };
    let (result, tuning) = play(task, &mut *session, &minmax, arena.strength(USUAL_SHARE))?;
    let mut fit = result.solution.coefficients;
    if task.lambda.is_some() {
        return Ok(vec![(Origin::Minmax { blocks, share: None }, fit)]);
    }
    let task = Task { loss: &*task.loss_at(tuning.scale), weights: &result.weights, ..*task };
    let step = |&share: &f64| {
        let problem = task.problem(tuning.lambda_at(share));
        fit = session.solve(&problem, Some(&fit), &task.control)?.coefficients;
        Ok((Origin::Minmax { blocks, share: Some(share) }, fit.clone()))
    };
    SHARES.iter().map(step).collect()
}
