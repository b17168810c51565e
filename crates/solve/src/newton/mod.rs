//! The default solver: Newton steps on working sets, stopped by a duality gap.
//!
//! From the outside in:
//!
//! - [`working_set`] picks the columns to work on, and checks the result against all of them.
//! - [`descent`] takes steps on one set until its [`gap`] is small.
//! - Each step minimizes a quadratic [`model`] of the [`risk`] plus the norm ([`subproblem`]), and
//!   searches along the way there ([`line_search`]). Its [`hessian`] takes the form that costs least
//!   ([`choice`]).
//! - Where the loss and the norm are sums of kinks, the last steps are [`pivot`]s.
//! - Earlier solves ([`trail`], [`forecast`]) and a [`sample`] of the rows save passes over the data.

mod anderson;
mod choice;
mod compressed;
mod descent;
mod face_step;
mod forecast;
mod free;
mod gap;
mod hessian;
mod line_search;
mod memory;
mod model;
mod momentum;
mod pace;
mod pivot;
mod risk;
mod rounding;
mod sample;
mod scope;
mod separation;
mod splitting;
mod state;
mod step;
mod subproblem;
mod tangent;
mod trail;
mod unpenalized;
mod working_set;

use crate::linalg::all_finite;
use crate::solver::{collect, follow};
use crate::{Coefficients, Control, Design, Problem, Session, Solution, SolveError, Solver};
use memory::Memory;
use state::State;

/// The default solver, for every loss and norm: a proximal Newton method.
///
/// It uses the optional methods of a norm where they exist: `restrict` for working sets, `sweep`
/// in place of accelerated proximal gradient steps, and `face` for exact steps once the structure
/// has settled. A loss with kinks is solved by an augmented Lagrangian on the same steps,
/// and finished by the simplex method if it is V-shaped and the norm has `terms`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProxNewton;

impl Solver for ProxNewton {
    fn solve(
        &self,
        problem: &Problem<'_>,
        start: Option<&Coefficients>,
        control: &Control<'_>,
    ) -> Result<Solution, SolveError> {
        solve(problem, start, control, &mut Memory::default())
    }

    fn path(
        &self,
        problem: &Problem<'_>,
        lambdas: &[f64],
        control: &Control<'_>,
    ) -> Result<Vec<Solution>, SolveError> {
        collect(|keep| self.trace(problem, lambdas, control, keep))
    }

    fn trace(
        &self,
        problem: &Problem<'_>,
        lambdas: &[f64],
        control: &Control<'_>,
        visitor: &mut dyn FnMut(&Solution),
    ) -> Result<(), SolveError> {
        let Some(path) = compressed::path(problem, lambdas, control)? else {
            return trace(problem, lambdas, control, visitor);
        };
        path.iter().for_each(visitor);
        Ok(())
    }

    fn session<'a>(&'a self, problem: &Problem<'a>) -> Box<dyn Session + 'a> {
        Box::new(Series { design: problem.design, memory: Memory::default(), is_alone: false })
    }
}

struct Series<'a> {
    /// The design that the memory is about. Borrowing it keeps its address from being reused.
    design: &'a dyn Design,
    memory: Memory,
    /// Whether it is the only one, and so can afford to keep its working space between solves.
    is_alone: bool,
}

impl Session for Series<'_> {
    fn solve(
        &mut self,
        problem: &Problem<'_>,
        start: Option<&Coefficients>,
        control: &Control<'_>,
    ) -> Result<Solution, SolveError> {
        if !std::ptr::addr_eq(self.design, problem.design) {
            return ProxNewton.solve(problem, start, control);
        }
        self.memory.hessians.is_frugal = !self.is_alone && problem.loss.is_smooth();
        // An interrupted solve may leave its memory half updated.
        let solution = solve(problem, start, control, &mut self.memory)
            .inspect_err(|_| self.memory = Memory::default());
        if !self.is_alone {
            self.memory.hessians.release();
        }
        solution
    }
}

fn trace(
    problem: &Problem<'_>,
    lambdas: &[f64],
    control: &Control<'_>,
    visitor: &mut dyn FnMut(&Solution),
) -> Result<(), SolveError> {
    let mut series = Series { design: problem.design, memory: Memory::default(), is_alone: true };
    follow(&mut series, problem, lambdas, control, visitor)
}

fn solve(
    problem: &Problem<'_>,
    start: Option<&Coefficients>,
    control: &Control<'_>,
    memory: &mut Memory,
) -> Result<Solution, SolveError> {
    problem.check()?;
    control.check()?;
    if let Some(start) = start {
        SolveError::check_length("starting slopes", problem.design.ncols(), start.slopes.len())?;
        // The slow search for the culprit runs only if there is one.
        let suspects = if all_finite(&start.slopes) { &[][..] } else { &start.slopes };
        if let Some(&value) = suspects.iter().chain([&start.intercept]).find(|t| !t.is_finite()) {
            return Err(SolveError::Setting {
                name: "a starting coefficient",
                allowed: "finite",
                value,
            });
        }
    }
    let sampled = if start.is_none() { sample::start(problem, control, memory)? } else { None };
    let start = start.or(sampled.as_ref());
    let mut solve = || {
        let mut state = State::new(problem, start, control, memory)?;
        let (gap, status) = state.solve(start.is_some())?;
        state.finish(&gap, status)
    };
    // A bad entry of X spoils the first gradient, so clean data is never read just to check it.
    solve().map_err(|error| match error {
        SolveError::Overflow => problem.design.check_finite().err().unwrap_or(error),
        error => error,
    })
}
