//! A Hessian that is a matrix. A move costs nothing that grows with the rows.

use momfit_norm::Vectors;

use super::{Hessian, cost};
use crate::design::add_columns;
use crate::linalg::{Square, add_scaled};
use crate::{Column, Control, SolveError};

pub struct ByGram<'a> {
    matrix: &'a Square,
    products: Vec<f64>,
}

impl<'a> ByGram<'a> {
    pub fn new(matrix: &'a Square) -> Self {
        Self { matrix, products: vec![0.0; matrix.size()] }
    }

    fn columns(&self, indices: &[usize]) -> Vec<Column<'a>> {
        indices.iter().map(|&j| Column::Dense(self.matrix.column(j))).collect()
    }
}

impl Hessian for ByGram<'_> {
    fn spread(&self, j: usize) -> f64 {
        self.matrix.diagonal(j)
    }

    fn product(&self, j: usize) -> f64 {
        self.products[j]
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        out.iter_mut().zip(indices).for_each(|(out, &j)| *out = self.products[j]);
    }

    fn advance(&mut self, j: usize, change: f64) {
        add_scaled(&mut self.products, change, self.matrix.column(j));
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        let columns = self.columns(indices);
        add_columns(&mut self.products, changes, &columns);
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let mut image = vec![0.0; self.matrix.size()];
        add_columns(&mut image, values, &self.columns(indices));
        indices.iter().zip(values).map(|(&j, value)| image[j] * value).sum()
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        for (out, &j) in out.chunks_exact_mut(indices.len()).zip(indices) {
            out.iter_mut().zip(indices).for_each(|(out, &i)| *out = self.matrix.column(j)[i]);
        }
    }

    fn reduce(&self, basis: &Vectors, _: &Control<'_>) -> Result<Square, SolveError> {
        let (mut reduced, mut image) = (Square::zeros(basis.len()), vec![0.0; self.matrix.size()]);
        for (j, (at, values)) in basis.iter().enumerate() {
            image.fill(0.0);
            add_columns(&mut image, values, &self.columns(at));
            for (out, (at, values)) in reduced.column_mut(j).iter_mut().zip(basis.iter()).skip(j) {
                *out = at.iter().zip(values).map(|(&i, value)| image[i] * value).sum();
            }
        }
        reduced.mirror();
        Ok(reduced)
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        self.sweep_cost() + cost::rearranging(k)
    }

    fn sweep_cost(&self) -> f64 {
        self.matrix.size().pow(2) as f64
    }
}
