//! Minmax MOM as published: proximal descent-ascent on the median block.

use momfit_median::Blocks;

use super::block::Block;
use super::duel::{Player, ranking};
use super::step::{Step, Stepper};
use crate::linalg::add_scaled;
use crate::{Coefficients, Control, Problem, Progress, SolveError, Status};

/// The challenger's step, as a share of the other player's. With equal steps from one start the
/// two would never differ, and the median block would mean nothing.
const CHALLENGER_STEP: f64 = 0.5;

/// The share of a line search's step that is taken at first. The median block pulls less than most,
/// so it is just under 2, beyond which a step no longer lowers the block's loss.
const FIRST_SHARE: f64 = 1.8;

/// A line search fits each block's noise, so after a third of the run the share falls to this.
const LAST_SHARE: f64 = 0.3;

/// A run has settled if the means of its last two quarters are so close that moving from one to the
/// other would cost an optimal fit under this share of the objective. Their predictions then differ
/// by about a fifth of the noise scale at most.
const SETTLED: f64 = 0.05;

/// Nor has it settled if a challenger beats it by this share of the null model's objective. One
/// constant step on an outlier can throw it so far that the rest of the run barely moves it.
const THROWN: f64 = 0.5;

/// Algorithm 1 of Chinot, Lecué and Lerasle, for any loss and norm.
///
/// Each iteration draws new blocks, takes the one whose mean of `loss_f - loss_g` is the median, and
/// moves both `f` and `g` by a proximal gradient step on it. With one block it is their baseline,
/// Algorithm 2: proximal gradient descent on all rows.
///
/// It has no proof of convergence and no duality gap. [`Minmax`](crate::Minmax) computes the same
/// estimator faster and with less noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DescentAscent {
    /// The number of blocks.
    pub blocks: usize,
    /// The length of the steps.
    pub step: Step,
    /// The number of iterations.
    pub iterations: usize,
    /// The seed of the partitions.
    pub seed: u64,
}

/// The result of [`DescentAscent`].
#[derive(Clone, Debug, PartialEq)]
pub struct Descent {
    /// The mean of the second half of the iterates, which is less noisy than any one of them but
    /// not exactly sparse. With one block, the last iterate.
    pub coefficients: Coefficients,
    /// The median of means of its loss, plus its penalty.
    pub objective: f64,
    /// How far the challenger, or the null model, beats it, in the units of the objective.
    pub margin: f64,
    /// For each row, the share of the second half of the iterations whose median block held it.
    pub depths: Vec<f64>,
    /// The typical length of the last steps, before damping; NaN if no block allowed one.
    pub step: f64,
    /// `Converged` if the run has settled: its last two quarters agree to within the noise, and no
    /// challenger is far better.
    pub status: Status,
}

impl DescentAscent {
    /// Algorithm 1 on `blocks` blocks, with a line search.
    pub fn new(blocks: usize) -> Self {
        Self { blocks, step: Step::LineSearch, iterations: 2000, seed: 0 }
    }

    /// Algorithm 2, with a line search.
    pub fn baseline() -> Self {
        Self::new(1)
    }

    /// Runs from the null model. Of `control` it uses the observer alone.
    pub fn solve(
        &self,
        problem: &Problem<'_>,
        control: &Control<'_>,
    ) -> Result<Descent, SolveError> {
        self.trace(problem, control, &mut |_| {})
    }

