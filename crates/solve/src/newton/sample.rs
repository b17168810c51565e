//! Shortcuts through a sample of the rows, where there are very many for each column.
//!
//! A sample gives the start of a solve, and the Hessian of its steps. The gradient and the gap are
//! always of all rows, so a sample that misleads costs time and nothing else.

use std::ops::Range;

use super::hessian::{Request, cost};
use super::memory::Memory;
use crate::{Coefficients, Control, Problem, Progress, SolveError};

/// The rows of the sample that gives the start: this many a column, and at least this many.
const ROWS_A_COLUMN: usize = 6;
const LEAST_ROWS: usize = 1000;

/// That pays if it is at most one row in this many. A sparser one would be too poor a start, so
/// beyond the second the sample has a sample of its own.
const LEAST_STRIDE: usize = 4;
const MOST_STRIDE: usize = 8;

/// The sample's own noise is larger than this tolerance, which these steps are enough to reach.
const START_TOLERANCE: f64 = 0.1;
const START_STEPS: usize = 30;

/// Samples are made of runs of neighbouring rows, which memory delivers many times as fast.
const START_RUN: usize = 32;
const HESSIAN_RUN: usize = 256;

/// A Hessian's sample has at least this many runs, and this many rows a column.
const LEAST_RUNS: usize = 16;
const HESSIAN_ROWS_A_COLUMN: usize = 16;

/// The digits that a step gains at best under a loss that is not quadratic.
const CURVED_DIGITS: f64 = 1.3;

/// One run of rows in each stretch of `stride` runs. The golden ratio places them, so that no
/// period of the data can keep step.
pub(super) fn runs(n: usize, stride: usize, run: usize) -> impl Iterator<Item = Range<usize>> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (0..n.div_ceil(stride * run)).map(move |k| {
        let start = (k * stride + ((k as f64 * GOLDEN).fract() * stride as f64) as usize) * run;
        start.min(n)..(start + run).min(n)
    })
}

/// The solution on a sample, if that is far cheaper. Its gradient is left in `memory`.
pub(super) fn start(
    problem: &Problem<'_>,
    control: &Control<'_>,
    memory: &mut Memory,
) -> Result<Option<Coefficients>, SolveError> {
    let (design, n, p) = (problem.design, problem.design.nrows(), problem.design.ncols());
    let stride = n / LEAST_ROWS.max(ROWS_A_COLUMN * p);
    let stride = stride.min(MOST_STRIDE);
    if stride < LEAST_STRIDE || design.stored() < n * p / 2 || !problem.loss.is_smooth() {
        return Ok(None);
    }
    let rows: Vec<usize> = runs(n, stride, START_RUN).flatten().collect();
    let pick = |x: &[f64]| rows.iter().map(|&i| x[i]).collect::<Vec<_>>();
    let (design, weights) = (design.select_rows(&rows), problem.weights.map(pick));
    let sample = Problem {
        design: &*design,
        targets: &pick(problem.targets),
        weights: weights.as_deref(),
        ..*problem
    };
    let working = |_: &Progress<'_>| match control.report(Progress::Working) {
        Ok(()) => std::ops::ControlFlow::Continue(()),
        Err(_) => std::ops::ControlFlow::Break(()),
    };
    let rough = Control {
        tolerance: START_TOLERANCE,
        max_iterations: START_STEPS.min(control.max_iterations),
        observer: Some(&working),
    };
    let mut scratch = Memory::default();
    match super::solve(&sample, None, &rough, &mut scratch) {
        Ok(solution) if solution.converged() => {
            (memory.gradient, memory.lambda) = (scratch.gradient, scratch.lambda);
            Ok(Some(solution.coefficients))
        }
        Err(SolveError::Cancelled) => Err(SolveError::Cancelled),
        // Any fault of the data will be met again on all rows, and be reported by its true place.
        _ => Ok(None),
    }
}

/// Which rows a Gram matrix is made of.
#[derive(Default)]
pub(super) struct Thinning {
    /// One row in this many is used. It is 0 until it is chosen.
    stride: usize,
    /// The columns that it was chosen for.
    columns: usize,
    /// Whether a sample has misled on this design.
    misled: bool,
    weights: Vec<f64>,
}

impl Thinning {
    /// Chooses the stride at which a Gram matrix and the steps to gain `digits` cost least. A step
    /// on `k` columns from `s` rows leaves about the root of `k / s` of the error.
    pub fn choose(&mut self, request: Request<'_>, digits: f64, is_quadratic: bool) {
        let Request { columns, precision, .. } = request;
        let (n, m) = (request.weights.len(), columns.len());
        if self.misled || (self.stride > 0 && m <= 2 * self.columns) {
            return;
        }
        let step = cost::step(columns, n);
        let total = |stride: usize| {
            let gain = -0.5 * (m as f64 * (stride - 1) as f64 / n as f64).log10();
            let gain = if is_quadratic { gain } else { gain.min(CURVED_DIGITS) };
            cost::products(n / stride, m, m, precision) + step * (digits / gain).max(1.0)
        };
        let least_rows = (LEAST_RUNS * HESSIAN_RUN).max(HESSIAN_ROWS_A_COLUMN * m);
        let is_dense = columns.iter().all(|column| column.as_dense().is_some());
        let most = if is_dense { (n / least_rows).max(1) } else { 1 };
        let strides = std::iter::successors(Some(1), |stride| Some(stride + 1 + stride / 4));
        let best = strides
            .take_while(|&stride| stride <= most)
            .min_by(|&a, &b| total(a).total_cmp(&total(b)));
        (self.stride, self.columns) = (best.unwrap_or(1), m);
    }

    pub fn is_on(&self) -> bool {
        self.stride > 1
    }

    /// Goes back to all rows for good, after a step on a sample that did badly.
    pub fn give_up(&mut self) {
        if self.is_on() {
            *self = Self { misled: true, ..Self::default() };
        }
    }

    /// Frees its working space.
    pub fn release(&mut self) {
        self.weights = Vec::new();
    }

    /// The weights of the sample that stands in for rows of these `curvatures`.
    pub fn weights<'a>(&'a mut self, curvatures: &'a [f64]) -> &'a [f64] {
        if !self.is_on() {
            return curvatures;
        }
        let sample = || runs(curvatures.len(), self.stride, HESSIAN_RUN);
        let factor = curvatures.len() as f64 / sample().map(|run| run.len()).sum::<usize>() as f64;
        self.weights.clear();
        self.weights.resize(curvatures.len(), 0.0);
        sample().flatten().for_each(|i| self.weights[i] = factor * curvatures[i]);
        &self.weights
    }
}
