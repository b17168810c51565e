//! Loops over slices, compiled for each instruction set and chosen at run time.
//!
//! Sums run in a fixed number of lanes and use no fused multiply-add, so that every instruction
//! set gives the same bits.

use std::array::from_fn;

/// Two AVX2 registers: enough independent sums to hide the latency of an addition.
const LANES: usize = 8;

/// Runs `work` with the widest SIMD of this processor. It must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn simd<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// The sum of `term` over the entries of equally long slices.
#[inline(always)]
pub(crate) fn fold<const N: usize>(slices: [&[f64]; N], term: impl Fn([f64; N]) -> f64) -> f64 {
    simd(
        #[inline(always)]
        || {
            let n = slices[0].len();
            let chunks = slices.map(|slice| &slice.as_chunks::<LANES>().0[..n / LANES]);
            let mut lanes = [0.0; LANES];
            for i in 0..n / LANES {
                let chunk: [&[f64; LANES]; N] = from_fn(|k| &chunks[k][i]);
                for (l, lane) in lanes.iter_mut().enumerate() {
                    *lane += term(from_fn(|k| chunk[k][l]));
                }
            }
            let tail = (n - n % LANES..n).map(|i| term(from_fn(|k| slices[k][i])));
            total(lanes) + tail.sum::<f64>()
        },
    )
}

/// Kept out of line, or the compiler shapes the whole loop around this last step.
#[inline(never)]
fn total(l: [f64; LANES]) -> f64 {
    ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
}

pub(crate) fn sum(x: &[f64]) -> f64 {
    fold([x], |[x]| x)
}

pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    fold([x, y], |[x, y]| x * y)
}

/// `(columns[k] - centres[k]) . v` for each `k`, reading `v` once.
pub(crate) fn centred_dots<T: Copy + Into<f64>, const N: usize>(
    columns: [&[T]; N],
    centres: [f64; N],
    v: &[f64],
) -> [f64; N] {
    simd(
        #[inline(always)]
        || {
            let (head, tail) = v.as_chunks::<LANES>();
            let chunks = columns.map(|column| &column.as_chunks::<LANES>().0[..head.len()]);
            let mut lanes = [[0.0; LANES]; N];
            for (i, v) in head.iter().enumerate() {
                for k in 0..N {
                    for l in 0..LANES {
                        lanes[k][l] += (chunks[k][i][l].into() - centres[k]) * v[l];
                    }
                }
            }
            from_fn(|k| {
                let rest = columns[k][v.len() - tail.len()..].iter().zip(tail);
                total(lanes[k]) + rest.map(|(&x, v)| (x.into() - centres[k]) * v).sum::<f64>()
            })
        },
    )
}

/// `out += factor * x`.
pub(crate) fn add_scaled(out: &mut [f64], factor: f64, x: &[f64]) {
    add_several(out, [factor], [x]);
}

/// `out += sum factors[k] * columns[k]`, term by term, writing `out` once.
pub(crate) fn add_several<const N: usize>(
    out: &mut [f64],
    factors: [f64; N],
    columns: [&[f64]; N],
) {
    simd(
        #[inline(always)]
        move || {
            let columns = columns.map(|column| &column[..out.len()]);
            for (i, out) in out.iter_mut().enumerate() {
                *out = (0..N).fold(*out, |sum, k| sum + factors[k] * columns[k][i]);
            }
        },
    );
}
