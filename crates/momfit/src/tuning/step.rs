//! One candidate fit: a lambda, and a way to undo its shrinkage.

use momfit_norm::{L1, Norm, Vectors};
use momfit_solve::{Coefficients, Problem, Session, Solution, Span};

use super::Adaptation;
use crate::{Error, Estimate, Task};

/// How a fit is made from the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    /// The convex problem as it stands.
    Plain { lambda: f64 },
    /// A second fit on the face of the plain one, with a share of its penalty.
    Relaxed { lambda: f64, share: f64 },
    /// A fit whose penalty spares what the fit before it found to be large.
    Adaptive { lambda: f64 },
}

impl Step {
    pub fn new(lambda: f64, share: f64) -> Self {
        if share < 1.0 { Self::Relaxed { lambda, share } } else { Self::Plain { lambda } }
    }

    pub fn lambda(self) -> f64 {
        let (Self::Plain { lambda } | Self::Relaxed { lambda, .. } | Self::Adaptive { lambda }) =
            self;
        lambda
    }

    pub fn at(mut self, new: f64) -> Self {
        let (Self::Plain { lambda } | Self::Relaxed { lambda, .. } | Self::Adaptive { lambda }) =
            &mut self;
        *lambda = new;
        self
    }

    /// Takes the step from `from`, which for a relaxed step is the plain fit at its lambda. It
    /// also returns the share of the penalty that was kept.
    pub fn take(
        self,
        task: &Task<'_>,
        session: &mut dyn Session,
        from: Option<&Coefficients>,
        adaptation: Option<&Adaptation>,
    ) -> Result<(Solution, f64), Error> {
        let problem = task.problem(self.lambda());
        match (self, from, adaptation) {
            (Self::Relaxed { lambda, share }, Some(from), _) => {
                Ok((relax(task, lambda, share, from)?, share))
            }
            (Self::Adaptive { lambda }, Some(from), Some(adaptation)) => {
                let norm = adaptation.norm(&from.slopes, lambda)?;
                let solution = session.solve(
                    &Problem { norm: &*norm, ..problem },
                    Some(from),
                    &task.control,
                )?;
                let slopes = &solution.coefficients.slopes;
                let share = (norm.value(slopes) / task.norm.value(slopes)).min(1.0);
                Ok((solution, share))
            }
            _ => Ok((session.solve(&problem, from, &task.control)?, 1.0)),
        }
    }

    /// The step as a whole estimate, from a fit that need only be near.
    pub fn estimate(
        self,
        task: &Task<'_>,
        near: Option<&Coefficients>,
        adaptation: Option<&Adaptation>,
    ) -> Result<Estimate, Error> {
        let problem = task.problem(self.lambda());
        let mut session = task.solver.session(&problem);
        let plain = match self {
            Self::Relaxed { .. } => {
                Some(session.solve(&problem, near, &task.control)?.coefficients)
            }
            _ => None,
        };
        let (solution, relaxation) =
            self.take(task, &mut *session, plain.as_ref().or(near), adaptation)?;
        Ok(Estimate { relaxation, ..Estimate::new(task.design, solution, self.lambda()) })
    }
}

/// Refits on the structure that `plain` found, under a `share` of its penalty.
///
/// A norm that can be restricted to the support keeps its form there. For any other, a ridge term
/// on the face pulls as hard as that share of the norm did, which needs no prox on the face.
fn relax(
    task: &Task<'_>,
    lambda: f64,
    share: f64,
    plain: &Coefficients,
) -> Result<Solution, Error> {
    let slopes = &plain.slopes;
    let support = plain.support();
    let is_coordinatewise = !task.norm.shares_scale();
    let restricted = is_coordinatewise.then(|| task.norm.restrict(&support)).flatten();
    let basis = match (&restricted, task.norm.face(slopes)) {
        (None, Some(face)) => orthonormal(&face.basis),
        _ => Vectors::units(support),
    };
    let (design, no_norm) = (Span::new(task.design, &basis), L1::default());
    let mut problem = Problem { design: &design, ..task.problem(share * lambda) };
    match &restricted {
        Some(norm) => problem.norm = &**norm,
        // Nothing was selected, so that only the strength is left to relax.
        None if basis.len() == slopes.len() => {
            return Ok(task.solver.solve(
                &task.problem(share * lambda),
                Some(plain),
                &task.control,
            )?);
        }
        None => {
            let squares: f64 = slopes.iter().map(|slope| slope * slope).sum();
            let pull = if squares > 0.0 { task.norm.value(slopes) / squares } else { 0.0 };
            (problem.norm, problem.lambda) = (&no_norm as &dyn Norm, 0.0);
            problem.ridge += share * lambda * pull;
        }
    }
    let start = Coefficients { slopes: basis.dots(slopes), intercept: plain.intercept };
    let mut solution = task.solver.solve(&problem, Some(&start), &task.control)?;
    let mut relaxed = vec![0.0; slopes.len()];
    basis.add_to(&mut relaxed, &solution.coefficients.slopes);
    solution.coefficients.slopes = relaxed;
    Ok(solution)
}

/// Orthogonal vectors, each scaled to length 1.
fn orthonormal(basis: &Vectors) -> Vectors {
    let mut units = Vectors::default();
    for (indices, values) in basis.iter() {
        let length = values.iter().map(|value| value * value).sum::<f64>().sqrt();
        units.push(indices.iter().zip(values).map(|(&j, value)| (j, value / length)));
    }
    units
}
