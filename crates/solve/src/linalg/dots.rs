//! Inner products, the hottest loops of all. They spell out their SIMD, because the compiler
//! vectorizes several sums at once only on a good day.

use std::array::from_fn;

use pulp::{Arch, Simd, WithSimd};

/// Independent sums in flight, which hide the latency of a multiply-add.
const SUMS: usize = 8;

/// The `f32` entries that are widened at a time, on the stack.
const WIDENED: usize = 256;

pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    dots([x], y)[0]
}

/// `columns[k] . v` for each `k`, reading `v` once.
pub(crate) fn dots<const N: usize>(columns: [&[f64]; N], v: &[f64]) -> [f64; N] {
    Arch::new().dispatch(Doubles::<N, false> { columns, centres: [0.0; N], v })
}

/// `(columns[k] - centres[k]) . v` for each `k`.
pub(crate) fn centred_dots<const N: usize>(
    columns: [&[f64]; N],
    centres: [f64; N],
    v: &[f64],
) -> [f64; N] {
    if centres == [0.0; N] {
        dots(columns, v)
    } else {
        Arch::new().dispatch(Doubles::<N, true> { columns, centres, v })
    }
}

/// The same for `f32` columns, summed in double precision.
pub(crate) fn widened_dots<const N: usize>(
    columns: [&[f32]; N],
    centres: [f64; N],
    v: &[f64],
) -> [f64; N] {
    let (mut sums, mut wide) = ([0.0; N], [[0.0; WIDENED]; N]);
    for (chunk, v) in v.chunks(WIDENED).enumerate() {
        super::simd(
            #[inline(always)]
            || {
                for k in 0..N {
                    let column = &columns[k][chunk * WIDENED..][..v.len()];
                    wide[k]
                        .iter_mut()
                        .zip(column)
                        .for_each(|(out, &x)| *out = f64::from(x) - centres[k]);
                }
            },
        );
        let parts: [f64; N] = dots(from_fn(|k| &wide[k][..v.len()]), v);
        sums = from_fn(|k| sums[k] + parts[k]);
    }
    sums
}

/// `columns[k] . v` for each `k`, in single precision.
pub(crate) fn single_dots<const N: usize>(columns: [&[f32]; N], v: &[f32]) -> [f64; N] {
    Arch::new().dispatch(Singles { columns, v })
}

/// `sum values[k] * v[rows[k]]`.
#[inline(always)]
pub(crate) fn gathered_dot(rows: &[u32], values: &[f64], v: &[f64]) -> f64 {
    let ((rows, last_rows), (values, last_values)) =
        (rows.as_chunks::<4>(), values.as_chunks::<4>());
    let term = |i: u32, x: f64| x * v[i as usize];
    let mut sum = 0.0;
    for (&[a, b, c, d], x) in rows.iter().zip(values) {
        sum += (term(a, x[0]) + term(b, x[1])) + (term(c, x[2]) + term(d, x[3]));
    }
    last_rows.iter().zip(last_values).fold(sum, |sum, (&i, &x)| sum + term(i, x))
}

/// Adds `term(sum, k, i)` over `i` in `0..length` for each `k`, in [`SUMS`] sums in all.
#[inline(always)]
fn interleave<V: Copy, const N: usize>(
    length: usize,
    zero: V,
    term: impl Fn(V, usize, usize) -> V,
    add: impl Fn(V, V) -> V,
) -> [V; N] {
    let ways = SUMS / N;
    let mut sums = [zero; SUMS];
    let mut i = 0;
    while i + ways <= length {
        for (s, sum) in sums.iter_mut().enumerate() {
            *sum = term(*sum, s % N, i + s / N);
        }
        i += ways;
    }
    let mut totals = [zero; N];
    for (s, &sum) in sums.iter().enumerate() {
        totals[s % N] = add(totals[s % N], sum);
    }
    for i in i..length {
        for (k, total) in totals.iter_mut().enumerate() {
            *total = term(*total, k, i);
        }
    }
    totals
}

struct Doubles<'a, const N: usize, const CENTRED: bool> {
    columns: [&'a [f64]; N],
    centres: [f64; N],
    v: &'a [f64],
}

impl<const N: usize, const CENTRED: bool> WithSimd for Doubles<'_, N, CENTRED> {
    type Output = [f64; N];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; N] {
        let (v, tail) = S::as_simd_f64s(self.v);
        let (mut columns, mut centres) = ([v; N], [simd.splat_f64s(0.0); N]);
        for k in 0..N {
            columns[k] = &S::as_simd_f64s(self.columns[k]).0[..v.len()];
            centres[k] = simd.splat_f64s(self.centres[k]);
        }
        let sums: [_; N] = interleave(
            v.len(),
            simd.splat_f64s(0.0),
            #[inline(always)]
            |sum, k, i| {
                let x =
                    if CENTRED { simd.sub_f64s(columns[k][i], centres[k]) } else { columns[k][i] };
                simd.mul_add_e_f64s(x, v[i], sum)
            },
            #[inline(always)]
            |a, b| simd.add_f64s(a, b),
        );
        let mut out = [0.0; N];
        for k in 0..N {
            let rest = self.columns[k][self.v.len() - tail.len()..].iter().zip(tail);
            out[k] = simd.reduce_sum_f64s(sums[k])
                + rest.map(|(x, v)| (x - self.centres[k]) * v).sum::<f64>();
        }
        out
    }
}

struct Singles<'a, const N: usize> {
    columns: [&'a [f32]; N],
    v: &'a [f32],
}

impl<const N: usize> WithSimd for Singles<'_, N> {
    type Output = [f64; N];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; N] {
        let (v, tail) = S::as_simd_f32s(self.v);
        let mut columns = [v; N];
        for (column, whole) in columns.iter_mut().zip(self.columns) {
            *column = &S::as_simd_f32s(whole).0[..v.len()];
        }
        let sums: [_; N] = interleave(
            v.len(),
            simd.splat_f32s(0.0),
            #[inline(always)]
            |sum, k, i| simd.mul_add_e_f32s(columns[k][i], v[i], sum),
            #[inline(always)]
            |a, b| simd.add_f32s(a, b),
        );
        let mut out = [0.0; N];
        for k in 0..N {
            let rest = self.columns[k][self.v.len() - tail.len()..].iter().zip(tail);
            out[k] =
                f64::from(simd.reduce_sum_f32s(sums[k]) + rest.map(|(x, v)| x * v).sum::<f32>());
        }
        out
    }
}
