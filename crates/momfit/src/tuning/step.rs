//! One candidate fit: a lambda, and a way to undo its shrinkage.

use std::sync::Arc;

use momfit_solve::{Coefficients, Problem, Solution, SolveError};

use super::{Adaptation, relax};
use crate::{Error, Estimate, Task};

/// How a fit is made from the one before it.
#[derive(Clone)]
pub(crate) struct Step {
    pub lambda: f64,
    pub kind: Kind,
}

/// What a step does about shrinkage.
#[derive(Clone)]
pub(crate) enum Kind {
    /// Nothing: it solves the convex problem as it stands.
    Plain,
    /// It refits on the face of the plain fit, with this share of its penalty.
    Relaxed(f64),
    /// It refits on the face of a relaxed fit, once the pieces that differ by less than this are
    /// merged. The unit is the standard error of a coefficient whose column has length 1.
    Pruned(f64),
    /// Its penalty spares what the fit before it found to be large.
    Adaptive(Arc<Adaptation>),
}

impl Step {
    /// The step that keeps this share of the penalty.
    pub fn new(lambda: f64, share: f64) -> Self {
        Self { lambda, kind: if share < 1.0 { Kind::Relaxed(share) } else { Kind::Plain } }
    }

    /// Takes the step, and also returns the share of the penalty that it kept.
    pub fn take(
        &self,
        task: &Task<'_>,
        solve: impl FnOnce(&Problem<'_>, Option<&Coefficients>) -> Result<Solution, SolveError>,
        from: Option<&Coefficients>,
    ) -> Result<(Solution, f64), Error> {
        let lambda = self.lambda;
        let problem = task.problem(lambda);
        match (&self.kind, from) {
            (&Kind::Relaxed(share), Some(from)) => {
                Ok((relax::on_face(task, lambda, share, from)?, share))
            }
            (&Kind::Pruned(level), Some(from)) => {
                Ok((relax::on_pruned_face(task, lambda, level, from)?, relax::SLIGHT))
            }
            (Kind::Adaptive(adaptation), Some(from)) => {
                let norm = adaptation.norm(&from.slopes, lambda)?;

                let problem = Problem { norm: &*norm, ..problem };
                let solution = solve(&problem, Some(from))?;
                let slopes = &solution.coefficients.slopes;
                let share = (norm.value(slopes) / task.norm.value(slopes)).min(1.0);
                Ok((solution, share))
            }
            _ => Ok((solve(&problem, from)?, 1.0)),
        }
    }

    /// The step as a whole estimate. A relaxed step first makes its plain fit.
    pub fn estimate(
        &self,
        task: &Task<'_>,
        from: Option<&Coefficients>,
    ) -> Result<Estimate, Error> {
        let problem = task.problem(self.lambda);
        let solve = |problem: &Problem<'_>, from: Option<&Coefficients>| {
            task.solver.solve(problem, from, &task.control)
        };
        let plain = match self.kind {
            Kind::Relaxed(_) => Some(solve(&problem, from)?.coefficients),
            _ => None,
        };
        let (solution, relaxation) = self.take(task, solve, plain.as_ref().or(from))?;
        Ok(Estimate { relaxation, ..Estimate::new(task.design, solution, self.lambda) })
    }
}
