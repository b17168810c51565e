//! Holding a tournament: from fits and held-out rows to a record.

use momfit_median::{Blocks, blocks_for_outliers};

use super::levels::{Conditions, hierarchy};
use super::phases::{Contestant, Field, Showing, crown};
use super::pool::Entry;
use super::record::{Player, Record};
use crate::mom::Arena;
use crate::rows::{finite, gather, present, product, root_mean_square};
use crate::validation::TIE;
use crate::{Error, OUTLIER_SCORE, Task};

/// The referee, the elimination and the champions league each have rows of their own.
pub(super) const PARTS: usize = 3;

/// The fewest blocks of a phase, for outliers that went unnoticed.
const LEAST_BLOCKS: usize = 5;

/// Far beyond any prediction that matters, and its square is still finite.
const LARGEST_PREDICTION: f64 = 1e150;

/// Plays the `pool` on the rows of positive weight, of which there are at least [`PARTS`].
pub(super) fn hold(arena: &Arena<'_>, pool: &[Entry]) -> Result<Record, Error> {
    let task = &arena.task;
    let predictions = task.map(pool, |(_, fit)| {
        task.proceed()?;
        let bound = |u: f64| finite(u).clamp(-LARGEST_PREDICTION, LARGEST_PREDICTION);
        Ok(fit.predict(task.design).into_iter().map(bound).collect::<Vec<f64>>())
    })?;
    let (conditions, outliers) = conditions(arena, &predictions)?;
    let task = Task { loss: &*task.loss_at(conditions.scale), ..*task };

    let parts = Blocks::weighted(task.weights, PARTS, task.settings.seed)?;
    let parts = [0, 1, 2].map(|part| parts.rows(part));
    let weight = |&row: &usize| (task.weights[row] * arena.leverage[row]).max(f64::MIN_POSITIVE);
    let weights = parts.map(|rows| rows.iter().map(weight).collect::<Vec<f64>>());
    let contestant = |((_, fit), predictions): (&Entry, Vec<f64>)| Contestant {
        slopes: fit.slopes.clone(),
        parts: parts.map(|rows| showing(&task, rows, &predictions)),
    };
    let field = Field {
        pool: &pool.iter().zip(predictions).map(contestant).collect::<Vec<_>>(),
        norm: task.norm,
        weights: weights.each_ref().map(Vec::as_slice),
        seed: task.settings.seed,
    };

    let rounds = task.map(hierarchy(task.norm, task.design.ncols(), &conditions), |level| {
        task.proceed()?;
        Ok(field.play(&level)?)
    })?;
    let worst_defeats = field.worst_defeats(conditions.blocks)?;
    // Under a loss with kinks, several settings give one fit, but for rounding.
    let usual_loss = finite((conditions.curvature * conditions.scale * conditions.scale).max(0.0));
    let (winner, verdict) = crown(&rounds, &worst_defeats, TIE * usual_loss);
    let player = |((origin, fit), worst_defeat): (&Entry, f64)| Player {
        origin: *origin,
        non_zeros: fit.support().len(),
        worst_defeat,
    };
    let players = pool.iter().zip(worst_defeats).map(player).collect();
    Ok(Record { players, rounds, winner, verdict, noise_scale: conditions.scale, outliers })
}

fn showing(task: &Task<'_>, rows: &[usize], predictions: &[f64]) -> Showing {
    let task = Task { targets: &gather(task.targets, rows), ..*task };
    let predictions = gather(predictions, rows);
    let bounded = |values: Vec<f64>| values.into_iter().map(finite).collect();
    let (losses, derivatives) = (task.losses(&predictions), task.derivatives(&predictions));
    Showing { losses: bounded(losses), derivatives: bounded(derivatives), predictions }
}

/// The conditions as the player with the smallest residuals shows them, and the outliers that it
/// finds in one part of the rows.
fn conditions(arena: &Arena<'_>, predictions: &[Vec<f64>]) -> Result<(Conditions, usize), Error> {
    let task = &arena.task;
    let (best, scale, scores) = arena.best_fitting(predictions)?;
    let predictions = &predictions[best];

    let kept: Vec<f64> = scores.iter().map(|&score| f64::from(score <= OUTLIER_SCORE)).collect();
    let flagged =
        kept.iter().zip(task.weights).filter(|&(&kept, &weight)| kept == 0.0 && weight > 0.0);
    let outliers = flagged.count().div_ceil(PARTS);
    let weights = product(&product(task.weights, arena.leverage), &kept);
    let clean = Task { loss: &*task.loss_at(scale), weights: &weights, ..*task };
    let (pull, lambda0) = match clean.rows() {
        0 => (scale, 0.0),
        _ => (
            finite(root_mean_square(&clean.derivatives(predictions), &weights)),
            arena.noise.lambda0(&clean, predictions) * (PARTS as f64).sqrt(),
        ),
    };
    let (rows, most) =
        (task.rows() / PARTS, (arena.most_blocks(&present(task.weights)) / PARTS).max(1));
    let blocks = blocks_for_outliers(outliers).max(LEAST_BLOCKS).min(most);
    Ok((
        Conditions { scale, curvature: pull / scale, lambda0, rows, blocks, most_blocks: most },
        outliers,
    ))
}
