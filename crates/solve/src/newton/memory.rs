//! What one solve leaves for the next.

use super::choice::Hessians;
use super::forecast::Forecast;
use super::trail::Trail;

/// What one solve leaves for the next on the same design. It changes only how fast they are.
#[derive(Default)]
pub(super) struct Memory {
    pub hessians: Hessians,
    pub forecast: Forecast,
    pub trail: Trail,

    /// The curvatures at the end of the last solve.
    pub curvatures: Vec<f64>,
    /// Its multipliers, if its loss had kinks.
    pub multipliers: Vec<f64>,

    /// The last gradient on all columns, and its lambda.
    pub gradient: Vec<f64>,
    pub lambda: f64,
}
