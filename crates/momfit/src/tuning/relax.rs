//! Refits on the structure that a fit found.

use momfit_norm::{L1, Vectors};
use momfit_solve::{Coefficients, Design, Problem, Solution, Span};

use super::prune::prune;
use crate::rows::shares;
use crate::{Error, Task};

/// A share of the penalty that no longer shrinks, but still keeps a refit finite.
pub(super) const SLIGHT: f64 = 0.03;

/// Refits on the face of `plain`, under a `share` of its penalty.
pub(super) fn on_face(
    task: &Task<'_>,
    lambda: f64,
    share: f64,
    plain: &Coefficients,
) -> Result<Solution, Error> {
    let support = plain.support();
    if let Some(norm) = task.norm.restrict(&support).filter(|_| !task.norm.shares_scale()) {
        let problem = Problem { norm: &*norm, ..task.problem(share * lambda) };
        return on_basis(task, problem, &Vectors::units(support), plain);
    }
    match task.norm.face(&plain.slopes).map_or(Vectors::units(support), |face| face.basis) {
        // Nothing was selected, so that only the strength is left to relax.
        basis if basis.len() == plain.slopes.len() => {
            Ok(task.solver.solve(&task.problem(share * lambda), Some(plain), &task.control)?)
        }
        basis => under_ridge(task, share * lambda, &basis, plain),
    }
}

/// Refits on what is left of the face of `relaxed` when it is pruned at `level`.
pub(super) fn on_pruned_face(
    task: &Task<'_>,
    lambda: f64,
    level: f64,
    relaxed: &Coefficients,
) -> Result<Solution, Error> {
    let Some(face) = task.norm.face(&relaxed.slopes) else {
        return on_face(task, lambda, SLIGHT, relaxed);
    };
    let (shares, mut precisions) = (shares(task.weights), Vec::new());
    Span::new(task.design, &face.basis).visit(0..face.basis.len(), &mut |_, column| {
        let (mean, square) = column.moments(&shares, 0.0);
        precisions
            .push((square - if task.settings.intercept { mean * mean } else { 0.0 }).max(0.0));
    });
    under_ridge(task, SLIGHT * lambda, &prune(&face, &precisions, level), relaxed)
}

/// Fits on the span of `basis`, with a ridge term that pulls on `from` as hard as `lambda` times
/// the norm does. That needs no prox on the span.
fn under_ridge(
    task: &Task<'_>,
    lambda: f64,
    basis: &Vectors,
    from: &Coefficients,
) -> Result<Solution, Error> {
    let squares: f64 = from.slopes.iter().map(|slope| slope * slope).sum();
    let pull = if squares > 0.0 { task.norm.value(&from.slopes) / squares } else { 0.0 };
    let problem =
        Problem { norm: &L1::default(), ridge: task.ridge + lambda * pull, ..task.problem(0.0) };
    let mut units = Vectors::default();
    for (columns, values) in basis.iter() {
        let length = values.iter().map(|value| value * value).sum::<f64>().sqrt();
        units.push(columns.iter().zip(values).map(|(&j, value)| (j, value / length)));
    }
    on_basis(task, problem, &units, from)
}

/// Solves `problem` for the coordinates of the slopes in an orthonormal `basis`.
pub(crate) fn on_basis(
    task: &Task<'_>,
    problem: Problem<'_>,
    basis: &Vectors,
    from: &Coefficients,
) -> Result<Solution, Error> {
    let problem = Problem { design: &Span::new(task.design, basis), ..problem };
    let start = Coefficients { slopes: basis.dots(&from.slopes), intercept: from.intercept };
    let mut solution = task.solver.solve(&problem, Some(&start), &task.control)?;
    let mut slopes = vec![0.0; from.slopes.len()];
    basis.add_to(&mut slopes, &solution.coefficients.slopes);
    solution.coefficients.slopes = slopes;
    Ok(solution)
}
