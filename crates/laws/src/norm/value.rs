//! Laws of the value, the null space and the dual norm.

use super::NormCase;
use super::subject::{Subject, dense, distance, dot, plus, size, times};
use crate::violation::{Verdict, require};

/// A prox at this many times the natural step leaves little but the null space.
const LONG_STEP: f64 = 1e3;

/// A value under this share of the usual one is taken for 0, and not for a small weight.
const NULL: f64 = 1e-14;

pub(super) fn defined(it: &Subject, NormCase { x, step, .. }: &NormCase) -> Verdict {
    let (value, at_origin) = (it.norm.value(x), it.norm.value(&vec![0.0; it.p]));
    require!(value.is_finite() && value >= 0.0, "value(x) = {value}");
    require!(at_origin == 0.0, "value(0) = {at_origin}");
    let z = it.prox(x, *step);
    require!(size(&z).is_finite(), "prox(x) = {z:?}");
    Ok(())
}

pub(super) fn homogeneity(it: &Subject, NormCase { x, step, .. }: &NormCase) -> Verdict {
    for c in [-1.0, 1.5 + step] {
        let (found, expected) = (it.norm.value(&times(c, x)), c.abs() * it.norm.value(x));
        require!(
            (found - expected).abs() <= it.value_slack(c.abs() * size(x)),
            "value({c} x) = {found}, but |{c}| value(x) = {expected}"
        );
    }
    Ok(())
}

pub(super) fn triangle(it: &Subject, NormCase { x, y, .. }: &NormCase) -> Verdict {
    let (whole, parts) = (it.norm.value(&plus(x, 1.0, y)), it.norm.value(x) + it.norm.value(y));
    require!(
        whole <= parts + it.value_slack(size(x) + size(y)),
        "value(x + y) = {whole}, but value(x) + value(y) = {parts}"
    );
    Ok(())
}

pub(super) fn signs(it: &Subject, NormCase { x, .. }: &NormCase) -> Verdict {
    let sizes: Vec<f64> = x.iter().map(|x| x.abs()).collect();
    let (signed, unsigned) = (it.norm.value(x), it.norm.value(&sizes));
    require!(
        !it.norm.ignores_signs() || (signed - unsigned).abs() <= it.value_slack(size(x)),
        "value(x) = {signed}, but value(|x|) = {unsigned}"
    );
    Ok(())
}

pub(super) fn null_space(it: &Subject, NormCase { x, .. }: &NormCase) -> Verdict {
    let basis = it.norm.null_space(it.p);
    for (k, vector) in dense(&basis, it.p).enumerate() {
        let value = it.norm.value(&vector);
        require!(value <= it.value_slack(1.0), "the basis vector {vector:?} has the value {value}");
        for (other, product) in basis.dots(&vector).into_iter().enumerate() {
            require!(
                (product - f64::from(k == other)).abs() <= it.tolerance,
                "basis vectors {k} and {other} have the inner product {product}"
            );
        }
    }
    let step = if it.gain > 0.0 { (LONG_STEP * size(x) / it.gain).min(f64::MAX) } else { 1.0 };
    let left = it.off_null_space(&it.prox(x, step));
    require!(
        size(&left) <= size(x) / LONG_STEP || it.norm.value(&left) > NULL * it.gain * size(&left),
        "{left:?} has the value 0, but is not in the declared null space"
    );
    Ok(())
}

pub(super) fn dual(it: &Subject, NormCase { x, y, .. }: &NormCase) -> Verdict {
    let (found, default) = (it.norm.dual(x), it.default_dual(x));
    let slack = it.dual_slack(size(x));
    require!(
        (found - default).abs() <= slack,
        "dual(x) = {found}, but the default gives {default}"
    );
    let (product, value) = (dot(&it.off_null_space(x), y).abs(), it.norm.value(y));
    require!(
        product <= (found + slack) * value + it.tolerance * size(x) * size(y),
        "|<x, y>| = {product} off the null space, but dual(x) = {found} and value(y) = {value}"
    );
    Ok(())
}

pub(super) fn extreme_scales(it: &Subject, NormCase { x, step, scale, .. }: &NormCase) -> Verdict {
    let scaled = times(*scale, x);
    // Numbers that underflow are rounded to a fixed grid, and not in proportion.
    let size = size(x).max(f64::MIN_POSITIVE / scale / it.tolerance);
    let norm = it.norm;
    for (name, found, plain, slack) in [
        ("value", norm.value(&scaled), norm.value(x), it.value_slack(size)),
        ("dual", norm.dual(&scaled), norm.dual(x), it.dual_slack(size)),
    ] {
        require!(
            (found / scale - plain).abs() <= slack,
            "{name}(scale x) = {found:e}, but {name}(x) = {plain}"
        );
    }
    let (found, plain) = (it.prox(&scaled, step * scale), it.prox(x, *step));
    require!(
        distance(&times(1.0 / scale, &found), &plain) <= it.tolerance * size,
        "prox(scale x, scale step) = {found:?}, but prox(x, step) = {plain:?}"
    );
    Ok(())
}

pub(super) fn terms(it: &Subject, NormCase { x, .. }: &NormCase) -> Verdict {
    let Some(terms) = it.norm.terms(it.p) else { return Ok(()) };
    require!(terms.indices().iter().all(|&j| j < it.p), "a term has an index beyond the columns");
    let (sum, value) = (terms.dots(x).iter().map(|term| term.abs()).sum::<f64>(), it.norm.value(x));
    require!(
        (sum - value).abs() <= it.value_slack(size(x)),
        "the terms sum to {sum}, but the value is {value}"
    );
    Ok(())
}
