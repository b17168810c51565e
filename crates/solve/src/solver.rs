//! The [`Solver`] and [`Session`] traits.

use crate::{Coefficients, Control, Problem, Progress, Solution, SolveError};

/// Solves a convex [`Problem`]. Only [`solve`](Self::solve) is required.
pub trait Solver: Send + Sync {
    /// Minimizes the objective, from `start` if one is given.
    fn solve(
        &self,
        problem: &Problem<'_>,
        start: Option<&Coefficients>,
        control: &Control<'_>,
    ) -> Result<Solution, SolveError>;

    /// Begins a series of solves on the design of `problem`, which may share their work.
    fn session<'a>(&'a self, _problem: &Problem<'a>) -> Box<dyn Session + 'a> {
        Box::new(Forgetful(self))
    }

    /// Solves `problem` at each of `lambdas`, each from the solutions before it. A decreasing
    /// order is the fastest.
    fn path(
        &self,
        problem: &Problem<'_>,
        lambdas: &[f64],
        control: &Control<'_>,
    ) -> Result<Vec<Solution>, SolveError> {
        collect(|keep| follow(&mut *self.session(problem), problem, lambdas, control, keep))
    }

    /// Shows `visitor` each solution of the [`path`](Self::path) in turn. A solver can save the
    /// memory of holding them all.
    fn trace(
        &self,
        problem: &Problem<'_>,
        lambdas: &[f64],
        control: &Control<'_>,
        visitor: &mut dyn FnMut(&Solution),
    ) -> Result<(), SolveError> {
        self.path(problem, lambdas, control)?.iter().for_each(visitor);
        Ok(())
    }
}

/// The solutions that `trace` shows its visitor.
pub(crate) fn collect(
    trace: impl FnOnce(&mut dyn FnMut(&Solution)) -> Result<(), SolveError>,
) -> Result<Vec<Solution>, SolveError> {
    let mut path = Vec::new();
    trace(&mut |solution| path.push(solution.clone()))?;
    Ok(path)
}

/// Solves at each of `lambdas` in turn.
pub(crate) fn follow(
    session: &mut dyn Session,
    problem: &Problem<'_>,
    lambdas: &[f64],
    control: &Control<'_>,
    visitor: &mut dyn FnMut(&Solution),
) -> Result<(), SolveError> {
    let mut last = None;
    for (done, &lambda) in lambdas.iter().enumerate() {
        control.report(Progress::Stage { name: "path", done, total: lambdas.len() })?;
        let solution = session.solve(&Problem { lambda, ..*problem }, last.as_ref(), control)?;
        visitor(&solution);
        last = Some(solution.coefficients);
    }
    Ok(())
}

/// A series of solves on one design. Anything else may change between them, and the less does,
/// the cheaper they are.
pub trait Session: Send {
    /// As [`Solver::solve`]. A problem on another design is solved too, with nothing shared.
    fn solve(
        &mut self,
        problem: &Problem<'_>,
        start: Option<&Coefficients>,
        control: &Control<'_>,
    ) -> Result<Solution, SolveError>;
}

/// The session of a solver that keeps nothing between solves.
struct Forgetful<'a, S: ?Sized>(&'a S);

impl<S: Solver + ?Sized> Session for Forgetful<'_, S> {
    fn solve(
        &mut self,
        problem: &Problem<'_>,
        start: Option<&Coefficients>,
        control: &Control<'_>,
    ) -> Result<Solution, SolveError> {
        self.0.solve(problem, start, control)
    }
}
