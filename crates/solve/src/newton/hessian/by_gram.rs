//! A Hessian that is a matrix. A move costs nothing that grows with the rows.

use momfit_norm::Vectors;

use super::{Gram, Hessian, Imaged, cost};
use crate::design::add_columns;
use crate::linalg::{Square, add_scaled};
use crate::{Column, Control, SolveError};

pub struct ByGram<'a> {
    gram: &'a Gram,
    /// By slot, the uncentred products with the moves so far; and last, the mean of those moves.
    image: Vec<f64>,
}

impl<'a> ByGram<'a> {
    pub fn new(gram: &'a Gram) -> Self {
        Self { gram, image: vec![0.0; gram.held().len() + 1] }
    }

    fn add_to(&self, image: &mut [f64], indices: &[usize], values: &[f64]) {
        let (gram, (products, mean)) = (self.gram, image.split_at_mut(self.gram.held().len()));
        let slots = || indices.iter().map(|&j| gram.slots[j]);
        add_columns(products, values, slots().map(|k| Column::Dense(gram.sums.products.column(k))));
        mean[0] += slots()
            .zip(values)
            .map(|(k, value)| gram.sums.firsts[k] * gram.share * value)
            .sum::<f64>();
    }

    #[inline]
    fn entry_of(&self, image: &[f64], j: usize) -> f64 {
        let slot = self.gram.slots[j];
        image[slot] - self.gram.sums.firsts[slot] * image[image.len() - 1]
    }

    fn dot(&self, image: &[f64], indices: &[usize], values: &[f64]) -> f64 {
        indices.iter().zip(values).map(|(&j, value)| self.entry_of(image, j) * value).sum()
    }
}

impl Hessian for ByGram<'_> {
    fn spread(&self, j: usize) -> f64 {
        self.gram.spread(self.gram.slots[j])
    }

    fn product(&self, j: usize) -> f64 {
        self.entry_of(&self.image, j)
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        out.iter_mut().zip(indices).for_each(|(out, &j)| *out = self.product(j));
    }

    fn advance(&mut self, j: usize, change: f64) {
        let (gram, slot) = (self.gram, self.gram.slots[j]);
        let (products, mean) = self.image.split_at_mut(gram.held().len());
        add_scaled(products, change, gram.sums.products.column(slot));
        mean[0] += gram.sums.firsts[slot] * gram.share * change;
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        let mut image = std::mem::take(&mut self.image);
        self.add_to(&mut image, indices, changes);
        self.image = image;
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let mut image = vec![0.0; self.image.len()];
        self.add_to(&mut image, indices, values);
        self.dot(&image, indices, values)
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        let gram = self.gram;
        for (out, &j) in out.chunks_exact_mut(indices.len()).zip(indices) {
            out.iter_mut()
                .zip(indices)
                .for_each(|(out, &i)| *out = gram.entry(gram.slots[i], gram.slots[j]));
        }
    }

    fn reduce(&self, basis: &Vectors, _: &Control<'_>) -> Result<Square, SolveError> {
        let (mut reduced, mut image) = (Square::zeros(basis.len()), vec![0.0; self.image.len()]);
        // The entries of the basis, without those of constant columns.
        let entries = basis.iter().enumerate().flat_map(|(k, (at, values))| {
            at.iter().zip(values).map(move |(&j, &value)| (k, j, value))
        });
        let entries: Vec<_> = entries.filter(|&(_, j, _)| self.spread(j) > 0.0).collect();
        let (indices, values): (Vec<usize>, Vec<f64>) =
            entries.iter().map(|&(_, j, value)| (j, value)).unzip();
        let mut done = 0;
        for vector in entries.chunk_by(|a, b| a.0 == b.0) {
            let own = done..done + vector.len();
            image.fill(0.0);
            self.add_to(&mut image, &indices[own.clone()], &values[own]);
            let column = reduced.column_mut(vector[0].0);
            entries[done..]
                .iter()
                .for_each(|&(k, j, value)| column[k] += value * self.entry_of(&image, j));
            done += vector.len();
        }
        Ok(reduced)
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        self.sweep_cost() + cost::rearranging(k)
    }

    fn sweep_cost(&self) -> f64 {
        (self.gram.slots.len() * self.image.len()) as f64
    }

    fn imaged(&mut self) -> Option<&mut dyn Imaged> {
        Some(self)
    }
}

impl Imaged for ByGram<'_> {
    fn image_size(&self) -> usize {
        self.image.len()
    }

    fn image(&mut self) -> Vec<f64> {
        self.image.clone()
    }

    fn set_image(&mut self, image: &[f64]) {
        self.image.copy_from_slice(image);
    }

    fn since(&mut self, earlier: &[f64], direction: &[f64]) -> (f64, f64) {
        direction.iter().enumerate().fold((0.0, 0.0), |(slope, curvature), (j, d)| {
            let before = self.entry_of(earlier, j);
            (slope + d * before, curvature + d * (self.product(j) - before))
        })
    }
}
