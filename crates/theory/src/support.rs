//! The supremum of one linear function over a norm's ball cut by a Euclidean ball.

use momfit_norm::Norm;

/// Halvings of the step's range. They leave an error far under that of the Monte Carlo.
const HALVINGS: usize = 26;

/// `max <g, t>` over `value(t) <= rho` and `|t| <= r`, where `dual` is the dual norm of `g`.
///
/// By duality this is the least `rho * s + r * |prox(g, s)|` over steps `s` from 0 to `dual`,
/// since the prox is what remains of `g` beyond `s` times the dual ball. That is convex in `s`,
/// with the slope `rho - r * value(prox) / |prox|`.
pub(crate) fn supremum(norm: &dyn Norm, g: &[f64], dual: f64, rho: f64, r: f64) -> f64 {
    let mut x = g.to_vec();
    // The bound at a step, and whether a longer step would lower it.
    let mut bound = |step: f64| {
        x.copy_from_slice(g);
        norm.prox(&mut x, step);
        let length = x.iter().map(|x| x * x).sum::<f64>().sqrt();
        let penalty = if step > 0.0 { rho * step } else { 0.0 };
        (penalty + r * length, r * norm.value(&x) > rho * length)
    };
    let (mut least, falls) = bound(0.0);
    if !falls {
        return least;
    }
    // Rounding can leave a trace of the prox at `dual` itself, which a large `r` would magnify.
    let (mut low, mut high) = (0.0, dual * (1.0 + 1e-12));
    least = least.min(bound(high).0);
    for _ in 0..HALVINGS {
        let middle = 0.5 * (low + high);
        let (value, falls) = bound(middle);
        least = least.min(value);
        if falls { low = middle } else { high = middle }
    }
    least
}
