//! Minmax MOM by the published descent-ascent.

use momfit_median::blocks_for_outliers;
use momfit_solve::{Coefficients, Descent, DescentAscent, Solution, SolveError, Status, Step};

use crate::mom::{Arena, Choice, Scoring, USUAL_SHARE, best_refit, block_counts};
use crate::rows::present;
use crate::{Error, Estimate, Estimator, OUTLIER_SCORE, Steps, Task, Validation};

/// The fewest blocks that are chosen, for outliers that went unnoticed.
const LEAST_BLOCKS: usize = 11;

/// Unless that leaves a block fewer rows than this. The median seldom falls on a block with a rare
/// row, so blocks that are smaller than the outliers call for would lose its effect.
const AMPLE_ROWS: usize = 16;

/// More iterations only polish noise that is far below the estimator's error.
const MOST_ITERATIONS: usize = 100_000;

/// A row is a gross outlier from this score. The milder tail of the noise does little harm, and
/// blocks that survived it too would be small, and their steps noisy. The score of a label
/// grows only as the root of its margin, so every flagged one is gross.
const GROSS_SCORE: f64 = 2.0 * OUTLIER_SCORE;

/// Each iterate that is kept comes about this many times as late as the one before.
const KEPT_STRIDE: f64 = 1.15;

/// The baseline has converged when its objective is within this share of the optimum.
const NEAR_OPTIMUM: f64 = 1e-3;

/// The constant steps that are tried, as shares of the one that a line search finds.
const STEP_SHARES: [f64; 4] = [4.0, 1.0, 0.25, 0.06];

/// A line search finds its typical step within this many iterations.
const PROBE_ITERATIONS: usize = 60;

/// Minmax MOM by [descent-ascent on the median block](DescentAscent): Algorithm 1 of Chinot, Lecué
/// and Lerasle. With one block it is their baseline, Algorithm 2: plain proximal gradient descent.
///
/// It computes what [`Mom`](crate::Mom) does, and takes an unset lambda and delta from that
/// method's cross-validation. It has no leverage weights, so an unset number of blocks is one that
/// survives the gross outliers and the rows far out. `max_iterations` is its number of iterations,
/// up to 100,000.
#[derive(Clone, Copy, Debug, Default)]
pub struct MomGda;

impl Estimator for MomGda {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        Arena::estimate(task, |arena| {
            let settings = arena.task.settings;
            let (flags, pilot_status) = pilot(arena)?;
            let blocks = settings.blocks.unwrap_or_else(|| safe_blocks(arena, &flags));
            let choice = Choice::search(arena, &[blocks])?;
            let (loss, lambda) = (arena.task.loss_at(choice.tuning.scale), choice.tuning.lambda);
            let arena = &Arena { task: Task { loss: &*loss, ..arena.task }, ..*arena };

            let mut algorithm = DescentAscent { seed: settings.seed, ..DescentAscent::new(blocks) };
            algorithm.iterations =
                settings.max_iterations.unwrap_or(algorithm.iterations).min(MOST_ITERATIONS);
            algorithm.step = match settings.steps {
                Steps::LineSearch => Step::LineSearch,
                Steps::Constant(length) => Step::Constant(length),
                Steps::CrossValidation => validated_step(arena, algorithm, lambda, &flags)?,
            };
            let task = &arena.task;
            task.report("descending", 0, 1)?;
            let (mut iterates, mut done, mut next) = (Vec::new(), 0, 1);
            let mut keep = |iterate: &Coefficients| {
                done += 1;
                if done == next.min(algorithm.iterations) {
                    iterates.push((done, iterate.clone()));
                    next = (KEPT_STRIDE * done as f64).ceil() as usize;
                }
            };
            let Descent { coefficients, objective, margin, depths, step, status } =
                algorithm.trace(&task.problem(lambda), &task.control, &mut keep)?;
            let iterations = algorithm.iterations;
            let status = match pilot_status {
                // Iterates that run off to infinity settle too, as their loss vanishes.
                Status::Separated => Status::Separated,
                _ if blocks == 1 => baseline_status(task, lambda, objective)?,
                _ => status,
            };
            let solution =
                Solution { coefficients, objective, dual_gap: f64::NAN, iterations, status };
            let (depths, margin, step) =
                (Some(depths), Some(margin), step.is_finite().then_some(step));
            Ok(Estimate { depths, margin, step, iterates, ..choice.estimate(task, solution) })
        })
    }
}

