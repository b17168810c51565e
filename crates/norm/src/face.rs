//! The piece of space on which a norm is smooth.

use std::ops::Range;

use crate::Vectors;

/// A subspace through a point (its support, clusters or segments), and the norm on it.
///
/// For `x = sum c[k] * basis[k]` with `<wall, c> >= 0` for every wall,
///
/// ```text
/// value(x) = <slopes, c> + sum over bends of weight * length(c[span])
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    /// Orthogonal vectors of any length. They span the point and the norm's null space.
    pub basis: Vectors,
    /// The point itself, as a combination `c` of the basis.
    pub coordinates: Vec<f64>,
    /// The linear part of the norm, one entry a basis vector.
    pub slopes: Vec<f64>,
    /// The Euclidean parts of the norm. The point is not zero on any of their spans.
    pub bends: Vec<Bend>,
    /// Where the formula ends, such as at a change of sign or order. They index the basis.
    pub walls: Vectors,
}

/// A term `weight * length(c[span])` of the norm on a [`Face`].
#[derive(Clone, Debug, PartialEq)]
pub struct Bend {
    /// The basis vectors that the term covers.
    pub span: Range<usize>,
    /// Its factor.
    pub weight: f64,
}
