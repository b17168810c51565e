//! The block on which descent-ascent takes a step.

use super::duel::Player;
use super::step::Stepper;
use crate::linalg::sum;
use crate::{Design, Problem, SolveError};

/// A copy of the rows of one block, on which a line search is cheap.
pub(super) struct Block {
    pub rows: Vec<usize>,
    design: Box<dyn Design>,
    targets: Vec<f64>,
    weights: Vec<f64>,
    /// The mean squared length of the rows, each with a 1 for the intercept.
    size: f64,
}

impl Block {
    pub fn new(problem: &Problem<'_>, weights: &[f64], rows: &[usize]) -> Self {
        let mut rows = rows.to_vec();
        rows.sort_unstable();
        let (targets, weights) = (pick(problem.targets, &rows), pick(weights, &rows));
        let (design, mut squares) = (problem.design.select_rows(&rows), 0.0);
        design
            .visit(0..design.ncols(), &mut |_, column| squares += column.moments(&weights, 0.0).1);
        Self { size: 1.0 + squares / sum(&weights), design, rows, targets, weights }
    }

    /// The player after a step on these rows, by `share` of the length that `stepper` gives.
    pub fn advance(
        &self,
        problem: &Problem<'_>,
        player: &Player,
        stepper: &mut Stepper,
        share: f64,
    ) -> Result<Player, SolveError> {
        let (design, weights) = (&*self.design, Some(&self.weights[..]));
        let block = Problem { design, targets: &self.targets, weights, ..*problem };
        let predictions = pick(&player.predictions, &self.rows);
        let next = stepper.advance(&block, self.size, &player.coefficients, &predictions, share);
        if !next.slopes.iter().chain([&next.intercept]).all(|t| t.is_finite()) {
            return Err(SolveError::Diverged { step: stepper.typical() });
        }
        Ok(Player::new(problem, next))
    }
}

fn pick(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}
