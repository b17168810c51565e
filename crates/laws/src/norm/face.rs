//! The law of faces.

use momfit_norm::Face;

use super::NormCase;
use super::subject::{Subject, dense, distance, dot, plus, ripple, size, times};
use crate::violation::{Verdict, require};

/// How many single coordinates to move, from each end of the basis.
const SINGLE_MOVES: usize = 3;

pub(super) fn formula(it: &Subject, NormCase { x, step, .. }: &NormCase) -> Verdict {
    for point in [it.prox(x, *step), x.clone()] {
        if let Some(face) = it.norm.face(&point) {
            let verdict =
                well_formed(it, &face, &point).and_then(|()| holds_within_walls(it, &face));
            verdict.map_err(|found| format!("on the face of {point:?}, {found}"))?;
        }
    }
    Ok(())
}

fn combine(it: &Subject, face: &Face, coordinates: &[f64]) -> Vec<f64> {
    let mut point = vec![0.0; it.p];
    face.basis.add_to(&mut point, coordinates);
    point
}

fn well_formed(it: &Subject, face: &Face, point: &[f64]) -> Verdict {
    let Face { basis, coordinates, slopes, bends, walls } = face;
    let counts = [basis.len(), coordinates.len(), slopes.len()];
    require!(counts == [basis.len(); 3], "the basis, coordinates and slopes number {counts:?}");
    let lengths: Vec<f64> = basis.iter().map(|(_, values)| dot(values, values).sqrt()).collect();
    for (k, vector) in dense(basis, it.p).enumerate() {
        require!(lengths[k] > 0.0, "basis vector {k} is zero");
        for (other, product) in basis.dots(&vector).into_iter().enumerate().take(k) {
            require!(
                product.abs() <= it.tolerance * lengths[k] * lengths[other],
                "basis vectors {other} and {k} are not orthogonal"
            );
        }
    }
    let rebuilt = combine(it, face, coordinates);
    require!(
        distance(&rebuilt, point) <= it.tolerance * size(point),
        "the coordinates give {rebuilt:?}"
    );
    for null in dense(&it.norm.null_space(it.p), it.p) {
        let along: Vec<f64> =
            basis.dots(&null).iter().zip(&lengths).map(|(d, l)| d / (l * l)).collect();
        require!(
            distance(&combine(it, face, &along), &null) <= it.tolerance,
            "the basis does not span the null vector {null:?}"
        );
    }
    for bend in bends {
        require!(size(&coordinates[bend.span.clone()]) > 0.0, "the point is zero on {bend:?}");
    }
    for (k, side) in walls.dots(coordinates).into_iter().enumerate() {
        require!(side >= -it.tolerance * size(coordinates), "the point is behind wall {k}");
    }
    Ok(())
}

/// Compares the formula with the value at the point, and as far as the walls allow along some rays.
fn holds_within_walls(it: &Subject, face: &Face) -> Verdict {
    let (start, count) = (&face.coordinates, face.basis.len());
    let is_near_an_end = |k: &usize| *k < SINGLE_MOVES || k + SINGLE_MOVES >= count;
    let singles =
        (0..count).filter(is_near_an_end).map(|j| (0..count).map(|k| f64::from(j == k)).collect());
    let rays = [vec![0.0; count], start.clone(), ripple(count, 0), ripple(count, 1)];
    let room = face.walls.dots(start);
    for ray in rays.into_iter().chain(singles).flat_map(|ray| [times(-1.0, &ray), ray]) {
        let approaches =
            face.walls.dots(&ray).into_iter().zip(&room).filter(|(rate, _)| *rate < 0.0);
        let reach =
            approaches.map(|(rate, room)| room.max(0.0) / -rate).fold(2.0 + size(start), f64::min);
        let c = plus(start, reach, &ray);
        let point = combine(it, face, &c);
        let bends = face.bends.iter().map(|bend| {
            let part = &c[bend.span.clone()];
            bend.weight * dot(part, part).sqrt()
        });
        let (formula, value) = (dot(&face.slopes, &c) + bends.sum::<f64>(), it.norm.value(&point));
        require!(
            (formula - value).abs()
                <= it.value_slack(size(&point) + size(&combine(it, face, start))),
            "{point:?} is within the walls and has the value {value}, but the formula gives {formula}"
        );
    }
    Ok(())
}
