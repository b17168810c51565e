//! When a solve stops, and who watches it.

use std::ops::ControlFlow;

use crate::SolveError;

/// What an [`Observer`] is told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A named part of a fit has finished `done` of its `total` pieces.
    Stage {
        /// What is being done, in a few words.
        name: &'a str,
        /// The pieces that are finished.
        done: usize,
        /// All pieces.
        total: usize,
    },
    /// A solver has taken a step.
    Step {
        /// The steps of this solve so far.
        iteration: usize,
        /// The objective now.
        objective: f64,
    },
    /// Long work has nothing to show yet, and can be cancelled here.
    Working,
}

/// Sees the progress of a fit and may cancel it. Calls are frequent, and come from any thread.
///
/// A closure `Fn(&Progress) -> ControlFlow<()>` is an observer.
pub trait Observer: Sync {
    /// `Break` ends the fit with [`SolveError::Cancelled`].
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()>;
}

impl<F: Fn(&Progress<'_>) -> ControlFlow<()> + Sync> Observer for F {
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        self(progress)
    }
}

/// The stopping rule of a solve, and its observer.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// A solve has converged when its duality gap is at most this times
    /// `max(objective, 1e-8 * the null model's objective)`, allowing for rounding.
    pub tolerance: f64,
    /// The most steps that one solve takes.
    pub max_iterations: usize,
    /// Who is told of progress.
    pub observer: Option<&'a dyn Observer>,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self { tolerance: 1e-7, max_iterations: 2000, observer: None }
    }
}

impl Control<'_> {
    /// The same control at another tolerance.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Checks the tolerance.
    pub fn check(&self) -> Result<(), SolveError> {
        SolveError::check_non_negative("the tolerance", self.tolerance)
    }

    /// Tells the observer of progress, and fails if it cancels.
    pub fn report(&self, progress: Progress<'_>) -> Result<(), SolveError> {
        match self.observer.map(|observer| observer.observe(&progress)) {
            Some(ControlFlow::Break(())) => Err(SolveError::Cancelled),
            _ => Ok(()),
        }
    }
}
