//! A Hessian that is applied through a single-precision copy of dense columns.
//!
//! The copy is centred, weighted and of unit length, so a sweep reads half the bytes and does a
//! third of the arithmetic. Five good digits are plenty for one Newton step.

use std::array::from_fn;

use momfit_norm::Vectors;

use super::super::scope::Scope;
use super::super::tangent::Tangent;
use super::{Blocks, ByColumns, Hessian, cost};
use crate::linalg::{Square, add_several, simd, single_dots};
use crate::{Column, Control, SolveError};

/// The most entries of a copy: 64 MB.
const MAX_ENTRIES: usize = 1 << 24;

/// How many columns share one pass over a vector.
const BATCH: usize = 4;

/// The entries of a cache line, to which columns are padded.
const LINE: usize = 16;

pub struct Packed<'a> {
    source: ByColumns<'a>,
    copy: Singles<'a>,
    /// The length of each weighted column.
    lengths: Vec<f64>,
    /// The size of a likely move. Counting in it keeps any data within the range of an `f32`.
    unit: f64,
    moved: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Singles<'a> {
    entries: &'a [f32],
    /// The rows, padded with zeros to whole vectors.
    height: usize,
}

impl<'a> Singles<'a> {
    fn column(self, j: usize) -> &'a [f32] {
        &self.entries[j * self.height..][..self.height]
    }

    /// Writes `factor(j)` times the product of each column `j` of `indices` with `v`.
    fn dots(self, indices: &[usize], v: &[f32], factor: impl Fn(usize) -> f64, out: &mut [f64]) {
        let (batches, rest) = indices.as_chunks::<BATCH>();
        let batches =
            batches.iter().flat_map(|batch| single_dots(batch.map(|j| self.column(j)), v));
        let dots = batches.chain(rest.iter().flat_map(|&j| single_dots([self.column(j)], v)));
        out.iter_mut().zip(indices).zip(dots).for_each(|((out, &j), dot)| *out = factor(j) * dot);
    }

    fn add_to(self, out: &mut [f32], terms: impl Iterator<Item = (usize, f32)>) {
        let terms: Vec<(usize, f32)> = terms.filter(|&(_, factor)| factor != 0.0).collect();
        let (batches, rest) = terms.as_chunks::<BATCH>();
        for batch in batches {
            add_several::<_, BATCH>(
                out,
                from_fn(|k| batch[k].1),
                from_fn(|k| self.column(batch[k].0)),
            );
        }
        rest.iter().for_each(|&(j, factor)| add_several(out, [factor], [self.column(j)]));
    }
}

impl<'a> Packed<'a> {
    /// The cost of the copy and of a sweep, in passes over the columns.
    pub const SETUP_PASSES: f64 = 3.0;
    pub const SWEEP_PASSES: f64 = 0.9;

    /// The finest reduction of a subproblem that the rounding allows.
    pub const LEAST_REDUCTION: f64 = 1e-4;

    pub fn suits(columns: &[Column<'_>], rows: usize) -> bool {
        rows * columns.len() <= MAX_ENTRIES
            && columns.iter().all(|column| column.as_dense().is_some())
    }

    /// Copies the columns of `scope`, which it [`suits`](Self::suits), into `store`.
    pub(in super::super) fn new(
        scope: &'a Scope<'a>,
        tangent: &'a Tangent,
        centred: bool,
        blocks: &'a mut Blocks,
        store: &'a mut Vec<f32>,
    ) -> Result<Self, SolveError> {
        let height = tangent.curvatures.len().next_multiple_of(LINE);
        store.resize(store.len().max(height * scope.ids.len()), 0.0);
        let roots: Vec<f64> = tangent.curvatures.iter().map(|w| w.sqrt()).collect();
        let inverse = |length: f64| if length > 0.0 { length.recip() } else { 0.0 };
        // Each column is copied while its moments have it in the cache.
        let copy = |j: usize, mean: f64, spread: f64| {
            let (out, column) =
                (&mut store[j * height..], scope.columns[j].as_dense().unwrap_or_default());
            let (scale, roots) = (inverse(spread.sqrt()), &roots[..]);
            simd(
                #[inline(always)]
                move || {
                    for ((out, x), root) in out.iter_mut().zip(column).zip(roots) {
                        *out = ((x - mean) * root * scale) as f32;
                    }
                },
            );
        };
        let source = ByColumns::showing(scope, tangent, centred, blocks, copy)?;
        let lengths: Vec<f64> = source.spreads.iter().map(|spread| spread.sqrt()).collect();
        let unit = (0..lengths.len())
            .map(|j| scope.gradient[j].abs() * inverse(lengths[j]))
            .fold(0.0, f64::max);
        let unit = if unit.is_normal() { unit } else { 1.0 };
        Ok(Self {
            source,
            copy: Singles { entries: store, height },
            lengths,
            unit,
            moved: vec![0.0; height],
        })
    }
}

impl Hessian for Packed<'_> {
    fn spread(&self, j: usize) -> f64 {
        self.source.spread(j)
    }

    fn product(&self, j: usize) -> f64 {
        single_dots([self.copy.column(j)], &self.moved)[0] * self.lengths[j] * self.unit
    }

    fn products(&self, indices: &[usize], out: &mut [f64]) {
        self.copy.dots(indices, &self.moved, |j| self.lengths[j] * self.unit, out);
    }

    fn advance(&mut self, j: usize, change: f64) {
        add_several(
            &mut self.moved,
            [(change * self.lengths[j] / self.unit) as f32],
            [self.copy.column(j)],
        );
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        let term =
            |(&j, change): (&usize, &f64)| (j, (change * self.lengths[j] / self.unit) as f32);
        self.copy.add_to(&mut self.moved, indices.iter().zip(changes).map(term));
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let terms = || indices.iter().zip(values).map(|(&j, value)| (j, value * self.lengths[j]));
        let size = terms().map(|(_, factor)| factor.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let mut image = vec![0.0; self.copy.height];
        self.copy.add_to(&mut image, terms().map(|(j, factor)| (j, (factor / size) as f32)));
        single_dots([&image], &image)[0] * size * size
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) {
        let above_diagonal = |k: usize, out: &mut [f64]| {
            let factor = |i: usize| self.lengths[i] * self.lengths[indices[k]];
            self.copy.dots(&indices[..k], self.copy.column(indices[k]), factor, out);
        };
        out.copy_from_slice(self.source.blocks.get(
            indices,
            self.source.ids,
            &self.source.spreads,
            above_diagonal,
        ));
    }

    fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        self.source.reduce(basis, control)
    }

    fn reduce_cost(&self, k: usize) -> f64 {
        self.source.reduce_cost(k)
    }

    fn sweep_cost(&self) -> f64 {
        Self::SWEEP_PASSES * cost::pass(self.source.columns)
    }
}
