//! The piece of space on which a norm is smooth.

use std::ops::Range;

use crate::Vectors;
use crate::kernels::length;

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

impl Face {
    /// Appends a basis vector with its coordinate and slope, and returns its position.
    pub fn push(
        &mut self,
        vector: impl IntoIterator<Item = (usize, f64)>,
        coordinate: f64,
        slope: f64,
    ) -> usize {
        self.basis.push(vector);
        self.coordinates.push(coordinate);
        self.slopes.push(slope);
        self.slopes.len() - 1
    }

    /// Adds the term `weight * |c[k]|`, and the wall at which `c[k]` would change sign.
    pub(crate) fn add_absolute(&mut self, k: usize, weight: f64) {
        if weight > 0.0 {
            let sign = self.coordinates[k].signum();
            self.slopes[k] += weight * sign;
            self.walls.push([(k, sign)]);
        }
    }

    /// Adds the term `weight * length(c[start..])`, and the wall at which those coordinates would
    /// point against their present direction. They must not all be zero.
    pub(crate) fn add_length(&mut self, start: usize, weight: f64) {
        let span = start..self.coordinates.len();
        if span.len() == 1 {
            self.add_absolute(start, weight);
        } else if weight > 0.0 {
            let length = length(self.coordinates[start..].iter().copied());
            self.walls.push(span.clone().map(|k| (k, self.coordinates[k] / length)));
            self.bends.push(Bend { span, weight });
        }
    }
}

/// A term `weight * length(c[span])` of the norm on a [`Face`].
#[derive(Clone, Debug, PartialEq)]
pub struct Bend {
    /// The basis vectors that the term covers.
    pub span: Range<usize>,
    /// Its factor.
    pub weight: f64,
}
