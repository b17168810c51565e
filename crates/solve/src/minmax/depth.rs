//! Minmax MOM by depth weights: the median weights the rows, and a convex solver moves the players.

use momfit_loss::Target;
use momfit_median::{Blocks, median};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::duel::{Player, ranking};
use crate::{Coefficients, Control, Problem, Session, Solution, SolveError, Solver};

/// The usual tolerance of the players' solves. Their weights are far noisier than this.
const LOOSE: f64 = 2e-2;

/// A row is left out while both players' losses on it pass this many times the null model's median
/// loss. Such a row would swamp the objective, which a solve's tolerance is a share of.
const GROSS: f64 = 1e3;

/// The minmax median-of-means estimator, for any loss and norm:
///
/// ```text
/// argmin over f of  sup over g of  MOM[loss_f - loss_g] + lambda (norm(f) - norm(g))
/// ```
///
/// The players `f` and `g` take turns. Each turn weights the rows by their *depth*, which is how
/// often they fall in a central block of `loss_f - loss_g`, and refits one player on those weights.
/// The result is one tight fit on the mean depths of the later rounds. Like the published
/// [`DescentAscent`](crate::DescentAscent), this approximates the minmax point with no proof.
#[derive(Clone, Copy, Debug)]
pub struct Minmax<'a> {
    /// The number of blocks. `7 m / 3` of them survive `m` bad rows, and one block is plain ERM.
    pub blocks: usize,
    /// A factor on each row's weight, small for rows far from the others. It bounds the harm of a
    /// bad row that passes for central. Without it, far rows that bend the opening to 0 can hold
    /// the game back for many rounds.
    pub leverage: Option<&'a [f64]>,
    /// The turns that [`solve`](Self::solve) plays: both players', and the opening.
    pub rounds: usize,
    /// The partitions drawn in a turn.
    pub partitions: usize,
    /// The share of the blocks that count as central.
    pub band: f64,
    /// The relative gap at which the players' solves stop.
    pub tolerance: f64,
    /// The seed of the partitions.
    pub seed: u64,
}

/// The result of [`Minmax`].
#[derive(Clone, Debug, PartialEq)]
pub struct MinmaxSolution {
    /// The last convex solve.
    pub solution: Solution,
    /// Each row's mean depth, from 0 to 1.
    pub depths: Vec<f64>,
    /// The weights of the last solve: sample weight times leverage weight times depth.
    pub weights: Vec<f64>,
    /// How far the best challenger found still beats the result, in the units of the objective.
    pub margin: f64,
}

impl Minmax<'_> {
    /// The estimator on `blocks` blocks, without leverage weights.
    pub fn new(blocks: usize) -> Self {
        Self {
            blocks,
            leverage: None,
            rounds: 11,
            partitions: 8,
            band: 0.35,
            tolerance: LOOSE,
            seed: 0,
        }
    }

    /// Plays all rounds at the loss and lambda of `problem`.
    pub fn solve(
        &self,
        solver: &dyn Solver,
        problem: &Problem<'_>,
        control: &Control<'_>,
    ) -> Result<MinmaxSolution, SolveError> {
        let mut session = solver.session(problem);
        let mut game = self.start(&mut *session, problem, control)?;
        if self.blocks > 1 {
            (0..self.rounds).try_for_each(|_| game.round(problem))?;
        }
        game.finish(problem, control)
    }

    /// Sets up a game with both players at the null model, for a caller that changes the loss or
    /// lambda from round to round. It solves nothing yet.
    pub fn start<'g>(
        &self,
        session: &'g mut dyn Session,
        problem: &Problem<'_>,
        control: &Control<'g>,
    ) -> Result<Game<'g>, SolveError> {
        problem.check()?;
        let mut base = problem.shares();
        let count = self.blocks_left_by_leverage(&mut base)?;
        let null = Player::null(problem, &base)?;
        let null_losses = null.losses(problem);
        let gross = if self.blocks == 1 { f64::INFINITY } else { gross_loss(&null_losses, &base) };
        let ordinary = |(weight, &loss): (&f64, &f64)| if loss <= gross { *weight } else { 0.0 };
        Ok(Game {
            session,
            control: control.with_tolerance(self.tolerance),
            blocks: Blocks::weighted(&base, count, self.seed)?,
            band: self.band,
            partitions: self.partitions,
            gross,
            players: [null.clone(), null],
            weights: base.iter().zip(&null_losses).map(ordinary).collect(),
            base,
            depths: Vec::new(),
            opened: false,
            shaker: self.leverage.is_none().then(|| ChaCha8Rng::seed_from_u64(self.seed)),
        })
    }

    /// Multiplies `weights` by the leverage weights. Those can underflow to 0, and a block count
    /// that suits the caller's rows then gives way. If they would leave no row, they are not used.
    fn blocks_left_by_leverage(&self, weights: &mut [f64]) -> Result<usize, SolveError> {
        let in_use = |weights: &[f64]| weights.iter().filter(|&&weight| weight > 0.0).count();
        let Some(leverage) = self.leverage else { return Ok(self.blocks) };
        SolveError::check_length("leverage weights", weights.len(), leverage.len())?;
        let suits = self.blocks <= in_use(weights);
        if weights.iter().zip(leverage).any(|(weight, factor)| weight * factor != 0.0) {
            weights.iter_mut().zip(leverage).for_each(|(weight, factor)| *weight *= factor);
        }
        Ok(if suits { self.blocks.min(in_use(weights)) } else { self.blocks })
    }
}

