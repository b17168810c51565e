//! What one solve leaves for the next.

use super::forecast::Forecast;
use super::hessian::{Blocks, Gram};
use crate::Coefficients;

/// What one solve leaves for the next on the same design. It changes only how fast they are.
#[derive(Default)]
pub(super) struct Memory {
    pub gram: Gram,
    pub blocks: Blocks,
    pub forecast: Forecast,
    /// Whether this solve and the last two are steps of one path.
    pub on_path: bool,
    /// Room for a packed Hessian.
    pub packed: Vec<f32>,
    /// The curvatures at the end of the last solve.
    pub curvatures: Vec<f64>,
    /// The last two solutions, with their lambdas, while each started from the one before.
    pub trail: Vec<(f64, Coefficients)>,
    /// The passes that a digit took in the last subproblem.
    pub pace: f64,
    /// The work on columns since the Gram matrix was last used, which would have paid for one.
    pub rent: f64,
    /// The last gradient on all columns, and its lambda.
    pub gradient: Vec<f64>,
    pub lambda: f64,
}

impl Memory {
    /// Where a path that has come to `start` is heading, if these solves are one.
    pub fn extrapolate(&mut self, start: &Coefficients, lambda: f64) -> Coefficients {
        let mut next = start.clone();
        self.on_path = false;
        let last = self.trail.pop().filter(|(_, last)| last == start);
        if let (Some((before, earlier)), Some((now, _))) = (self.trail.pop(), &last) {
            let ratio = (lambda - now) / (now - before);
            if ratio > 0.0 && ratio <= 1.5 {
                self.on_path = true;
                next.intercept += ratio * (start.intercept - earlier.intercept);
                for (t, earlier) in next.slopes.iter_mut().zip(&earlier.slopes) {
                    let ahead = *t + ratio * (*t - earlier);
                    *t = if ahead * *t > 0.0 { ahead } else { 0.0 };
                }
            }
        }
        self.trail = last.into_iter().collect();
        next
    }
}
