//! The directions in which a point can move while some rows stay at their kinks.

use super::matrix::Matrix;
use crate::linalg::dot;

/// A basis of all directions. The first, one for each pinned row, move that row by 1 and no other.
/// The rest are *free*: they move no pinned row, and are orthonormal.
pub(super) struct Edges {
    pub pinned: Vec<usize>,
    directions: Matrix,
    /// Room for a number a direction, and for a direction.
    factors: Vec<f64>,
    scratch: Vec<f64>,
}

impl Edges {
    pub fn new(size: usize) -> Self {
        let mut directions = Matrix::zeros(size, size);
        (0..size).for_each(|j| directions.row_mut(j)[j] = 1.0);
        let scratch = vec![0.0; directions.width()];
        Self { pinned: Vec::new(), directions, factors: vec![0.0; size], scratch }
    }

    pub fn is_vertex(&self) -> bool {
        self.pinned.len() == self.factors.len()
    }

    /// The length of the direction that moves the pinned row at this `place`.
    pub fn length(&self, place: usize) -> f64 {
        dot(self.directions.row(place), self.directions.row(place)).sqrt()
    }

    /// Writes the slope of `gradient` along the direction of each pinned row.
    pub fn slopes(&self, gradient: &[f64], out: &mut Vec<f64>) {
        out.resize(self.pinned.len(), 0.0);
        self.directions.products(0, gradient, out);
    }

    /// Adds the move that changes the pinned rows by `changes` to `out`.
    pub fn add_move(&self, changes: &[f64], out: &mut [f64]) {
        self.directions.combine(0, changes, out);
    }

    /// Writes the free direction, of length 1, of steepest descent. Returns how steep it is.
    pub fn steepest(&mut self, gradient: &[f64], out: &mut [f64]) -> f64 {
        let (first, slopes) = (self.pinned.len(), &mut self.factors[self.pinned.len()..]);
        self.directions.products(first, gradient, slopes);
        let steepness = slopes.iter().map(|slope| slope * slope).sum::<f64>().sqrt();
        slopes.iter_mut().for_each(|slope| *slope /= -steepness);
        out.fill(0.0);
        self.directions.combine(first, slopes, out);
        steepness
    }

    /// Pins the row `id`, unless the free directions move it by no more than `least`.
    pub fn pin(&mut self, id: usize, row: &[f64], least: f64) -> bool {
        let first = self.pinned.len();
        let (held, free) = self.factors.split_at_mut(first);
        self.directions.products(first, row, free);
        let size = free.iter().map(|x| x * x).sum::<f64>().sqrt();
        if size.is_nan() || size <= least {
            return false;
        }
        let mut moved = free[0];
        if free.len() > 1 {
            // A reflection leaves the first free direction as the only one that moves the row.
            moved = -size.copysign(free[0]);
            free[0] -= moved;
            self.scratch.fill(0.0);
            self.directions.combine(first, free, &mut self.scratch);
            let factor = -1.0 / (moved * free[0]);
            self.scratch.iter_mut().for_each(|x| *x *= factor);
            self.directions.subtract(first, free, &self.scratch);
        }
        let (edge, factor) = (self.directions.row_mut(first), moved.recip());
        edge.iter_mut().for_each(|x| *x *= factor);
        self.scratch.copy_from_slice(edge);
        self.directions.products(0, row, held);
        self.directions.subtract(0, held, &self.scratch);
        self.pinned.push(id);
        true
    }

    /// Frees the pinned row at this `place`, and returns it.
    pub fn release(&mut self, place: usize) -> usize {
        let last = self.pinned.len() - 1;
        self.directions.swap(place, last);
        self.scratch.copy_from_slice(self.directions.row(last));
        let shared = &mut self.factors[last + 1..];
        self.directions.products(last + 1, &self.scratch, shared);
        shared.iter_mut().for_each(|x| *x = -*x);
        self.directions.combine(last + 1, shared, &mut self.scratch);
        let factor = dot(&self.scratch, &self.scratch).sqrt().recip();
        let entries = self.directions.row_mut(last).iter_mut().zip(&self.scratch);
        entries.for_each(|(out, x)| *out = factor * x);
        self.pinned.swap_remove(place)
    }
}
