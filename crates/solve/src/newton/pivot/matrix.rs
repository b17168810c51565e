//! A dense matrix, row after row.

use pulp::{Arch, Simd, WithSimd};

use crate::linalg::simd;

/// Rows are padded to a multiple of this, so that their loops have no tail.
const LANES: usize = 4;

/// The rows whose products are taken at once, which hides the latency of a multiply-add.
const TOGETHER: usize = 6;

type Lanes = [f64; LANES];

/// Its vectors have [`width`](Self::width) entries, of which the padding is 0.
pub(super) struct Matrix {
    entries: Vec<Lanes>,
    stride: usize,
}

impl Matrix {
    pub fn zeros(count: usize, length: usize) -> Self {
        let stride = length.div_ceil(LANES);
        Self { entries: vec![[0.0; LANES]; count * stride], stride }
    }

    pub fn width(&self) -> usize {
        self.stride * LANES
    }

    #[inline]
    pub fn row(&self, i: usize) -> &[f64] {
        self.entries[i * self.stride..][..self.stride].as_flattened()
    }

    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        self.entries[i * self.stride..][..self.stride].as_flattened_mut()
    }

    pub fn swap(&mut self, i: usize, j: usize) {
        (0..self.stride).for_each(|k| self.entries.swap(i * self.stride + k, j * self.stride + k));
    }

    /// Writes the product of `x` with each row from `first` on.
    pub fn products(&self, first: usize, x: &[f64], out: &mut [f64]) {
        let entries = self.entries[first * self.stride..][..out.len() * self.stride].as_flattened();
        Arch::new().dispatch(Products { entries, x: &x[..self.width()], out });
    }

    /// Adds the rows from `first` on, times their `factors`, to `out`.
    pub fn combine(&self, first: usize, factors: &[f64], out: &mut [f64]) {
        let rows = self.entries[first * self.stride..].chunks_exact(self.stride);
        let out = out.as_chunks_mut().0;
        simd(
            #[inline(always)]
            || {
                for (row, &factor) in rows.zip(factors) {
                    add(out, factor, row);
                }
            },
        );
    }

    /// Subtracts `x`, times its factor, from each row from `first` on.
    pub fn subtract(&mut self, first: usize, factors: &[f64], x: &[f64]) {
        let rows = self.entries[first * self.stride..].chunks_exact_mut(self.stride);
        simd(
            #[inline(always)]
            || {
                for (row, &factor) in rows.zip(factors) {
                    add(row, -factor, x.as_chunks().0);
                }
            },
        );
    }
}

#[inline(always)]
fn add(out: &mut [Lanes], factor: f64, x: &[Lanes]) {
    if factor != 0.0 {
        for (out, x) in out.as_flattened_mut().iter_mut().zip(x.as_flattened()) {
            *out += factor * x;
        }
    }
}

/// Rows are short, so one choice of the instruction set serves them all.
struct Products<'a> {
    entries: &'a [f64],
    x: &'a [f64],
    out: &'a mut [f64],
}

impl WithSimd for Products<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { entries, x, out } = self;
        let (several, rest) = out.as_chunks_mut::<TOGETHER>();
        let (blocks, tail) = entries.split_at(several.len() * TOGETHER * x.len());
        for (out, block) in several.iter_mut().zip(blocks.chunks_exact(TOGETHER * x.len())) {
            dots(simd, block, x, out);
        }
        for (out, row) in rest.iter_mut().zip(tail.chunks_exact(x.len())) {
            dots(simd, row, x, std::array::from_mut(out));
        }
    }
}

#[inline(always)]
fn dots<S: Simd, const N: usize>(simd: S, rows: &[f64], x: &[f64], out: &mut [f64; N]) {
    let (vectors, tail) = S::as_simd_f64s(x);
    let (mut own, mut sums) = ([vectors; N], [simd.splat_f64s(0.0); N]);
    for k in 0..N {
        own[k] = &S::as_simd_f64s(&rows[k * x.len()..][..x.len()]).0[..vectors.len()];
    }
    for j in 0..vectors.len() {
        for k in 0..N {
            sums[k] = simd.mul_add_e_f64s(own[k][j], vectors[j], sums[k]);
        }
    }
    for k in 0..N {
        out[k] = simd.reduce_sum_f64s(sums[k]);
        for j in x.len() - tail.len()..x.len() {
            out[k] += rows[k * x.len() + j] * x[j];
        }
    }
}
