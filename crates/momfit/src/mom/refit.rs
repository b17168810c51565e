//! From a robust fit to an efficient one, on the rows that it does not flag.

use momfit_solve::Coefficients;

use super::{Arena, USUAL_SHARE};
use crate::rows::{present, product};
use crate::{Error, Estimate, OUTLIER_SCORE, Ruler, Task};

/// How often a fit is refitted on the rows that the fit before it does not flag.
const REFITS: usize = 4;

/// The refit of a `robust` fit at this `share` of lambda0.
///
/// A median of blocks cannot see the effect of a rare indicator, and a fit that lacks it flags its
/// rows. So a refit that starts from all rows is taken instead if it flags fewer and fits better.
pub(crate) fn best_refit(
    arena: &Arena<'_>,
    robust: &Coefficients,
    share: f64,
) -> Result<Estimate, Error> {
    let bounded = product(arena.task.weights, arena.leverage);
    let (plain, _) = arena.loose().with_weights(&bounded).play(1, arena.strength(USUAL_SHARE))?;
    let robust = refit(arena, robust, share)?;
    let plain = refit(arena, &plain.solution.coefficients, USUAL_SHARE)?;
    let flagged = |refit: &Estimate| {
        let flags = arena.flags(&refit.solution.coefficients, OUTLIER_SCORE)?;
        Ok::<_, Error>(flags.into_iter().filter(|&flag| flag).count())
    };
    let (best, ..) =
        arena.best_fitting(&[&robust, &plain].map(|refit| refit.predictions.clone()))?;
    Ok(if best == 1 && flagged(&plain)? < flagged(&robust)? { plain } else { robust })
}

/// Fits all the rows that `start` does not flag. A plain refit would let the outliers back in.
fn refit(arena: &Arena<'_>, start: &Coefficients, share: f64) -> Result<Estimate, Error> {
    let (task, ruler) = (&arena.task, Ruler::new(&arena.task));
    let bounded = product(task.weights, arena.leverage);
    let mut session = task.solver.session(&task.problem(0.0));
    let mut step = |fit: &Coefficients, control| {
        let mut weights = bounded.clone();
        if task.loss.allows_trimming() {
            let rows = weights.iter_mut().zip(arena.flags(fit, OUTLIER_SCORE)?);
            rows.filter(|(_, flagged)| *flagged).for_each(|(weight, _)| *weight = 0.0);
        }
        let weights = if present(&weights).is_empty() { &bounded } else { &weights };
        let predictions = fit.predict(task.design);
        let tuning = arena.strength(share).tune(task, &ruler, (fit, &predictions), weights)?;
        let trimmed = Task { loss: &*task.loss_at(tuning.scale), weights, ..*task };
        Ok::<_, Error>((
            session.solve(&trimmed.problem(tuning.lambda), Some(fit), &control)?,
            tuning,
        ))
    };
    let mut fit = start.clone();
    for _ in 1..REFITS {
        fit = step(&fit, task.loose())?.0.coefficients;
    }
    let (solution, tuning) = step(&fit, task.control)?;
    Ok(Estimate { loss_scale: tuning.scale, ..Estimate::new(task.design, solution, tuning.lambda) })
}
