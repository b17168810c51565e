//! A quadratic loss on many rows, as the same risk on `p + 1` rows.
//!
//! If `R'R` is the Gram matrix of `[X y]`, then `|Xt - y| = |R (t, -1)|`. One product over the data
//! then serves a whole path, whose solves never touch the rows again.

use faer::Mat;
use momfit_loss::Squared;

use super::hessian::{Gram, MAX_COLUMNS, Precision, Request, cost};
use super::risk::{Risk, Rows};
use super::rounding;
use super::sample::runs;
use crate::linalg::{Cholesky, dot, fold};
use crate::solver::collect;
use crate::{Column, Control, Dense, Problem, Solution, SolveError};

/// What a solve along a path costs without compression, for each entry of the data.
const SOLVE_COST: f64 = 2.0;

/// The rows a column below which the compressed problem is not much smaller.
const LEAST_ROWS: usize = 10;

/// Squaring loses digits, so each column must have this share of its length to itself.
const LEAST_PIVOT: f64 = 1e-3;

/// A bound on the relative error of the Gram matrix and its factor.
const ROUNDING: f64 = 1e-13;

/// The share of the tolerance that the compressed problem is solved to.
const GAP_SHARE: f64 = 0.9;

/// From this tolerance on, single precision halves the time and mostly leaves the gap provable.
const ROUNDED_TOLERANCE: f64 = 3e-3;

/// It is first tried on so many rows a column, in runs of this many, if that is at most one row in
/// that many.
const TRIAL_ROWS: usize = 8;
const TRIAL_RUN: usize = 64;
const LEAST_STRIDE: usize = 8;

/// The path of `problem`, or `None` where compression does not pay or would lose digits.
pub(super) fn path(
    problem: &Problem<'_>,
    lambdas: &[f64],
    control: &Control<'_>,
) -> Result<Option<Vec<Solution>>, SolveError> {
    let (design, n, p) = (problem.design, problem.design.nrows(), problem.design.ncols());
    let saved = lambdas.len() as f64 * SOLVE_COST * design.stored() as f64;
    if !problem.loss.is_quadratic()
        || p >= MAX_COLUMNS
        || n < LEAST_ROWS * (p + 1)
        || cost::products(n, p, p, Precision::Double) > saved
    {
        return Ok(None);
    }
    problem.check()?;
    let (curvatures, targets, least_risk) = as_squares(problem);
    let ids: Vec<usize> = (0..=p).collect();
    let mut columns = design.columns(&ids[..p]);
    columns.push(Column::Dense(&targets));
    // A row of weight 0 is in no product, but must be finite too.
    if curvatures.contains(&0.0) {
        design.check_finite()?;
    }
    let gram = |weights: &[f64], precision: Precision| {
        let (mut gram, centred) = (Gram::default(), problem.intercept);
        match gram
            .update(Request { ids: &ids, columns: &columns, weights, centred, precision }, control)
        {
            // The ordinary solver finds the entry that is to blame.
            Err(SolveError::Overflow) => Ok(None),
            result => result.map(|()| Some(gram)),
        }
    };
    let path = |precision: Precision| match gram(&curvatures, precision)? {
        Some(gram) => path_on(&gram, least_risk, problem, lambdas, control),
        None => Ok(None),
    };

    let stride = n / (TRIAL_ROWS * (p + 1));
    if control.tolerance >= ROUNDED_TOLERANCE && stride >= LEAST_STRIDE {
        let mut sample = vec![0.0; n];
        runs(n, stride, TRIAL_RUN)
            .for_each(|run| sample[run.clone()].copy_from_slice(&curvatures[run]));
        if gram(&sample, Precision::Single)?.is_some_and(|gram| rounding::is_bearable(&gram))
            && let Some(path) = path(Precision::Single)?
        {
            return Ok(Some(path));
        }
    }
    path(Precision::Double)
}

/// The path on the `gram` of the columns and the targets, if its gaps can be proven.
fn path_on(
    gram: &Gram,
    least_risk: f64,
    problem: &Problem<'_>,
    lambdas: &[f64],
    control: &Control<'_>,
) -> Result<Option<Vec<Solution>>, SolveError> {
    let Some(root) = Cholesky::new(&gram.matrix()).and_then(|factor| factor.root(LEAST_PIVOT))
    else {
        return Ok(None);
    };
    // The loss of the compressed rows is a mean, so they are scaled up by the root of their number.
    let p = problem.design.ncols();
    let root = Mat::from_fn(p + 1, p + 1, |i, j| root.column(j)[i] * ((p + 1) as f64).sqrt());
    let (design, targets) = (Dense::new(root.subcols(0, p)), root.col_as_slice(p));
    let small = Problem {
        design: &design,
        targets,
        weights: None,
        loss: &Squared,
        intercept: false,
        ..*problem
    };
    let share = if gram.is_rounded() { rounding::GAP_SHARE } else { GAP_SHARE };
    let finer = control.with_tolerance(share * control.tolerance);
    let mut path = collect(|keep| super::trace(&small, lambdas, &finer, keep))?;

    let (lengths, means, mut sizes) = (gram.lengths(), gram.means(), Vec::new());
    for solution in &mut path {
        let t = &solution.coefficients.slopes;
        let size = lengths[p] + fold([t, &lengths], |[t, length]| t.abs() * length);
        solution.coefficients.intercept = means[p] - dot(t, &means[..p]);
        solution.objective += least_risk;
        solution.dual_gap += ROUNDING * size * size;
        sizes.push(size);
    }
    if gram.is_rounded() && !rounding::widen_gaps(&mut path, &sizes, gram, control.tolerance) {
        return Ok(None);
    }
    let proven = path.iter().all(|solution| {
        solution.converged() && solution.dual_gap <= control.tolerance * solution.objective
    });
    Ok(proven.then_some(path))
}

/// The risk as `least + sum curvatures[i] (u_i - targets[i])^2 / 2`.
fn as_squares(problem: &Problem<'_>) -> (Vec<f64>, Vec<f64>, f64) {
    let (risk, n) = (Risk::new(problem), problem.targets.len());
    let (mut rows, mut curvatures) = (Rows::new(n), vec![0.0; n]);
    rows.predictions.fill(risk.centre);
    risk.evaluate(&mut rows);
    risk.curvatures(&rows, &mut curvatures);
    let targets: Vec<f64> = rows
        .slopes
        .iter()
        .zip(&curvatures)
        .map(|(slope, curvature)| risk.centre - slope / curvature)
        .collect();
    curvatures.iter_mut().zip(&risk.weights).for_each(|(curvature, w)| *curvature *= w);
    let least = dot(&risk.weights, &risk.values_at(&targets));
    (curvatures, targets, least)
}
