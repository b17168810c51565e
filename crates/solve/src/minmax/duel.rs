//! How two fits are compared: by the median of means of their losses' difference.

use momfit_loss::Target;
use momfit_median::{Blocks, median, median_in_place};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::linalg::{add_scaled, dot};
use crate::{Coefficients, Problem, SolveError};

/// A margin is the median over this many partitions, so that it does not turn on one draw.
const MARGIN_PARTITIONS: usize = 5;

/// Two losses this close, relative to their size, differ by rounding and by where a solver stopped.
const ROUNDING: f64 = 1e-7;

/// A fit leaves rows at their kinks. Within this share of their size, their losses tie at 0.
const AT_KINK: f64 = 1e-11;

/// Shaking moves a typical prediction by this share of a typical residual.
const SHAKE: f64 = 0.05;

/// A fit with its predictions on every row.
#[derive(Clone)]
pub(super) struct Player {
    pub coefficients: Coefficients,
    pub predictions: Vec<f64>,
}

impl Player {
    pub fn new(problem: &Problem<'_>, coefficients: Coefficients) -> Self {
        Self { predictions: coefficients.predict(problem.design), coefficients }
    }

    /// No slopes, and an intercept that outliers do not move.
    pub fn null(problem: &Problem<'_>, weights: &[f64]) -> Result<Self, SolveError> {
        let centred = problem.intercept && problem.loss.target() == Target::Real;
        let intercept = if centred { median(problem.targets, Some(weights))? } else { 0.0 };
        let slopes = vec![0.0; problem.design.ncols()];
        Ok(Self::new(problem, Coefficients { slopes, intercept }))
    }

    /// Nearly the same fit. A row far out bends any fit to itself and then looks ordinary, but
    /// this one misses it by much.
    pub fn shaken(&self, problem: &Problem<'_>, rng: &mut ChaCha8Rng) -> Self {
        // Far rows can bend every slope to 0, so the size of the move is taken from the residuals.
        let mut shaken = self.coefficients.clone();
        let slopes = shaken.slopes.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
        let direction = Self::new(problem, Coefficients { slopes, intercept: 0.0 });
        let typical = |size: &dyn Fn(usize) -> f64| {
            let used = |row: &usize| problem.weights.is_none_or(|weights| weights[*row] > 0.0);
            median_in_place(
                &mut (0..problem.targets.len()).filter(used).map(size).collect::<Vec<_>>(),
            )
        };
        let size = SHAKE * typical(&|row| (problem.targets[row] - self.predictions[row]).abs())
            / typical(&|row| direction.predictions[row].abs());
        if size.is_finite() {
            add_scaled(&mut shaken.slopes, size, &direction.coefficients.slopes);
        }
        Self::new(problem, shaken)
    }

    /// The loss on each row. A prediction that overflowed has an infinite one.
    pub fn losses(&self, problem: &Problem<'_>) -> Vec<f64> {
        let mut losses = vec![0.0; self.predictions.len()];
        problem.loss.values(&self.predictions, problem.targets, &mut losses);
        losses.iter_mut().filter(|loss| loss.is_nan()).for_each(|loss| *loss = f64::INFINITY);
        if problem.loss.is_v_shaped() {
            let rounding = |y: f64| AT_KINK * (y.abs() + self.coefficients.intercept.abs());
            let rows = losses.iter_mut().zip(problem.targets);
            rows.filter(|(loss, y)| **loss <= rounding(**y)).for_each(|(loss, _)| *loss = 0.0);
        }
        losses
    }

    /// The norm and ridge terms.
    pub fn penalty(&self, problem: &Problem<'_>) -> f64 {
        let t = &self.coefficients.slopes;
        let ridge = if problem.ridge > 0.0 { 0.5 * problem.ridge * dot(t, t) } else { 0.0 };
        problem.lambda * problem.norm.value(t) + ridge
    }

    /// By how much `challenger` beats this player, penalties included.
    pub fn defeat_by(
        &self,
        challenger: &Self,
        problem: &Problem<'_>,
        blocks: &mut Blocks,
    ) -> Result<f64, SolveError> {
        let losses = self.losses(problem).into_iter().zip(challenger.losses(problem));
        let excess: Vec<f64> = losses.map(|(a, b)| if a == b { 0.0 } else { a - b }).collect();
        let mut medians = [0.0; MARGIN_PARTITIONS];
        for median in &mut medians {
            blocks.redraw();
            *median = blocks.median_of_means(&excess)?;
        }
        Ok(median_in_place(&mut medians) + self.penalty(problem) - challenger.penalty(problem))
    }
}

/// What blocks are ranked by: `losses - others`, row by row.
///
/// Where the two agree, the difference would pass any row as central, however badly both players
/// fit it. Such a row is ranked by its loss, which keeps equal players robust.
pub(super) fn ranking(losses: &[f64], others: &[f64]) -> Vec<f64> {
    let rank = |(&a, b): (&f64, &f64)| if (a - b).abs() > ROUNDING * a { a - b } else { a };
    losses.iter().zip(others).map(rank).collect()
}
