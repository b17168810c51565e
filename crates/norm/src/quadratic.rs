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

    /// Writes the [`slope`](Self::slope) of each of `indices`.
    fn slopes(&self, indices: &[usize], out: &mut [f64]) {
        out.iter_mut().zip(indices).for_each(|(out, &j)| *out = self.slope(j));
    }

    /// Does an [`advance`](Self::advance) for each of `indices`.
    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        indices.iter().zip(changes).for_each(|(&j, &change)| self.advance(j, change));
    }

    /// Writes the second derivatives among a few `indices`, column after column, and returns
    /// whether it could. They may be off by a small factor, since a model keeps them between calls.
    fn block(&mut self, _indices: &[usize], _out: &mut [f64]) -> bool {
        false
    }
}
