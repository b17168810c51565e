//! Laws of the prox.

use super::NormCase;
use super::subject::{Subject, distance, dot, plus, ripple, size, times};
use crate::violation::{Verdict, require};

/// How far from the prox to look for a better point, as shares of the input's size.
const REACHES: [f64; 3] = [1e-1, 1e-3, 1e-5];

/// How many single entries to move. Longer vectors rely on the other directions.
const SINGLE_MOVES: usize = 8;

/// The step of a difference as a share of the input's size, and the error that it may have.
const DIFFERENCE: f64 = 1e-7;
const DIFFERENCE_ERROR: f64 = 1e-3;

pub(super) fn certificate(it: &Subject, NormCase { x, step, .. }: &NormCase) -> Verdict {
    let z = it.prox(x, *step);
    let removed = plus(x, -1.0, &z);
    require!(
        distance(&it.off_null_space(&removed), &removed) <= it.tolerance * size(x),
        "z = {z:?} differs from x along the null space"
    );
    let (product, penalty) = (dot(&removed, &z), step * it.norm.value(&z));
    require!(
        (product - penalty).abs() <= it.tolerance * dot(x, x) + step * it.value_slack(size(x)),
        "z = {z:?} has <x - z, z> = {product}, but step value(z) = {penalty}"
    );
    let dual = it.default_dual(&removed);
    require!(dual <= step + it.dual_slack(size(x)), "z = {z:?} has dual(x - z) >= {dual}");
    Ok(())
}

pub(super) fn minimal(it: &Subject, NormCase { x, y, step, .. }: &NormCase) -> Verdict {
    let objective = |z: &[f64]| {
        let removed = plus(x, -1.0, z);
        step * it.norm.value(z) + 0.5 * dot(&removed, &removed)
    };
    let z = it.prox(x, *step);
    let floor = objective(&z) - it.tolerance * dot(x, x) - step * it.value_slack(size(x));
    let singles =
        (0..it.p.min(SINGLE_MOVES)).map(|j| (0..it.p).map(|k| f64::from(j == k)).collect());
    let directions = [z.clone(), plus(x, -1.0, &z), y.clone(), ripple(it.p, 1)];
    for direction in directions.into_iter().chain(singles).filter(|d| size(d) >= f64::MIN_POSITIVE)
    {
        let direction = times(1.0 / size(&direction), &direction);
        for reach in REACHES.into_iter().flat_map(|reach| [reach, -reach]) {
            let near = plus(&z, reach * size(x), &direction);
            let lower = objective(&near);
            require!(
                lower >= floor,
                "prox(x) = {z:?} scores {}, but {near:?} scores {lower}",
                objective(&z)
            );
        }
    }
    Ok(())
}

pub(super) fn firmly_non_expansive(
    it: &Subject,
    NormCase { x, y, step, .. }: &NormCase,
) -> Verdict {
    // A jump in the prox shows only between close inputs.
    for other in [y.clone(), plus(x, 1e-2, y)] {
        let apart = plus(&it.prox(x, *step), -1.0, &it.prox(&other, *step));
        let (squared, product) = (dot(&apart, &apart), dot(&apart, &plus(x, -1.0, &other)));
        require!(
            squared <= product + it.tolerance * (dot(x, x) + dot(y, y)),
            "for w = {other:?} and d = prox(x) - prox(w), |d|^2 = {squared} but <d, x - w> = {product}"
        );
    }
    Ok(())
}

pub(super) fn derivative(it: &Subject, NormCase { x, y, step, .. }: &NormCase) -> Verdict {
    let derivative = (*step > 0.0).then(|| it.norm.prox_derivative(x, *step)).flatten();
    let Some(derivative) = derivative else { return Ok(()) };
    require!(derivative.len() == it.p * it.p, "it has {} entries", derivative.len());
    let reach = DIFFERENCE * size(x);
    if size(y) == 0.0 || !reach.is_normal() {
        return Ok(());
    }
    let (way, z) = (times(1.0 / size(y), y), it.prox(x, *step));
    let [ahead, behind] = [reach, -reach]
        .map(|reach| times(1.0 / reach, &plus(&it.prox(&plus(x, reach, &way), *step), -1.0, &z)));
    let found: Vec<f64> = derivative.chunks(it.p).map(|column| dot(column, &way)).collect();
    // At a kink the two sides differ, and so excuse a derivative of either.
    let slack = DIFFERENCE_ERROR + 10.0 * distance(&ahead, &behind);
    require!(
        distance(&found, &ahead) <= slack || *step < reach / DIFFERENCE_ERROR,
        "along {way:?} it gives {found:?}, but the prox moves by {ahead:?}"
    );
    Ok(())
}
