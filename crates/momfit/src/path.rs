//! Fits along a sequence of lambdas.

use momfit_solve::{Coefficients, Solution, Status};

use crate::rows::{finite, gather};
use crate::settings::{check, check_size};
use crate::units::Units;
use crate::{Predictor, Scaling, SettingError};

/// No plot or search has a use for more points.
const MAX_POINTS: f64 = 100_000.0;

/// The lambdas of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lambdas<'a> {
    /// These, in this order. A falling order is the fastest.
    Given(&'a [f64]),
    /// Evenly spaced in the logarithm, from the largest useful lambda down.
    Automatic {
        /// The number of points.
        count: usize,
        /// The last lambda over the first.
        ratio: f64,
    },
}

impl Default for Lambdas<'_> {
    fn default() -> Self {
        Self::Automatic { count: 50, ratio: 0.01 }
    }
}

impl Lambdas<'_> {
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        match *self {
            Self::Given(all) => {
                all.iter().try_for_each(|&lambda| check_size("lambda", Some(lambda)))
            }
            Self::Automatic { count, ratio } => {
                let allowed = |count| (1.0..=MAX_POINTS).contains(&count);
                check("the number of lambdas", Some(count as f64), allowed, "from 1 to 100000")?;
                let allowed = |ratio| ratio > 0.0 && ratio <= 1.0;
                check("the ratio of the lambdas", Some(ratio), allowed, "above 0 and at most 1")
            }
        }
    }
}

/// The fit at one lambda, with only its non-zero coefficients stored.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathPoint {
    /// The lambda.
    pub lambda: f64,
    /// The constant term.
    pub intercept: f64,
    /// The columns whose coefficient is not zero, in rising order.
    pub support: Vec<usize>,
    /// Their coefficients.
    pub values: Vec<f64>,
    /// The number of columns.
    pub width: usize,
    /// The objective.
    pub objective: f64,
    /// A bound on how far that is above the optimum.
    pub dual_gap: f64,
    /// The steps of the solve.
    pub iterations: usize,
    /// How the solve ended.
    pub status: Status,
}

impl PathPoint {
    /// Records the solution at `lambda`.
    pub fn new(lambda: f64, solution: &Solution) -> Self {
        let Solution { ref coefficients, objective, dual_gap, iterations, status } = *solution;
        let support = coefficients.support();
        let (values, width) = (gather(&coefficients.slopes, &support), coefficients.slopes.len());
        let intercept = coefficients.intercept;
        Self { lambda, intercept, support, values, width, objective, dual_gap, iterations, status }
    }

    /// The fitted function, with a coefficient for every column.
    pub fn predictor(&self) -> Predictor {
        let mut coefficients = vec![0.0; self.width];
        self.support.iter().zip(&self.values).for_each(|(&j, &value)| coefficients[j] = value);
        Predictor { intercept: self.intercept, coefficients }
    }

    pub(crate) fn coefficients(&self) -> Coefficients {
        Coefficients { slopes: self.predictor().coefficients, intercept: self.intercept }
    }

    pub(crate) fn unscale(&mut self, scaling: &Scaling) {
        self.intercept -=
            scaling.restore_slopes(self.support.iter().copied().zip(&mut self.values));
    }

    pub(crate) fn restore(&mut self, units: &Units) {
        self.lambda = finite(self.lambda * units.slope);
        self.intercept = units.restore(self.intercept);
        self.values.iter_mut().for_each(|value| *value = finite(*value * units.unit));
        self.objective = units.restore_loss(self.objective);
        self.dual_gap = units.restore_loss(self.dual_gap);
    }
}
