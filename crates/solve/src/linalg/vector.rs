//! Loops over slices, compiled for each instruction set and chosen at run time.

use std::array::from_fn;
use std::ops::{Add, Mul};

/// Two AVX2 registers: enough independent sums to hide the latency of an addition.
pub(super) const LANES: usize = 8;

/// Runs `work` with the widest SIMD of this processor. It must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn simd<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// The sum of `term` over the entries of equally long slices.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "the index runs through every slice")]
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
pub(super) fn total(l: [f64; LANES]) -> f64 {
    ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
}

pub(crate) fn sum(x: &[f64]) -> f64 {
    fold([x], |[x]| x)
}

pub(crate) fn all_finite(x: &[f64]) -> bool {
    fold([x], |[x]| x * 0.0) == 0.0
}

/// The places at which `x` and `y` differ, or only one has an entry.
pub(crate) fn differences(x: &[f64], y: &[f64]) -> usize {
    let both = x.len().min(y.len());
    fold([&x[..both], y], |[x, y]| f64::from(x != y)) as usize + x.len().abs_diff(y.len())
}

/// The entries that are not 0.
pub(crate) fn non_zeros(x: &[f64]) -> usize {
    fold([x], |[x]| f64::from(x != 0.0)) as usize
}

/// `out += factor * x`.
pub(crate) fn add_scaled(out: &mut [f64], factor: f64, x: &[f64]) {
    add_several(out, [factor], [x]);
}

/// `out += sum factors[k] * columns[k]`, term by term, writing `out` once.
pub(crate) fn add_several<T, const N: usize>(out: &mut [T], factors: [T; N], columns: [&[T]; N])
where
    T: Copy + Add<Output = T> + Mul<Output = T>,
{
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

/// `out += factor * (x - y)`.
pub(crate) fn add_difference(out: &mut [f64], factor: f64, x: &[f64], y: &[f64]) {
    update(out, [x, y], move |out, [x, y]| out + factor * (x - y));
}

/// Replaces each entry of `out` by the `term` of itself and the entries of equally long slices.
/// A choice within a `term` that owns its captures takes no branch, which rows of weight 0 would
/// keep defeating.
#[inline(always)]
pub(crate) fn update<const N: usize>(
    out: &mut [f64],
    slices: [&[f64]; N],
    term: impl Fn(f64, [f64; N]) -> f64,
) {
    simd(
        #[inline(always)]
        move || {
            let slices = slices.map(|slice| &slice[..out.len()]);
            for (i, out) in out.iter_mut().enumerate() {
                *out = term(*out, from_fn(|k| slices[k][i]));
            }
        },
    );
}

/// Sets the entries of weight 0 to `blank`.
pub(crate) fn mask(x: &mut [f64], weights: &[f64], blank: f64) {
    update(x, [weights], move |x, [w]| if w > 0.0 { x } else { blank });
}

/// Makes `buffer` at least `length` long. It is likely to grow again, and room that is not written
/// to takes no memory, so it is given plenty.
pub(crate) fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    const SPARE: usize = 1 << 22;
    if length > buffer.capacity() {
        buffer.reserve(length + SPARE.min(7 * length) - buffer.len());
    }
    buffer.resize(buffer.len().max(length), T::default());
}

/// The weighted sums of `x - shift` and of its square.
pub(crate) fn weighted_moments(x: &[f64], weights: &[f64], shift: f64) -> (f64, f64) {
    simd(
        #[inline(always)]
        move || {
            let (mut firsts, mut seconds) = ([0.0; LANES], [0.0; LANES]);
            let ((x, x_tail), (weights, weights_tail)) =
                (x.as_chunks::<LANES>(), weights.as_chunks::<LANES>());
            for (x, weights) in x.iter().zip(weights) {
                for l in 0..LANES {
                    let weighted = weights[l] * (x[l] - shift);
                    firsts[l] += weighted;
                    seconds[l] += weighted * (x[l] - shift);
                }
            }
            let add = |(first, second), (x, w): (&f64, &f64)| {
                (first + w * (x - shift), second + w * (x - shift) * (x - shift))
            };
            x_tail.iter().zip(weights_tail).fold((total(firsts), total(seconds)), add)
        },
    )
}
