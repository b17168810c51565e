//! The point of a solve, and all that is known there.

use std::cell::OnceCell;

use momfit_norm::{Norm, Vectors};

use super::free::Free;
use super::gap::Gap;
use super::memory::Memory;
use super::risk::{Risk, Rows};
use super::tangent::Tangent;
use super::trail::{Stop, Trail};
use super::unpenalized::Unpenalized;
use crate::linalg::{dot, fold, mask};
use crate::{Coefficients, Control, Problem, Solution, SolveError, Status};

/// Slopes that differ by this share differ by rounding alone, and have one gradient.
const SAME_SLOPES: f64 = 1e-13;

/// From this many rows a column, a step on an extrapolated gradient is worth the pass that it saves.
const FORESEEN_ROWS: usize = 50;

pub(super) struct State<'a> {
    pub problem: &'a Problem<'a>,
    pub control: &'a Control<'a>,
    pub memory: &'a mut Memory,
    pub norm: &'a dyn Norm,
    pub risk: Risk<'a>,
    pub free: Free<'a>,
    pub point: Coefficients,
    pub rows: Rows,
    /// Room for the rows of a trial step.
    pub trial: Rows,
    pub tangent: Tangent,
    /// Counts the changes of the tangent, so that a gradient knows when it is out of date.
    pub version: usize,
    pub iterations: usize,
    /// The free part of the last step, if that seemed to raise margins and lower none.
    pub receding: Option<Coefficients>,
    pub null_objective: OnceCell<f64>,
    /// The version of the tangent whose exact gradient on all columns is in the memory, if any.
    pub remembered: Option<usize>,
    /// Whether the gradient in the memory was extrapolated with the point, and so is nearly right.
    pub is_foreseen: bool,
}

impl<'a> State<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        start: Option<&Coefficients>,
        control: &'a Control<'a>,
        memory: &'a mut Memory,
    ) -> Result<Self, SolveError> {
        let (n, p) = (problem.design.nrows(), problem.design.ncols());
        let norm = if problem.lambda > 0.0 { problem.norm } else { &Unpenalized };
        let null_space = if problem.ridge > 0.0 { Vectors::default() } else { norm.null_space(p) };
        if start.is_none() {
            memory.trail = Trail::default();
        }
        let mut state = Self {
            problem,
            control,
            norm,
            risk: Risk::new(problem),
            free: Free::new(problem.design, null_space),
            point: Coefficients::default(),
            rows: Rows::new(n),
            trial: Rows::new(n),
            tangent: Tangent::new(n, std::mem::take(&mut memory.curvatures), start.is_some()),
            memory,
            version: 0,
            iterations: 0,
            receding: None,
            null_objective: OnceCell::new(),
            remembered: None,
            is_foreseen: false,
        };
        let begin = start.map(|start| state.memory.trail.begin(start, problem.lambda, norm));
        let Stop { point, predictions, slopes, gradient } = begin.unwrap_or_default();
        // A start that overflows is no fault of the data.
        if start.is_none() || !state.begin_at(point, predictions) {
            state.begin_at(
                Coefficients { slopes: vec![0.0; p], intercept: state.risk.centre },
                Vec::new(),
            );
        }
        let multipliers = std::mem::take(&mut state.memory.multipliers);
        if start.is_some() && state.risk.is_smoothed() {
            let penalty = state.penalty(norm, &state.point.slopes);
            state.risk.resume(&state.rows.predictions, multipliers, penalty);
            state.risk.evaluate(&mut state.rows);
        }
        state.linearize()?;
        if slopes.is_empty() && !gradient.is_empty() && state.memory.trail.on_path {
            (state.memory.gradient, state.is_foreseen) = (gradient, true);
        } else if !slopes.is_empty() {
            let error = fold([&slopes, &state.tangent.slopes], |[a, b]| (a - b) * (a - b));
            if error < SAME_SLOPES * SAME_SLOPES * dot(&slopes, &slopes) {
                (state.memory.gradient, state.remembered) = (gradient, Some(state.version));
            }
        }
        Ok(state)
    }

    /// Takes the `predictions` if they cover the rows. Returns whether the risk is finite there.
    fn begin_at(&mut self, point: Coefficients, predictions: Vec<f64>) -> bool {
        let is_known = predictions.len() == self.risk.weights.len()
            && fold(
                [&predictions, &self.risk.weights],
                |[u, w]| if w > 0.0 { u * 0.0 } else { 0.0 },
            ) == 0.0
            && (self.problem.intercept || point.intercept == 0.0);
        self.point = point;
        if !self.problem.intercept {
            self.point.intercept = 0.0;
        }
        self.rows.predictions =
            if is_known { predictions } else { self.point.predict(self.problem.design) };
        self.risk.evaluate(&mut self.rows);
        dot(&self.risk.weights, &self.rows.values).is_finite()
    }

    /// Brings the tangent up to date with the rows.
    pub fn linearize(&mut self) -> Result<(), SolveError> {
        self.tangent.update(&self.risk, &self.rows, self.problem.intercept);
        self.balance()
    }

    /// Makes the slopes of the tangent, which have changed, orthogonal to the free columns.
    pub fn balance(&mut self) -> Result<(), SolveError> {
        self.version += 1;
        self.free.balance(&mut self.tangent, self.problem.intercept, self.control)
    }

    /// `lambda norm(t) + ridge / 2 |t|^2`.
    pub fn penalty(&self, norm: &dyn Norm, t: &[f64]) -> f64 {
        let ridge = self.problem.ridge;
        let squares = if ridge > 0.0 { fold([t], |[t]| 0.5 * ridge * t * t) } else { 0.0 };
        self.problem.lambda * norm.value(t) + squares
    }

    pub fn finish(self, gap: &Gap, ended: Status) -> Result<Solution, SolveError> {
        let status = if self.accepts(gap, ended) { Status::Converged } else { ended };
        let status = if status != Status::IterationLimit && self.is_separated()? {
            Status::Separated
        } else {
            status
        };
        self.memory.curvatures = self.tangent.curvatures;
        self.memory.multipliers = self.risk.multipliers(&self.rows);
        let mut stop = Stop {
            point: self.point.clone(),
            predictions: self.rows.predictions,
            ..Stop::default()
        };
        mask(&mut stop.predictions, &self.risk.weights, f64::NAN);
        let (loss, design) = (self.problem.loss, self.problem.design);
        // Under any other loss, the slopes of the next solve are no combination of these.
        if loss.is_quadratic() && self.remembered == Some(self.version) {
            (stop.slopes, stop.gradient) = (self.tangent.slopes, self.memory.gradient.clone());
        } else if loss.is_smooth()
            && !loss.is_quadratic()
            && !self.memory.hessians.is_frugal
            && design.nrows() >= FORESEEN_ROWS * design.ncols()
        {
            stop.gradient = self.memory.gradient.clone();
        }
        self.memory.trail.push(self.problem.lambda, stop);
        Ok(Solution {
            coefficients: self.point,
            objective: gap.objective,
            dual_gap: gap.bound,
            iterations: self.iterations,
            status,
        })
    }
}
