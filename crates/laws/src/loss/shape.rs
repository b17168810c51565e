//! Laws of the targets, the value and its derivatives.

use momfit_loss::Target;

use super::subject::Subject;
use crate::violation::{Verdict, require};

/// The largest margin at which a loss that grows like a square is finite.
const SQUARE_LIMIT: f64 = 1e150;

/// How closely a difference of derivatives can be expected to match the curvature.
const CURVATURE_TOLERANCE: f64 = 1e-3;

pub(super) fn targets(it: &Subject, _: f64, _: f64) -> Verdict {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let targets = [it.y, bad, bad];
        let found = it.loss.first_bad_target(&targets);
        require!(found == Some(1), "first_bad_target({targets:?}) is {found:?}");
    }
    require!(
        it.loss.target() == Target::Real || it.loss.first_bad_target(&[-1.0, 1.0]).is_none(),
        "the loss is for labels, but refuses -1 or 1"
    );
    Ok(())
}

pub(super) fn non_negative(it: &Subject, u: f64, _: f64) -> Verdict {
    let value = it.value(u);
    require!(value.is_finite() && value >= 0.0, "loss({u}, {}) = {value}", it.y);
    Ok(())
}

pub(super) fn convexity(it: &Subject, u: f64, v: f64) -> Verdict {
    let (middle, chord) = (it.value(u.midpoint(v)), it.value(u).midpoint(it.value(v)));
    require!(
        middle <= chord + it.tolerance * (1.0 + chord),
        "the loss midway between {u} and {v} is {middle}, above the mean of theirs, {chord}"
    );
    Ok(())
}

/// A convex function lies above its tangent, so these differences bound the derivative exactly.
pub(super) fn derivative(it: &Subject, u: f64, v: f64) -> Verdict {
    let slope = it.derivative(u);
    let near = [1e-2, -1e-2, 1e-4, -1e-4].map(|share| u + share * it.reach(u));
    for other in near.into_iter().chain([v]) {
        let rise = it.value(other) - it.value(u);
        require!(
            rise >= slope * (other - u) - it.slack(u) - it.slack(other),
            "the derivative at {u} is {slope}, but the difference towards {other} is {}",
            rise / (other - u)
        );
    }
    Ok(())
}

/// Closes in on the steepest rise of the derivative. A jump stays as the interval shrinks.
pub(super) fn smoothness(it: &Subject, u: f64, v: f64) -> Verdict {
    if !it.loss.is_smooth() {
        return Ok(());
    }
    let rise = |low: f64, high: f64| it.derivative(high) - it.derivative(low);
    let (mut low, mut high) = (u.min(v) - 1.0, u.max(v) + 1.0);
    let [wide, narrow] = [38, 8].map(|halvings| {
        for _ in 0..halvings {
            let middle = low.midpoint(high);
            if rise(low, middle) > rise(middle, high) { high = middle } else { low = middle }
        }
        rise(low, high)
    });
    require!(
        narrow <= 0.9 * wide + it.tolerance * (1.0 + it.derivative(high).abs()),
        "the derivative jumps by {narrow} near {high}"
    );
    Ok(())
}

