//! Laws of the prox and the conjugate.

use super::subject::Subject;
use crate::violation::{Verdict, require};

/// A relative change of a slope that [`momfit_loss::Loss::conjugates`] must put down to rounding.
const ROUNDING: f64 = 1e-13;

pub(super) fn prox(it: &Subject, u: f64, _: f64) -> Verdict {
    let z = it.prox(u);
    // The point whose prox is `z`. It rises with `z`, and jumps at a kink.
    let origin = |z: f64| z + it.step * it.derivative(z);
    let slack = it.tolerance * it.reach(u.abs() + z.abs());
    require!(
        (origin(z - slack)..=origin(z + slack)).contains(&u),
        "the prox of {u} is {z}, where the derivative is {}",
        it.derivative(z)
    );
    Ok(())
}

pub(super) fn conjugate(it: &Subject, u: f64, v: f64) -> Verdict {
    let slope = it.derivative(u);
    let expected = slope * u - it.value(u);
    for slope in [slope, slope * (1.0 + ROUNDING)] {
        let found = it.conjugate(slope);
        require!(
            (found - expected).abs() <= it.tolerance.sqrt() * (1.0 + expected.abs()),
            "the conjugate at {slope}, the slope at {u}, is {found} and not {expected}"
        );
    }
    for slope in [slope.midpoint(it.derivative(v)), -0.7 * slope, 1.3 * slope, v] {
        let (found, default) = (it.conjugate(slope), it.default_conjugate(slope));
        // Just outside its range, a slope may count as rounding or not.
        let is_on_edge = || {
            let nudges = [-it.tolerance, it.tolerance].map(|by| slope + by * (1.0 + slope.abs()));
            let [below, above] = nudges.map(|slope| it.default_conjugate(slope).is_finite());
            below != above
        };
        require!(
            found == default
                || (found - default).abs()
                    <= it.tolerance.sqrt() * (1.0 + found.min(default).abs())
                || (!found.is_nan() && is_on_edge()),
            "the conjugate at {slope} is {found}, but the default gives {default}"
        );
    }
    Ok(())
}
