//! Small loops that the norms share, safe from overflow and underflow.

use std::ops::RangeInclusive;

/// Sizes whose squares can be summed, or multiplied by a length, with nothing lost.
const ORDINARY: RangeInclusive<f64> = 1e-130..=1e130;

/// Independent accumulators, so that a reduction vectorizes.
const LANES: usize = 8;

/// The prox of `threshold * |x|`.
#[inline(always)]
pub(crate) fn soft_threshold(x: f64, threshold: f64) -> f64 {
    let cut = if x < -threshold { -threshold } else { x };
    x - if cut > threshold { threshold } else { cut }
}

/// The factor by which the prox of `threshold * length` scales a vector.
#[inline]
pub(crate) fn shrinkage(length: f64, threshold: f64) -> f64 {
    if length > threshold { (length - threshold) / length } else { 0.0 }
}

/// `f64::max` in one instruction: a NaN in `b` is ignored.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
fn reduce_magnitudes(x: &[f64], combine: impl Fn(f64, f64) -> f64) -> f64 {
    let (chunks, rest) = x.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for chunk in chunks {
        lanes = std::array::from_fn(|k| combine(lanes[k], chunk[k].abs()));
    }
    lanes.iter().chain(rest).fold(0.0, |total, x| combine(total, x.abs()))
}

pub(crate) fn max_abs(x: &[f64]) -> f64 {
    reduce_magnitudes(x, larger)
}

pub(crate) fn sum_abs(x: &[f64]) -> f64 {
    reduce_magnitudes(x, |a, b| a + b)
}

/// A power of two by which to divide numbers of this size, exactly. It is 1 for ordinary sizes.
pub(crate) fn unit_for(size: f64) -> f64 {
    if size == 0.0 || ORDINARY.contains(&size) {
        return 1.0;
    }
    const EXPONENT: u64 = 0x7ff << 52;
    f64::from_bits(size.clamp(f64::MIN_POSITIVE, f64::MAX).to_bits() & EXPONENT)
}

/// The Euclidean length.
#[inline]
pub(crate) fn length(x: impl Iterator<Item = f64> + Clone) -> f64 {
    let squares: f64 = x.clone().map(|x| x * x).sum();
    if ORDINARY.contains(&squares) || x.clone().fold(0, |bits, x| bits | x.to_bits()) << 1 == 0 {
        return squares.sqrt();
    }
    let unit = unit_for(x.clone().fold(0.0, |max, x| larger(max, x.abs())));
    unit * x.map(|x| (x / unit).powi(2)).sum::<f64>().sqrt()
}

/// Runs `prox` on `v` and `step` brought from `size` to an ordinary one. Every norm's prox
/// commutes with that.
pub(crate) fn prox_in_range(
    v: &mut [f64],
    step: f64,
    size: f64,
    prox: impl FnOnce(&mut [f64], f64),
) {
    let unit = unit_for(size);
    if unit != 1.0 {
        v.iter_mut().for_each(|x| *x /= unit);
    }
    prox(v, (step / unit).min(f64::MAX));
    if unit != 1.0 {
        v.iter_mut().for_each(|x| *x *= unit);
    }
}

/// Evaluates a norm on `x` brought to an ordinary size.
pub(crate) fn value_in_range(x: &[f64], value: impl FnOnce(&[f64]) -> f64) -> f64 {
    match unit_for(max_abs(x)) {
        1.0 => value(x),
        unit => unit * value(&x.iter().map(|x| x / unit).collect::<Vec<_>>()),
    }
}
