//! The smooth part of a problem, as a sweep sees it.

/// A convex quadratic function of the coefficients, with a current point that a
/// [sweep](crate::Norm::sweep) moves.
///
/// `curvature` is a look-up. The other calls cost about one column of data an entry.
pub trait Quadratic {
    /// The partial derivative in coefficient `j` at the current point.
    fn slope(&self, j: usize) -> f64;

    /// The second derivative in coefficient `j`. It is 0 for a column that carries nothing.
    fn curvature(&self, j: usize) -> f64;

    /// The second derivative along the direction that has `values` at `indices`.
    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64;

    /// Adds `change` to coefficient `j` of the current point.
    fn advance(&mut self, j: usize, change: f64);
}
