//! Products of [`Copies`] with a vector that has an entry a row.

use std::array::from_fn;

use super::Copies;
use super::copies::Copied;
use crate::linalg::{Scattered, add_several, single_dots};

/// How many dense columns share one pass over a vector.
const BATCH: usize = 4;

impl Copies {
    pub(super) fn dense_of(&self, copy: &Copied) -> &[f32] {
        &self.dense[copy.span.clone()]
    }

    #[inline]
    pub(super) fn dot(&self, copy: &Copied, v: &[f32]) -> f64 {
        match copy.is_dense {
            true => single_dots([self.dense_of(copy)], &v[..copy.span.len()])[0],
            false => Scattered::dot(&self.sparse[copy.span.clone()], v),
        }
    }

    #[inline]
    pub(super) fn add(&self, copy: &Copied, v: &mut [f32], factor: f32) {
        match copy.is_dense {
            true => add_several(&mut v[..copy.span.len()], [factor], [self.dense_of(copy)]),
            false => Scattered::add_to(&self.sparse[copy.span.clone()], v, factor),
        }
    }

    fn batch<const N: usize>(&self, indices: &[usize]) -> [&[f32]; N] {
        from_fn(|k| self.dense_of(&self.columns[indices[k]]))
    }

    /// Writes the product of each of the copies at `indices` with `v`.
    pub(super) fn dots(&self, indices: &[usize], v: &[f32], out: &mut [f64]) {
        for (at, out) in indices.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            match (self.has_sparse, at.len()) {
                (false, BATCH) => out.copy_from_slice(&single_dots::<BATCH>(self.batch(at), v)),
                (false, 2) => out.copy_from_slice(&single_dots::<2>(self.batch(at), v)),
                _ => out
                    .iter_mut()
                    .zip(at)
                    .for_each(|(out, &j)| *out = self.dot(&self.columns[j], v)),
            }
        }
    }

    /// Adds the columns at `indices` times `values / unit` to `v`. Returns the mean of that.
    pub(super) fn add_all(
        &self,
        v: &mut [f32],
        indices: &[usize],
        values: &[f64],
        unit: f64,
    ) -> f64 {
        let (mut held, mut factors, mut count, mut mean) = ([0; BATCH], [0.0; BATCH], 0, 0.0);
        let per_unit = unit.recip();
        for (&j, value) in indices.iter().zip(values).filter(|&(_, &value)| value != 0.0) {
            let (copy, factor) = (&self.columns[j], value * self.columns[j].factor * per_unit);
            mean += copy.mean * factor;
            if self.has_sparse {
                self.add(copy, v, factor as f32);
                continue;
            }
            (held[count], factors[count], count) = (j, factor as f32, (count + 1) % BATCH);
            if count == 0 {
                add_several(v, factors, self.batch(&held));
            }
        }
        if count >= 2 {
            add_several(v, [factors[0], factors[1]], self.batch(&held));
        }
        if count % 2 == 1 {
            self.add(&self.columns[held[count - 1]], v, factors[count - 1]);
        }
        mean
    }

    /// Takes the entries of `v` in the rows of a copy, and leaves zeros. Returns their sum of squares.
    pub(super) fn drain(&self, copy: &Copied, v: &mut [f32]) -> f64 {
        if copy.is_dense {
            let squares = single_dots([v], v)[0];
            v.fill(0.0);
            return squares;
        }
        let rows = self.sparse[copy.span.clone()].iter().flat_map(|group| group.rows);
        rows.map(|i| f64::from(std::mem::take(&mut v[i as usize])).powi(2)).sum()
    }
}
