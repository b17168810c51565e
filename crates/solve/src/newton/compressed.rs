//! A quadratic loss on many rows, as the same risk on `p + 1` rows.
//!
//! If `R'R` is the Gram matrix of `[X y]`, then `|Xt - y| = |R (t, -1)|`. One product over the data
//! then serves a whole path, whose solves never touch the rows again.

use faer::Mat;
use momfit_loss::Squared;

use super::hessian::{Gram, MAX_COLUMNS, Precision, cost};
use super::risk::{Risk, Rows};
use crate::linalg::{Cholesky, dot};

use crate::{Column, Control, Dense, Problem, Solution, SolveError};

/// What a solve along a path costs without compression, for each entry of the data.
const SOLVE_COST: f64 = 2.0;

/// The rows a column below which the compressed problem is not much smaller.
const LEAST_ROWS: usize = 10;

/// Squaring loses digits, so each column must have this share of its length to itself.
const LEAST_PIVOT: f64 = 1e-3;

/// A bound on the relative error of the Gram matrix and its factor.
const ROUNDING: f64 = 1e-13;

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
    let gram = match Gram::of(&columns, &curvatures, problem.intercept, control) {
        // The ordinary solver finds the entry that is to blame.
        Err(SolveError::Overflow) => return Ok(None),
        result => result?,
    };
    let matrix = gram.matrix();
    let Some(root) = Cholesky::new(&matrix).and_then(|factor| factor.root(LEAST_PIVOT)) else {
        return Ok(None);
    };
    // A row of weight 0 is in no product, but must be finite too.
    if curvatures.contains(&0.0) {
        design.check_finite()?;
    }

    // The loss of the compressed rows is a mean, so they are scaled up by the root of their number.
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
    let mut path = super::path(&small, lambdas, &control.with_tolerance(0.9 * control.tolerance))?;

    let lengths: Vec<f64> = ids.iter().map(|&j| matrix.diagonal(j).sqrt()).collect();
    let means = gram.means();
    for solution in &mut path {
        let t = &solution.coefficients.slopes;
        let size =
            lengths[p] + t.iter().zip(&lengths).map(|(t, length)| t.abs() * length).sum::<f64>();
        solution.coefficients.intercept = means[p] - dot(t, &means[..p]);
        solution.objective += least_risk;
        solution.dual_gap += ROUNDING * size * size;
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
