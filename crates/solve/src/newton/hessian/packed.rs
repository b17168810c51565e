//! A Hessian that is applied through single-precision [`Copies`] of the columns.
//!
//! The copies are weighted, so a sweep reads half the bytes and does a third of the arithmetic.
//! Five good digits are plenty for one Newton step.

use std::cell::{Cell, RefCell};

use momfit_norm::Vectors;

use super::copies::Copied;
use super::{Blocks, ByColumns, Copies, Hessian, Imaged, Request, cost};
use crate::linalg::{Square, add_then_dot, fold};
use crate::{Control, SolveError};

pub struct Packed<'a> {
    request: Request<'a>,
    copies: &'a Copies,
    blocks: &'a mut Blocks,
    spreads: Vec<f64>,
    /// The size of a likely move. Counting in it keeps any data within the range of an `f32`.
    unit: f64,
    /// The copies times the moves so far, and the mean of that.
    moved: RefCell<Vec<f32>>,
    moved_mean: f64,
    /// A move of a dense column that is not yet in `moved`. It shares a pass with the next product.
    pending: Cell<Option<(usize, f32)>>,
    /// Zeros between calls.
    scratch: Vec<f32>,
}

impl<'a> Packed<'a> {
    /// The cost of the copies and of a sweep, in passes over the columns.
    pub const SETUP_PASSES: f64 = 2.0;
    pub const SWEEP_PASSES: f64 = 0.8;

    /// The finest reduction of a subproblem that the rounding allows.
    pub const LEAST_REDUCTION: f64 = 1e-4;

    /// The Hessian of `request`, whose `copies` are up to date.
    pub fn new(
        request: Request<'a>,
        copies: &'a Copies,
        blocks: &'a mut Blocks,
        gradient: &[f64],
    ) -> Self {
        let spreads: Vec<f64> = copies.columns.iter().map(|copy| copy.spread).collect();
        let varying = gradient.iter().zip(&spreads).filter(|&(_, &spread)| spread > 0.0);
        let unit = varying.map(|(g, spread)| g.abs() / spread.sqrt()).fold(0.0, f64::max);
        // The padding of sparse columns points at one row more.
        let length = match copies.has_sparse {
            true => (request.weights.len() + 1).next_power_of_two().max(copies.height()),
            false => copies.height(),
        };
        Self {
            request,
            copies,
            blocks,
            spreads,
            unit: if unit.is_normal() { unit } else { 1.0 },
            moved: RefCell::new(vec![0.0; length]),
            moved_mean: 0.0,
            pending: Cell::new(None),
            scratch: Vec::new(),
        }
    }

    fn settle(&self) {
        if let Some((j, factor)) = self.pending.take() {
            self.copies.add(&self.copies.columns[j], &mut self.moved.borrow_mut(), factor);
        }
    }

    fn centred(&self, copy: &Copied, dot: f64) -> f64 {
        (dot - copy.mean * self.moved_mean) * copy.factor * self.unit
    }
}

impl Hessian for Packed<'_> {
    fn spread(&self, j: usize) -> f64 {
        self.spreads[j]
    }

    fn product(&self, j: usize) -> f64 {
        let (copies, copy) = (self.copies, &self.copies.columns[j]);
        if let Some((added, factor)) = self.pending.get().filter(|_| copy.is_dense) {
            self.pending.set(None);
            let (moved, added) =
                (&mut self.moved.borrow_mut(), copies.dense_of(&copies.columns[added]));
            return self.centred(copy, add_then_dot(moved, factor, added, copies.dense_of(copy)));
        }
        self.settle();
        self.centred(copy, copies.dot(copy, &self.moved.borrow()))
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        self.settle();
        self.copies.dots(indices, &self.moved.borrow(), out);
        out.iter_mut()
            .zip(indices)
            .for_each(|(out, &j)| *out = self.centred(&self.copies.columns[j], *out));
    }

    fn advance(&mut self, j: usize, change: f64) {
        let copy = &self.copies.columns[j];
        let factor = change * (copy.factor / self.unit);
        self.moved_mean += copy.mean * factor;
        if copy.is_dense {
            self.settle();
            self.pending.set(Some((j, factor as f32)));
        } else {
            self.copies.add(copy, self.moved.get_mut(), factor as f32);
        }
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        self.moved_mean += self.copies.add_all(self.moved.get_mut(), indices, changes, self.unit);
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let sizes =
            indices.iter().zip(values).map(|(&j, value)| value.abs() * self.spreads[j].sqrt());
        let (size, copies) = (sizes.fold(f64::MIN_POSITIVE, f64::max), self.copies);
        self.scratch.resize(self.moved.get_mut().len(), 0.0);
        let mean = copies.add_all(&mut self.scratch, indices, values, size);
        let used = indices.iter().map(|&j| &copies.columns[j]);
        let squares = match used.clone().find(|copy| copy.is_dense) {
            Some(copy) => copies.drain(copy, &mut self.scratch),
            None => used.map(|copy| copies.drain(copy, &mut self.scratch)).sum(),
        };
        (squares - mean * mean) * size * size
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        let (copies, length) = (self.copies, self.moved.get_mut().len());
        let above_diagonal = |k: usize, out: &mut [f64]| {
            let (copy, earlier) = (&copies.columns[indices[k]], &indices[..k]);
            if !copies.has_sparse {
                copies.dots(earlier, copies.dense_of(copy), out);
            } else {
                self.scratch.resize(length, 0.0);
                copies.add(copy, &mut self.scratch, 1.0);
                copies.dots(earlier, &self.scratch, out);
                copies.drain(copy, &mut self.scratch);
            }
            for (out, other) in out.iter_mut().zip(earlier.iter().map(|&i| &copies.columns[i])) {
                *out = (*out - other.mean * copy.mean) * other.factor * copy.factor;
            }
        };
        out.copy_from_slice(self.blocks.get(
            indices,
            self.request.ids,
            &self.spreads,
            above_diagonal,
        ));
    }

    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        ByColumns::reduced(self.request, basis, control)
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        cost::reducing(self.request, k)
    }

    fn sweep_cost(&self) -> f64 {
        Self::SWEEP_PASSES * cost::pass(self.request.columns)
    }

    fn imaged(&mut self) -> Option<&mut dyn Imaged> {
        Some(self)
    }
}

impl Imaged for Packed<'_> {
    fn image_size(&self) -> usize {
        self.request.weights.len() + 1
    }

    fn image(&mut self) -> Vec<f64> {
        self.settle();
        let rows = &self.moved.get_mut()[..self.request.weights.len()];
        rows.iter().map(|&x| f64::from(x)).chain([self.moved_mean]).collect()
    }

    fn set_image(&mut self, image: &[f64]) {
        let (rows, mean) = image.split_at(self.request.weights.len());
        self.moved.get_mut().iter_mut().zip(rows).for_each(|(out, &x)| *out = x as f32);
        (self.moved_mean, self.pending) = (mean[0], Cell::new(None));
    }

    fn since(&mut self, earlier: &[f64], _: &[f64]) -> (f64, f64) {
        let (now, n) = (self.image(), self.request.weights.len());
        let (rows, mean) = ([&now[..n], &earlier[..n]], now[n] - earlier[n]);
        let slope = fold(rows, |[now, earlier]| earlier * (now - earlier));
        let curvature = fold(rows, |[now, earlier]| (now - earlier) * (now - earlier));
        let restore = |x: f64| x * self.unit * self.unit;
        (restore(slope - earlier[n] * mean), restore(curvature - mean * mean))
    }
}