/// A game of [`Minmax`] in progress. Its problems may differ in their loss, lambda and ridge alone.
pub struct Game<'g> {
    session: &'g mut dyn Session,
    control: Control<'g>,
    blocks: Blocks,
    band: f64,
    partitions: usize,
    gross: f64,
    /// Sample weight times leverage weight.
    base: Vec<f64>,
    /// The player whose turn it is, and the one that moved last.
    players: [Player; 2],
    /// The weights of the last move.
    weights: Vec<f64>,
    /// The depths of each round so far.
    depths: Vec<Vec<f64>>,
    opened: bool,
    /// Shakes the opponent, where no leverage weights keep far rows down.
    shaker: Option<ChaCha8Rng>,
}

impl Game<'_> {
    /// Fits the second player to all rows. Before the first round it may be called again, until the
    /// caller's loss and lambda suit that fit. Rounds move a fit slowly, so a good opening pays.
    pub fn open(&mut self, problem: &Problem<'_>) -> Result<(), SolveError> {
        (self.players[1], self.opened) = (self.refit(problem)?, true);
        Ok(())
    }

    /// Gives one player its turn, or plays the [opening](Self::open) if there has been none.
    pub fn round(&mut self, problem: &Problem<'_>) -> Result<(), SolveError> {
        if !self.opened {
            return self.open(problem);
        }
        let own = self.players[0].losses(problem);
        let other = match &mut self.shaker {
            Some(rng) => self.players[1].shaken(problem, rng).losses(problem),
            None => self.players[1].losses(problem),
        };
        let mut differences = ranking(&own, &other);
        let is_gross = |row: &usize| own[*row].min(other[*row]) > self.gross;
        let gross: Vec<usize> = (0..own.len()).filter(is_gross).collect();
        gross.iter().for_each(|&row| differences[row] = f64::INFINITY);
        let mut depths = self.blocks.depth(&differences, self.band, self.partitions)?;
        gross.iter().for_each(|&row| depths[row] = 0.0);
        if depths.iter().all(|&depth| depth == 0.0) {
            // Only gross rows were central, so these blocks have nothing to say.
            depths = self.weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
        }
        self.depths.push(depths);

        // A player's own earlier turns count for a half, a quarter, and so on.
        let own_turns = self.depths.iter().skip((self.depths.len() - 1) % 2).step_by(2);
        let mut recent = vec![0.0; own.len()];
        for depths in own_turns {
            recent.iter_mut().zip(depths).for_each(|(mean, depth)| *mean = 0.5 * (*mean + depth));
        }
        self.weights = self.weigh(problem, &recent);
        self.players[0] = self.refit(problem)?;
        self.players.swap(0, 1);
        Ok(())
    }

    /// The fit of the player that moved last.
    pub fn coefficients(&self) -> &Coefficients {
        &self.players[1].coefficients
    }

    /// Its predictions on every row.
    pub fn predictions(&self) -> &[f64] {
        &self.players[1].predictions
    }

    /// The weights that it was fitted on, at no particular scale.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Fits once more, to the tolerance of `control`, on the mean depths of the later rounds.
    pub fn finish(
        mut self,
        problem: &Problem<'_>,
        control: &Control<'_>,
    ) -> Result<MinmaxSolution, SolveError> {
        let depths = self.late_depths();
        let weights = self.weigh(problem, &depths);
        let weighted = Problem { weights: Some(&weights), ..*problem };
        let solution =
            self.session.solve(&weighted, Some(&self.players[1].coefficients), control)?;
        let result = Player::new(problem, solution.coefficients.clone());
        let mut margin: f64 = 0.0;
        for challenger in &self.players {
            margin = margin.max(result.defeat_by(challenger, problem, &mut self.blocks)?);
        }
        Ok(MinmaxSolution { solution, depths, weights, margin })
    }

    /// The weights of rows with these depths.
    ///
    /// Each class of labels keeps its total weight. The blocks that hold a rare class are seldom
    /// central, and the fit would otherwise learn that it does not exist.
    fn weigh(&self, problem: &Problem<'_>, depths: &[f64]) -> Vec<f64> {
        let mut weights: Vec<f64> =
            depths.iter().zip(&self.base).map(|(d, base)| d * base).collect();
        if problem.loss.target() == Target::Label {
            for label in [-1.0, 1.0] {
                let rows = || (0..depths.len()).filter(|&row| problem.targets[row] == label);
                let [due, held] =
                    [&self.base, &weights].map(|of| rows().map(|row| of[row]).sum::<f64>());
                for row in rows() {
                    weights[row] =
                        if held > 0.0 { weights[row] / held * due } else { self.base[row] };
                }
            }
        }
        weights
    }

    fn late_depths(&self) -> Vec<f64> {
        let late = &self.depths[self.depths.len() / 2..];
        let mean = |row: usize| match late.len() {
            0 => f64::from(self.weights[row] > 0.0),
            rounds => late.iter().map(|depths| depths[row]).sum::<f64>() / rounds as f64,
        };
        (0..self.base.len()).map(mean).collect()
    }

    /// A loose fit on the current weights, from the last one.
    fn refit(&mut self, problem: &Problem<'_>) -> Result<Player, SolveError> {
        let weighted = Problem { weights: Some(&self.weights), ..*problem };
        let solution =
            self.session.solve(&weighted, Some(&self.players[1].coefficients), &self.control)?;
        Ok(Player::new(problem, solution.coefficients))
    }
}

/// The level of [`GROSS`], from the rows that the null model does not fit exactly.
fn gross_loss(null_losses: &[f64], weights: &[f64]) -> f64 {
    let missed = |(&loss, &weight): (&f64, &f64)| if loss > 0.0 { weight } else { 0.0 };
    let weights: Vec<f64> = null_losses.iter().zip(weights).map(missed).collect();
    median(null_losses, Some(&weights)).map_or(f64::INFINITY, |typical| GROSS * typical)
}
