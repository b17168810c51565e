//! The quadratic model of the risk on a working set, with the intercept minimized out.

use momfit_norm::{Quadratic, Vectors};

use super::hessian::Hessian;
use crate::linalg::{Square, dot};
use crate::solution::support;
use crate::{Control, SolveError};

/// What the calls around one coefficient cost, in entries of a vector loop.
const CALL_COST: f64 = 150.0;

pub(super) struct Model<'a> {
    pub hessian: Box<dyn Hessian + 'a>,
    /// The gradient, but for what the Hessian adds.
    slopes: Vec<f64>,
    /// The Hessian's diagonal.
    spreads: Vec<f64>,
    ridge: f64,
}

impl<'a> Model<'a> {
    /// The model at `t`, where the risk has this `gradient`.
    pub fn new(hessian: Box<dyn Hessian + 'a>, gradient: &[f64], ridge: f64, t: &[f64]) -> Self {
        let spreads: Vec<f64> = (0..t.len()).map(|j| hessian.spread(j)).collect();
        // What is left in the gradient of a constant column is rounding.
        let slope = |j: usize| ridge * t[j] + if spreads[j] > 0.0 { gradient[j] } else { 0.0 };
        Self { hessian, slopes: (0..t.len()).map(slope).collect(), spreads, ridge }
    }

    /// The gradient at the current point.
    pub fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; self.slopes.len()];
        self.slopes(&(0..gradient.len()).collect::<Vec<_>>(), &mut gradient);
        gradient
    }

    /// Moves the current point from `t` to `next`.
    pub fn move_to(&mut self, t: &mut [f64], next: &[f64]) {
        let moves = (0..t.len()).filter(|&j| next[j] != t[j]).map(|j| (j, next[j] - t[j]));
        let (indices, changes): (Vec<usize>, Vec<f64>) = moves.unzip();
        self.advance_all(&indices, &changes);
        t.copy_from_slice(next);
    }

    /// The first and second derivative along `direction`.
    pub fn along(&mut self, direction: &[f64]) -> (f64, f64) {
        let used = support(direction);
        let values: Vec<f64> = used.iter().map(|&j| direction[j]).collect();
        let mut slopes = vec![0.0; used.len()];
        self.slopes(&used, &mut slopes);
        (dot(&slopes, &values), self.curvature_along(&used, &values))
    }

    /// The Hessian in the coordinates of an orthogonal `basis`.
    pub fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        let mut reduced = self.hessian.reduce(basis, control)?;
        for (j, (_, values)) in basis.iter().enumerate() {
            reduced.column_mut(j)[j] += self.ridge_along(values);
        }
        Ok(reduced)
    }

    /// The cost of moving every coefficient and reading every slope.
    pub fn sweep_cost(&self) -> f64 {
        CALL_COST * self.slopes.len() as f64 + self.hessian.sweep_cost()
    }

    fn ridge_along(&self, values: &[f64]) -> f64 {
        values.iter().map(|value| self.ridge * value * value).sum()
    }
}

impl Quadratic for Model<'_> {
    fn slope(&self, j: usize) -> f64 {
        self.slopes[j] + if self.spreads[j] > 0.0 { self.hessian.product(j) } else { 0.0 }
    }

    fn slopes(&self, indices: &[usize], out: &mut [f64]) {
        self.hessian.products(indices, out);
        for (out, &j) in out.iter_mut().zip(indices) {
            *out = self.slopes[j] + if self.spreads[j] > 0.0 { *out } else { 0.0 };
        }
    }

    fn curvature(&self, j: usize) -> f64 {
        self.spreads[j] + self.ridge
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        self.hessian.curvature_along(indices, values).max(0.0) + self.ridge_along(values)
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.slopes[j] += self.ridge * change;
        if self.spreads[j] > 0.0 {
            self.hessian.advance(j, change);
        }
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        indices.iter().zip(changes).for_each(|(&j, change)| self.slopes[j] += self.ridge * change);
        let felt = |(&j, &change): (&usize, &f64)| if self.spreads[j] > 0.0 { change } else { 0.0 };
        self.hessian
            .advance_all(indices, &indices.iter().zip(changes).map(felt).collect::<Vec<_>>());
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) -> bool {
        self.hessian.block(indices, out);
        out.iter_mut().step_by(indices.len() + 1).for_each(|entry| *entry += self.ridge);
        true
    }
}