/// The baseline can settle only because its steps are tiny, so it is checked against the optimum.
fn baseline_status(task: &Task<'_>, lambda: f64, objective: f64) -> Result<Status, Error> {
    let optimum = task.solver.solve(&task.problem(lambda), None, &task.control)?.objective;
    let is_near = objective <= (1.0 + NEAR_OPTIMUM) * optimum + task.control.tolerance;
    Ok(if is_near { Status::Converged } else { Status::IterationLimit })
}

/// The gross outliers to the most robust fit by depth weights, once refitted, and that fit's status.
fn pilot(arena: &Arena<'_>) -> Result<(Vec<bool>, Status), Error> {
    let (arena, most) = (&arena.loose(), *block_counts(arena).last().expect("there is a count"));
    let (robust, _) = arena.play(most, arena.strength(USUAL_SHARE))?;
    let pilot = best_refit(arena, &robust.solution.coefficients, USUAL_SHARE)?.solution;
    let gross = if arena.task.classifies() { OUTLIER_SCORE } else { GROSS_SCORE };
    Ok((arena.flags(&pilot.coefficients, gross)?, pilot.status))
}

fn safe_blocks(arena: &Arena<'_>, flags: &[bool]) -> usize {
    let is_suspect =
        |&row: &usize| (arena.task.weights[row] > 0.0 && flags[row]) || arena.is_far_out(row);
    let suspects = (0..flags.len()).filter(is_suspect).count();
    let rows = present(arena.task.weights);
    let least = LEAST_BLOCKS.min(rows.len() / AMPLE_ROWS).min(arena.most_blocks(&rows));
    blocks_for_outliers(suspects).max(least).min(rows.len())
}

/// The constant step with the best MOM cross-validation score.
fn validated_step(
    arena: &Arena<'_>,
    algorithm: DescentAscent,
    lambda: f64,
    flags: &[bool],
) -> Result<Step, Error> {
    let (task, splits) = (&arena.task, arena.task.splits());
    let probe = DescentAscent { iterations: PROBE_ITERATIONS, ..algorithm };
    let typical = probe.solve(&task.problem(lambda), &task.control)?.step;
    if splits.is_empty() || !typical.is_normal() {
        return Ok(Step::LineSearch);
    }
    let scoring = Scoring::new(arena, &splits, flags)?;
    let (mut settings, mut steps) = (Vec::new(), Vec::new());
    for (done, share) in STEP_SHARES.into_iter().enumerate() {
        task.report("cross-validating the step", done, STEP_SHARES.len())?;
        let step = Step::Constant(share * typical);
        let held_out = task.map(splits.iter().enumerate(), |(fold, split)| {
            let task = Task { weights: &split.train_weights(task.weights), ..*task };
            let algorithm =
                DescentAscent { step, blocks: algorithm.blocks.min(task.rows()), ..algorithm };
            match algorithm.solve(&task.problem(lambda), &task.control) {
                Err(SolveError::Diverged { .. }) => Ok(None),
                descent => Ok(Some(scoring.predict(fold, &descent?.coefficients))),
            }
        })?;
        if let Some(held_out) = held_out.into_iter().collect() {
            settings.push((lambda, held_out));
            steps.push(step);
        }
    }
    if steps.is_empty() {
        return Ok(Step::LineSearch);
    }
    Ok(steps[Validation::choose(scoring.candidates(&settings)?, false).chosen])
}
