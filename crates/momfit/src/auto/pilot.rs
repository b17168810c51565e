//! High-breakdown starts, and the choice among them.

use momfit_loss::{Huber, Logistic, Loss};
use momfit_solve::Coefficients;

use super::appeal::appeal;
use super::crowds::{self, crowded_rows};
use super::directions::{random_projections, rows_apart};
use super::rare;
use super::run::Run;
use super::verdict::{Judge, Verdict};
use crate::rows::present;
use crate::tuning::{FEW_COLUMNS, Spared};
use crate::validation::mean_and_error;
use crate::{Error, OUTLIER_SCORE, SettingError, Task};

/// Pilots give full weight only to rows up to this leverage, and the core ends at twice that.
const REACH: f64 = 1.5;

/// The pilots' lambda, as a share of lambda0. It is near the one that predicts best.
const LAMBDA: f64 = 0.6;

/// With few columns and more than this many rows a column, lambda falls in proportion. Shrinkage
/// then buys nothing, and would hide a relation among collinear columns.
const AMPLE_ROWS: f64 = 6.0;

/// The rows in a block of the robust pilot. Most such blocks are clean up to a fifth of bad rows.
const BLOCK_ROWS: usize = 3;

/// Pilots are compared on residuals capped at this many scales.
const CAP: f64 = 2.5;

/// What a pilot must gain to beat one with fewer blocks.
struct Margin {
    standard_errors: f64,
    /// In squared residual scales a row.
    least: f64,
}

/// The margin on all rows.
const OVERALL: Margin = Margin { standard_errors: 1.0, least: 0.01 };

/// The margin on the core alone. A cluster that a fit has bent to looks well fitted, and shows
/// only in the harm that it does to the core.
const ON_CORE: Margin = Margin { standard_errors: 2.5, least: 0.1 };

/// A robust fit, and what it makes of the rows.
#[derive(Clone)]
pub(super) struct Pilot {
    pub blocks: usize,
    pub fit: Coefficients,
    pub verdict: Verdict,
    /// The residual up to which a row is trusted whatever its score.
    pub tail: f64,
    /// The rare columns whose effect is clear.
    pub spared: Spared,
    /// The rows of crowds that had bent the first pilot. With a little trust they would bend each
    /// later fit further towards themselves.
    pub barred: Vec<usize>,
}

/// Runs one pilot on all rows and one on their core, and takes the first unless the second beats it.
/// Its rare columns and its distrusted rows then get a second look.
pub(super) fn best(judge: &Judge<'_>, has_rare_columns: bool) -> Result<Pilot, Error> {
    let huber = Huber::new(Huber::EFFICIENT_DELTA).map_err(SettingError::from)?;
    // Whatever the user's loss, a smooth one with a bounded pull finds the outliers soonest.
    let loss: &dyn Loss = match (judge.task.classifies(), judge.task.has_plain_residuals()) {
        (true, _) => &Logistic,
        (_, true) => &huber,
        _ => judge.task.loss,
    };
    let weights = judge.usable(judge.bounded(REACH), judge.task.weights);
    let task = Task { loss, tunes_loss: true, weights: &weights, ridge: 0.0, ..judge.task };
    let projections = random_projections(&task, crowds::DIRECTIONS)?;
    let crowded = crowded_rows(&task, &projections)?;
    let core = core(judge, &task, &crowded, &rows_apart(&task, projections)?);
    let strength = strength(&task)?;

    let (given, core_rows) = (task.settings.blocks, present(&core).len());
    let starts = [
        (given.unwrap_or(1).min(task.rows()), &weights),
        (given.unwrap_or(core_rows.div_ceil(BLOCK_ROWS)).min(core_rows), &core),
    ];
    let mut pilots = task.map(starts, |(blocks, start)| {
        let mut run = Run::new(judge, task, strength, None)?;
        match blocks {
            1 => run.settle(start)?,
            _ => run.play(start, blocks)?,
        }
        let verdict = run.concentrate(start)?;
        let blocks = given.unwrap_or(blocks);
        let (spared, barred) = (Spared::default(), Vec::new());
        Ok(Pilot { blocks, fit: run.fit, verdict, tail: 0.0, spared, barred })
    })?;
    let verdicts = [&pilots[0].verdict, &pilots[1].verdict];
    let second_wins = beats(&judge.task, verdicts, task.weights, OVERALL)
        || beats(&judge.task, verdicts, &core, ON_CORE);
    let mut pilot = pilots.swap_remove(usize::from(second_wins));
    drop(pilots);
    if has_rare_columns {
        pilot = rare::review(judge, task, strength, pilot)?;
    }
    let norm = pilot.spared.norm(&task)?;
    let task = Task { norm: norm.as_deref().unwrap_or(task.norm), ..task };
    let pilot = appeal(judge, task, strength, pilot)?;
    let is_barred = |&row: &usize| second_wins && crowded[row] && pilot.verdict.is_distrusted(row);
    Ok(Pilot { barred: (0..crowded.len()).filter(is_barred).collect(), ..pilot })
}

/// The pilots' lambda over the size of the loss's derivatives.
fn strength(task: &Task<'_>) -> Result<f64, Error> {
    let p = task.design.ncols();
    let scarcity = if p <= FEW_COLUMNS { AMPLE_ROWS * p as f64 / task.rows() as f64 } else { 1.0 };
    Ok(task.selective(LAMBDA) * scarcity.min(1.0) * task.complexity()?)
}

/// The weights of `task` without the rows that are far out, apart or in a crowd.
fn core(judge: &Judge<'_>, task: &Task<'_>, crowded: &[bool], apart: &[bool]) -> Vec<f64> {
    let is_left_out = |i: usize| apart[i] || crowded[i] || judge.leverages[i] > 2.0 * REACH;
    let core: Vec<f64> =
        (0..apart.len()).map(|i| if is_left_out(i) { 0.0 } else { task.weights[i] }).collect();
    // What most rows have in common is no sign of corruption.
    if 2 * present(&core).len() > task.rows() {
        judge.usable(core, task.weights)
    } else {
        task.weights.to_vec()
    }
}

/// Whether the second verdict's fit predicts the rows that have `weights` better than the first's,
/// in a loss that is capped at a scale common to both.
fn beats(
    task: &Task<'_>,
    [holder, challenger]: [&Verdict; 2],
    weights: &[f64],
    margin: Margin,
) -> bool {
    let scale = challenger.scale.min(holder.scale);
    let cap = if task.classifies() { OUTLIER_SCORE } else { CAP };
    let capped = |misfit: f64| (misfit / scale).min(cap).powi(2);
    let gain =
        |i: usize| task.weights[i] * (capped(holder.misfits[i]) - capped(challenger.misfits[i]));
    let (gain, error) = mean_and_error(&present(weights).into_iter().map(gain).collect::<Vec<_>>());
    let typical = crate::rows::mean(task.weights.iter().copied(), weights);
    gain > (margin.least * typical).max(margin.standard_errors * error)
}