pub(super) fn curvature(it: &Subject, u: f64, v: f64) -> Verdict {
    let found = it.curvature(u);
    require!(found.is_finite() && found >= 0.0, "the curvature at {u} is {found}");
    let sides = |share: f64| {
        [-share, share].map(|share| {
            let (near, far) = (u + share * it.reach(u), u + 2.0 * share * it.reach(u));
            (it.derivative(far) - it.derivative(near)) / (far - near)
        })
    };
    // A break may lie within a wide difference, and a narrow one is mostly rounding.
    let agrees = [1e-5, 1e-8, 1e-11].into_iter().any(|share| {
        let [left, right] = sides(share);
        let rounding = 4.0 * f64::EPSILON * (1.0 + it.derivative(u).abs()) / (share * it.reach(u));
        let slack = CURVATURE_TOLERANCE * found + rounding;
        (left.min(right) - slack..=left.max(right) + slack).contains(&found)
    });
    // Where the curvature has no bound, as for |r|^1.5 at 0, any large value will do.
    let (wide, narrow) = (sides(1e-5)[0].min(sides(1e-5)[1]), sides(1e-8)[0].max(sides(1e-8)[1]));
    let is_unbounded = narrow > 10.0 * wide + CURVATURE_TOLERANCE && found >= wide;
    require!(
        agrees || is_unbounded || found == it.default_curvature(u),
        "the curvature at {u} is {found}, but differences give {:?}",
        sides(1e-5)
    );
    let elsewhere = it.curvature(v);
    require!(
        !it.loss.is_quadratic() || (found - elsewhere).abs() <= CURVATURE_TOLERANCE * found,
        "the loss says is_quadratic, but its curvature is {found} at {u} and {elsewhere} at {v}"
    );
    let beside = if u < it.y { it.y.next_down() } else { it.y.next_up() };
    let (slope, at_target) = (it.derivative(u), it.derivative(beside));
    require!(
        !it.loss.is_v_shaped()
            || u == it.y
            || (slope - at_target).abs() <= it.tolerance * slope.abs(),
        "the loss says is_v_shaped, but its derivative is {slope} at {u} and {at_target} at {beside}"
    );
    Ok(())
}

pub(super) fn lipschitz(it: &Subject, u: f64, _: f64) -> Verdict {
    let Some(bound) = it.loss.lipschitz() else { return Ok(()) };
    for u in [u, it.margin, -it.margin] {
        let slope = it.derivative(u);
        // A derivative that is NaN breaks another law.
        require!(
            slope.is_nan() || slope.abs() <= bound * (1.0 + it.tolerance),
            "the derivative at {u:?} is {slope}, but the bound is {bound}"
        );
    }
    Ok(())
}

pub(super) fn probability(it: &Subject, u: f64, v: f64) -> Verdict {
    let mut points = [-it.margin, u, v, it.margin];
    points.sort_by(f64::total_cmp);
    let Some(chances) =
        points.iter().map(|&u| it.loss.probability(u)).collect::<Option<Vec<f64>>>()
    else {
        let is_alone = |&u: &f64| it.loss.probability(u).is_none() && it.loss.log_odds(u).is_some();
        require!(
            !points.iter().any(is_alone),
            "it has log-odds, but no probability, at {points:?}"
        );
        return Ok(());
    };
    require!(
        chances.iter().all(|p| (0.0..=1.0).contains(p))
            && chances.is_sorted_by(|a, b| *a <= b + it.tolerance),
        "the probabilities at {points:?} are {chances:?}"
    );
    for (&u, chance) in points.iter().zip(chances) {
        let odds = it.loss.log_odds(u);
        require!(
            odds.is_some_and(|odds| (1.0 / (1.0 + (-odds).exp()) - chance).abs() <= it.tolerance),
            "at {u:?}, the probability is {chance:?} and the log-odds are {odds:?}"
        );
    }
    Ok(())
}

pub(super) fn huge_margins(it: &Subject, u: f64, _: f64) -> Verdict {
    let margin =
        if it.loss.lipschitz().is_some() { it.margin } else { it.margin.min(SQUARE_LIMIT) };
    for far in [margin, -margin] {
        let found = [it.value(far), it.derivative(far), it.curvature(far)];
        require!(
            found.iter().all(|x| x.is_finite()) && found[0] >= 0.0,
            "at {far:?}, the value, derivative and curvature are {found:?}"
        );
        // Code that clips its input to stay finite falls under the tangent.
        for (from, to) in [(u, far), (far, u)] {
            let tangent = it.value(from) + it.derivative(from) * (to - from);
            require!(
                it.value(to) >= tangent - it.slack(far) - it.slack(u) * it.reach(far),
                "the value at {to:?} is {:?}, under the tangent at {from:?}, which gives {tangent:?}",
                it.value(to)
            );
        }
    }
    Ok(())
}
