//! The dual norm from the value and the prox alone.

use crate::Norm;
use crate::kernels::{max_abs, value_in_range};

/// How far each step passes the bound found so far, so that the last prox is zero.
const OVERSHOOT: f64 = 1e-13;

/// A prox this small beside its input is rounding.
const NEGLIGIBLE: f64 = 1e-15;

/// The largest share of the bound that rounding can hide.
const HIDDEN: f64 = 1e-7;

/// Ends the search for a faulty prox. A correct one takes about ten rounds.
const MAX_ROUNDS: usize = 200;

/// The dual norm of `g` is the least step at which its prox is zero. Every `x` bounds it from
/// below by `<g, x> / value(x)`, and taking `x = prox(g, bound)` is Newton's method on the length
/// of the prox (Dinkelbach's iteration).
pub(crate) fn from_prox<N: Norm + ?Sized>(norm: &N, g: &[f64]) -> f64 {
    value_in_range(g, |g| {
        let null_space = norm.null_space(g.len());
        let mut g = g.to_vec();
        null_space.project_off(&mut g);
        let floor = NEGLIGIBLE * max_abs(&g);
        let mut x = g.clone();
        let mut bound = 0.0;
        for _ in 0..MAX_ROUNDS {
            null_space.project_off(&mut x);
            if max_abs(&x) <= floor {
                break;
            }
            let value = norm.value(&x);
            let over_value = |a: &[f64]| a.iter().zip(&x).map(|(a, x)| a * x).sum::<f64>() / value;
            // For a prox the two are equal. Rounding in a tiny `x` can hide the gain from the first.
            let (mut ratio, gain) = (over_value(&g), over_value(&x));
            if ratio <= bound && gain <= HIDDEN * bound {
                ratio = bound + gain;
            }
            if !ratio.is_finite() || ratio <= bound {
                break;
            }
            bound = ratio;
            x.copy_from_slice(&g);
            norm.prox(&mut x, bound * (1.0 + OVERSHOOT));
        }
        bound
    })
}
