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

/// [`map`] with the widest vectors that this processor has, for an `f` that is always inlined.
#[cfg(feature = "simd")]
#[inline(always)]
pub(crate) fn map_wide(
    first: &[f64],
    second: &[f64],
    out: &mut [f64],
    f: impl Fn(f64, f64) -> f64,
) {
    struct Map<'a, F>(&'a [f64], &'a [f64], &'a mut [f64], F);

    impl<F: Fn(f64, f64) -> f64> pulp::WithSimd for Map<'_, F> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) {
            map(self.0, self.1, self.2, self.3);
        }
    }

    pulp::Arch::new().dispatch(Map(first, second, out, f));
}

#[cfg(not(feature = "simd"))]
pub(crate) use map as map_wide;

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
