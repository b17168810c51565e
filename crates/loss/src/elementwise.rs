//! Branch-free pieces that the built-in losses share, so that their loops vectorize.

/// The share of the derivative's range by which rounding may carry a slope outside it.
pub(crate) const EDGE: f64 = 1e-12;

/// Writes `f(first, second)` entry by entry.
#[inline(always)]
pub(crate) fn map(first: &[f64], second: &[f64], out: &mut [f64], f: impl Fn(f64, f64) -> f64) {
    debug_assert!(first.len() == out.len() && second.len() == out.len());
    for ((out, &a), &b) in out.iter_mut().zip(first).zip(second) {
        *out = f(a, b);
    }
}

/// `f64::clamp` without the check of its bounds.
#[inline(always)]
pub(crate) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let x = if x < low { low } else { x };
    if x > high { high } else { x }
}

/// A conjugate that is `f(slope)` from `low` to `high`, and infinite beyond rounding outside.
#[inline(always)]
pub(crate) fn within(slope: f64, low: f64, high: f64, f: impl Fn(f64) -> f64) -> f64 {
    let inside = clamp(slope, low, high);
    let value = f(inside);
    if (slope - inside).abs() <= EDGE * high - EDGE * low { value } else { f64::INFINITY }
}