    /// As [`solve`](Self::solve), and shows each iterate of `f` to `watch`.
    pub fn trace(
        &self,
        problem: &Problem<'_>,
        control: &Control<'_>,
        watch: &mut dyn FnMut(&Coefficients),
    ) -> Result<Descent, SolveError> {
        self.check(problem)?;
        let shares = problem.shares();
        // Every iteration reads the whole design, which is cheapest from a plain copy.
        let copy = problem.design.select_rows(&(0..shares.len()).collect::<Vec<_>>());
        let problem = &Problem { design: &*copy, ..*problem };
        let mut blocks = Blocks::weighted(&shares, self.blocks, self.seed)?;
        let null = Player::null(problem, &shares)?;
        let mut players = [null.clone(), null.clone()];
        let mut steppers = [self.step; 2].map(Stepper::new);
        let mut late = Late::new(self.iterations, problem);
        let mut block = Block::new(problem, &shares, blocks.rows(0));

        for iteration in 0..self.iterations {
            control.report(Progress::Working)?;
            let damping = self.damping(iteration);
            if self.blocks > 1 {
                let [own, other] = players.each_ref().map(|player| player.losses(problem));
                blocks.redraw();
                let median = blocks.median_block(&ranking(&own, &other))?;
                block = Block::new(problem, &shares, blocks.rows(median));
                players[1] = block.advance(
                    problem,
                    &players[1],
                    &mut steppers[1],
                    CHALLENGER_STEP * damping,
                )?;
            }
            players[0] = block.advance(problem, &players[0], &mut steppers[0], damping)?;
            watch(&players[0].coefficients);
            late.add(iteration, &players[0].coefficients, &block.rows);
        }

        let [last, challenger] = players;
        let [third, fourth, half] = late.means().map(|mean| Player::new(problem, mean));
        let drift = blocks.median_of_means(&bends(problem, [&third, &half, &fourth]))?;
        let result = if self.blocks == 1 { last } else { half };
        let objective = blocks.median_of_means(&result.losses(problem))? + result.penalty(problem);
        let null_objective = blocks.median_of_means(&null.losses(problem))?;
        let mut margin: f64 = 0.0;
        for challenger in [&challenger, &null] {
            margin = margin.max(result.defeat_by(challenger, problem, &mut blocks)?);
        }
        let is_settled = drift <= SETTLED * objective && margin <= THROWN * null_objective;
        Ok(Descent {
            objective,
            margin,
            coefficients: result.coefficients,
            depths: late.depths,
            step: steppers[0].typical(),
            status: if is_settled { Status::Converged } else { Status::IterationLimit },
        })
    }

    fn check(&self, problem: &Problem<'_>) -> Result<(), SolveError> {
        if let Step::Constant(value) = self.step
            && !(value > 0.0 && value.is_finite())
        {
            return Err(SolveError::Setting {
                name: "the step",
                allowed: "finite and above 0",
                value,
            });
        }
        if self.iterations < 4 {
            let (name, value) = ("the iterations of descent-ascent", self.iterations as f64);
            return Err(SolveError::Setting { name, allowed: "at least 4", value });
        }
        problem.check()?;
        problem.design.check_finite()
    }

    fn damping(&self, iteration: usize) -> f64 {
        if self.step != Step::LineSearch || self.blocks == 1 {
            return 1.0;
        }
        let late = (1.5 * iteration as f64 / self.iterations as f64 - 0.5).max(0.0);
        FIRST_SHARE * (LAST_SHARE / FIRST_SHARE).powf(late)
    }
}

/// Twice each row's second difference of the loss over three evenly spaced fits. Unlike a plain
/// difference of losses, it is free of the noise in the targets.
fn bends(problem: &Problem<'_>, fits: [&Player; 3]) -> Vec<f64> {
    let [first, middle, last] = fits.map(|fit| fit.losses(problem));
    let bend = |row: usize| 2.0 * (first[row] + last[row] - 2.0 * middle[row]);
    (0..middle.len())
        .map(bend)
        .map(|bend| if bend.is_nan() { f64::INFINITY } else { bend })
        .collect()
}

/// Running means over the last two quarters of the iterations.
struct Late {
    quarter: usize,
    first: usize,
    quarters: [Coefficients; 2],
    depths: Vec<f64>,
}

impl Late {
    fn new(iterations: usize, problem: &Problem<'_>) -> Self {
        let (quarter, zeros) = (iterations / 4, Coefficients::zeros(problem.design.ncols()));
        let (quarters, depths) = ([zeros.clone(), zeros], vec![0.0; problem.targets.len()]);
        Self { quarter, first: iterations - 2 * quarter, quarters, depths }
    }

    fn add(&mut self, iteration: usize, iterate: &Coefficients, rows: &[usize]) {
        let Some(late) = iteration.checked_sub(self.first) else { return };
        let share = 1.0 / self.quarter as f64;
        accumulate(&mut self.quarters[late / self.quarter], share, iterate);
        rows.iter().for_each(|&row| self.depths[row] += share / 2.0);
    }

    /// The means of the third quarter, of the fourth, and of both.
    fn means(&self) -> [Coefficients; 3] {
        let [third, fourth] = self.quarters.clone();
        let mut half = Coefficients::zeros(third.slopes.len());
        self.quarters.iter().for_each(|quarter| accumulate(&mut half, 0.5, quarter));
        [third, fourth, half]
    }
}

fn accumulate(total: &mut Coefficients, share: f64, term: &Coefficients) {
    add_scaled(&mut total.slopes, share, &term.slopes);
    total.intercept += share * term.intercept;
}
