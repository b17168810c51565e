//! The optional methods of [`Loss`], from its values and derivatives alone.
//!
//! Each makes a bounded number of calls on whole slices, because a call can be dear: the loss may
//! be written in another language.

use crate::Loss;
use crate::bracket::{Bracket, bisect};
use crate::elementwise::{EDGE, clamp};

/// The relative step of a difference, which balances truncation against rounding.
const DIFFERENCE: f64 = 1e-6;

/// A distance at which a bounded derivative has reached its limit, and whose square is finite.
const FAR: f64 = 1e150;

/// A derivative beyond this at the distance [`FAR`] is taken to have no bound.
const UNBOUNDED: f64 = 1e30;

fn derivatives_at<L: Loss + ?Sized>(loss: &L, points: &[f64], targets: &[f64]) -> Vec<f64> {
    let mut slopes = vec![0.0; points.len()];
    loss.derivatives(points, targets, &mut slopes);
    slopes
}

/// Differences of the derivative. A kink shows on one side only, so the smaller side is taken.
pub(crate) fn curvatures<L: Loss + ?Sized>(
    loss: &L,
    predictions: &[f64],
    targets: &[f64],
    out: &mut [f64],
) {
    let probe = |steps: f64| {
        let size = |u: f64, y: f64| u.abs().max(if y == 0.0 { 1.0 } else { y.abs() });
        let rows = predictions.iter().zip(targets);
        let points: Vec<f64> = rows.map(|(&u, &y)| u + steps * DIFFERENCE * size(u, y)).collect();
        let slopes = derivatives_at(loss, &points, targets);
        (points, slopes)
    };
    let sides: &[_] = if loss.is_smooth() { &[(-1.0, 1.0)] } else { &[(-2.0, -1.0), (1.0, 2.0)] };
    out.fill(f64::MAX);
    for &(from, to) in sides {
        let ((left, left_slopes), (right, right_slopes)) = (probe(from), probe(to));
        for (i, out) in out.iter_mut().enumerate() {
            *out = out.min(((right_slopes[i] - left_slopes[i]) / (right[i] - left[i])).max(0.0));
        }
    }
}

/// The prox is the fixed point of the falling map `u -> point - step * derivative(u)`, so it lies
/// between any `u` and its image. Each round can thus move both ends of the bracket.
pub(crate) fn prox<L: Loss + ?Sized>(
    loss: &L,
    points: &[f64],
    targets: &[f64],
    step: f64,
    out: &mut [f64],
) {
    let slopes = derivatives_at(loss, points, targets);
    let mut brackets: Vec<Bracket> = points
        .iter()
        .zip(slopes)
        .map(|(&v, slope)| Bracket::between(v, v - step * slope))
        .collect();
    let derivatives = |u: &[f64], y: &[f64], out: &mut [f64]| loss.derivatives(u, y, out);
    bisect(&mut brackets, targets, derivatives, |i, bracket, u, slope| {
        // A derivative that overflows to NaN does so far from the point.
        let image = if slope.is_nan() { points[i] } else { points[i] - step * slope };
        *bracket = Bracket::between(u, clamp(image, bracket.low, bracket.high));
    });
    for ((out, bracket), &y) in out.iter_mut().zip(brackets).zip(targets) {
        // Kinks are usually at the target, and solvers tell them by equality.
        *out = if bracket.high == y { y } else { bracket.low };
    }
}

/// The supremum is reached where the derivative meets the slope. Of all such predictions, the one
/// nearest the target loses least to cancellation.
pub(crate) fn conjugates<L: Loss + ?Sized>(
    loss: &L,
    slopes: &[f64],
    targets: &[f64],
    out: &mut [f64],
) {
    let far = |y: f64, side: f64| clamp(y + side * FAR.max(y.abs()), f64::MIN, f64::MAX);
    let limits = |side: f64| {
        let points: Vec<f64> = targets.iter().map(|&y| far(y, side)).collect();
        let mut limits = derivatives_at(loss, &points, targets);
        for limit in limits.iter_mut().filter(|limit| limit.is_nan()) {
            *limit = side * loss.lipschitz().unwrap_or(f64::INFINITY);
        }
        limits
    };
    let (lows, highs) = (limits(-1.0), limits(1.0));
    let rows = 0..slopes.len();
    let inside: Vec<f64> = rows.clone().map(|i| clamp(slopes[i], lows[i], highs[i])).collect();
    let at_targets = derivatives_at(loss, targets, targets);
    let side = |i: usize| if inside[i] > at_targets[i] { 1.0 } else { -1.0 };

    let mut brackets: Vec<Bracket> =
        rows.clone().map(|i| Bracket::between(targets[i], far(targets[i], side(i)))).collect();
    let derivatives = |u: &[f64], y: &[f64], out: &mut [f64]| loss.derivatives(u, y, out);
    bisect(&mut brackets, targets, derivatives, |i, bracket, u, slope| {
        // A derivative that has levelled off may still flicker in its last bits.
        let falls_short = side(i) * (inside[i] - slope) > 4.0 * f64::EPSILON * inside[i].abs();
        if falls_short == (side(i) > 0.0) { bracket.low = u } else { bracket.high = u }
    });

    let nearest = |i: usize| if side(i) > 0.0 { brackets[i].low } else { brackets[i].high };
    let best: Vec<f64> = rows.clone().map(nearest).collect();
    loss.values(&best, targets, out);
    for i in rows {
        let range = highs[i] - lows[i];
        let slack = EDGE * if range < UNBOUNDED { range } else { inside[i].abs().max(1.0) };
        let is_inside = (slopes[i] - inside[i]).abs() <= slack;
        out[i] = if is_inside { inside[i] * best[i] - out[i] } else { f64::INFINITY };
    }
}
