//! The [`Estimator`] trait.

use momfit_solve::{Coefficients, Design, Solution, Status};

use crate::tournament::Record;
use crate::{Error, PathPoint, Scaling, Task, Validation};

/// A way to turn a [`Task`] into coefficients: the level above a convex solver.
///
/// ```
/// use momfit::{Error, Estimate, Estimator, Task};
///
/// /// One convex solve, at the lambda that noise alone reaches.
/// struct NoiseLevel;
///
/// impl Estimator for NoiseLevel {
///     fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
///         let null = task.null_fit()?.coefficients.predict(task.design);
///         let lambda = task.lambda0(&task.derivatives(&null))?;
///         let solution = task.solver.solve(&task.problem(lambda), None, &task.control)?;
///         Ok(Estimate::new(task.design, solution, lambda))
///     }
/// }
/// ```
pub trait Estimator: Sync {
    /// Fits `task`. The result is in its units, for its columns.
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error>;
}

/// What an [`Estimator`] found, in the units of its task. The [`Fit`](crate::Fit) is made from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The coefficients, and how the last solve ended. A gap of NaN means that there is none.
    pub solution: Solution,
    /// The fitted value of each row.
    pub predictions: Vec<f64>,
    /// The lambda.
    pub lambda: f64,
    /// The share of the penalty that was kept.
    pub relaxation: f64,
    /// The number of blocks.
    pub blocks: usize,
    /// The residual scale that the loss was [tuned](Task::loss_at) to.
    pub loss_scale: f64,
    /// The residual scale and each row's outlier score, if the estimator has better ones than its
    /// residuals give.
    pub scores: Option<(f64, Vec<f64>)>,
    /// Each row's depth, unless it is 1 for all.
    pub depths: Option<Vec<f64>>,
    /// Rows, each with a prediction by a fit that did not see it.
    pub held_out: Vec<(usize, f64)>,
    /// The scores of the settings that were tried.
    pub validation: Option<Validation>,
    /// The fits on all rows at the lambdas that were tried.
    pub path: Vec<PathPoint>,
    /// How far the best challenger that was found still beats a minmax fit, in the objective's units.
    pub margin: Option<f64>,
    /// The length of the last steps of `mom-gda`, on scaled columns and targets.
    pub step: Option<f64>,
    /// Some iterates of `mom-gda`, each with the number of its iteration.
    pub iterates: Vec<(usize, Coefficients)>,
    /// Who played in the tournament, and why the winner won.
    pub tournament: Option<Record>,
}

impl Estimate {
    /// The estimate of one solve on `design`, with nothing tuned.
    pub fn new(design: &dyn Design, solution: Solution, lambda: f64) -> Self {
        Self {
            predictions: solution.coefficients.predict(design),
            solution,
            lambda,
            relaxation: 1.0,
            blocks: 1,
            loss_scale: 1.0,
            scores: None,
            depths: None,
            held_out: Vec::new(),
            validation: None,
            path: Vec::new(),
            margin: None,
            step: None,
            iterates: Vec::new(),
            tournament: None,
        }
    }

    /// The estimate of a constant that fits the trusted rows exactly.
    pub(crate) fn constant(task: &Task<'_>, level: f64) -> Self {
        let coefficients =
            Coefficients { intercept: level, ..Coefficients::zeros(task.design.ncols()) };
        let status = Status::Converged;
        let solution =
            Solution { coefficients, objective: 0.0, dual_gap: 0.0, iterations: 0, status };
        Self::new(task.design, solution, 0.0)
    }

    /// The same estimate for the columns as they were before `scaling`.
    #[must_use]
    pub fn unscale(mut self, scaling: &Scaling) -> Self {
        self.solution.coefficients = scaling.restore(&self.solution.coefficients);
        self.iterates.iter_mut().for_each(|(_, iterate)| *iterate = scaling.restore(iterate));
        self.path.iter_mut().for_each(|point| point.unscale(scaling));
        self
    }
}
