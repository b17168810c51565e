//! What a solver returns.

use std::fmt;

use crate::Design;

/// A linear function `x . slopes + intercept`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coefficients {
    /// One coefficient a column.
    pub slopes: Vec<f64>,
    /// The constant term.
    pub intercept: f64,
}

impl Coefficients {
    /// The zero function on `p` columns.
    pub fn zeros(p: usize) -> Self {
        Self { slopes: vec![0.0; p], intercept: 0.0 }
    }

    /// The columns whose slope is not zero, in increasing order.
    pub fn support(&self) -> Vec<usize> {
        support(&self.slopes)
    }

    /// The function's value on each row of `design`.
    pub fn predict(&self, design: &dyn Design) -> Vec<f64> {
        let mut predictions = vec![0.0; design.nrows()];
        design.multiply(&self.slopes, &mut predictions);
        predictions.iter_mut().for_each(|u| *u += self.intercept);
        predictions
    }
}

/// The positions of the non-zero entries.
pub(crate) fn support(x: &[f64]) -> Vec<usize> {
    /// Most vectors are nearly all zeros, which are passed over this many at a time.
    const RUN: usize = 16;
    let mut positions = Vec::new();
    for (run, entries) in x.chunks(RUN).enumerate() {
        if entries.iter().fold(0, |bits, x| bits | x.to_bits()) << 1 != 0 {
            let found = entries.iter().zip(run * RUN..).filter(|&(&x, _)| x != 0.0);
            positions.extend(found.map(|(_, j)| j));
        }
    }
    positions
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The duality gap is within the tolerance.
    Converged,
    /// The steps ran out first.
    IterationLimit,
    /// The gap stopped falling above the tolerance, as it does at the limit of precision.
    Stalled,
    /// Unpenalized coefficients separate the classes, so that no finite optimum exists.
    Separated,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Converged => "converged",
            Self::IterationLimit => "reached the iteration limit",
            Self::Stalled => "stalled above the tolerance",
            Self::Separated => "found a separation of the classes, so no finite optimum exists",
        })
    }
}

/// The result of a convex solve.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The fitted function.
    pub coefficients: Coefficients,
    /// Its objective.
    pub objective: f64,
    /// A bound on how far that is above the optimum.
    pub dual_gap: f64,
    /// The steps taken.
    pub iterations: usize,
    /// How the solve ended.
    pub status: Status,
}

impl Solution {
    /// Whether the gap is within the tolerance.
    pub fn converged(&self) -> bool {
        self.status == Status::Converged
    }
}
