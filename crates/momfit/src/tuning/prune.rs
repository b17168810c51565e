//! Merging the pieces of a face that the data cannot tell apart.

use std::collections::BTreeMap;

use momfit_norm::{Face, Vectors};

/// A piece of a face: one basis vector, or several that have been merged.
struct Piece {
    /// The basis vectors in it, each with its factor.
    members: Vec<(usize, f64)>,
    coordinate: f64,
    /// One over the variance of the coordinate.
    precision: f64,
}

/// The basis that is left when the face is closed at every wall within `level` standard errors of
/// its point, nearest first. Closing a wall drops a piece, or merges two, as across a small jump.
///
/// `precisions` has one over the variance of each coordinate, which are taken to be independent.
pub(super) fn prune(face: &Face, precisions: &[f64], level: f64) -> Vectors {
    let piece = |k: usize| Piece {
        members: vec![(k, 1.0)],
        coordinate: face.coordinates[k],
        precision: precisions[k],
    };
    let mut pieces: BTreeMap<usize, Piece> = (0..precisions.len()).map(|k| (k, piece(k))).collect();
    let entries =
        |(at, values): (&[usize], &[f64])| at.iter().copied().zip(values.iter().copied()).collect();
    let mut walls: Vec<Vec<(usize, f64)>> =
        face.walls.iter().filter(|wall| wall.0.len() <= 2).map(entries).collect();
    loop {
        walls.retain(|wall| !wall.is_empty());
        let distance = |wall: &[(usize, f64)]| {
            let gap: f64 = wall.iter().map(|(k, a)| a * pieces[k].coordinate).sum();
            gap.abs() / wall.iter().map(|(k, a)| a * a / pieces[k].precision).sum::<f64>().sqrt()
        };
        let nearest =
            walls.iter().map(|wall| distance(wall)).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, nearest)) = nearest.filter(|&(distance, _)| distance < level) else { break };
        let wall = walls.swap_remove(nearest);
        let (gone, factor) = wall[0];
        let piece = pieces.remove(&gone).expect("walls name only the pieces that are left");
        // On the wall, the piece that goes is `ratio` times the one that stays, or else is 0.
        let heir = wall.get(1).map(|&(stays, other)| (stays, -other / factor));
        if let Some((stays, ratio)) = heir {
            pieces.entry(stays).and_modify(|stays| stays.absorb(piece, ratio));
        }
        walls.iter_mut().for_each(|wall| substitute(wall, gone, heir));
    }
    let mut basis = Vectors::default();
    for piece in pieces.values() {
        basis.push(piece.members.iter().flat_map(|&(k, factor)| {
            let (columns, values) = face.basis.get(k);
            columns.iter().zip(values).map(move |(&j, value)| (j, factor * value))
        }));
    }
    basis
}

impl Piece {
    fn absorb(&mut self, other: Self, ratio: f64) {
        let precision = self.precision + ratio * ratio * other.precision;
        if precision > 0.0 {
            let pull =
                self.precision * self.coordinate + ratio * other.precision * other.coordinate;
            (self.coordinate, self.precision) = (pull / precision, precision);
        }
        self.members.extend(other.members.into_iter().map(|(k, factor)| (k, ratio * factor)));
    }
}

/// Rewrites a wall without the piece `gone`, which is now a multiple of `heir`, or 0.
fn substitute(wall: &mut Vec<(usize, f64)>, gone: usize, heir: Option<(usize, f64)>) {
    let Some(place) = wall.iter().position(|&(k, _)| k == gone) else { return };
    let (_, factor) = wall.remove(place);
    if let Some((stays, ratio)) = heir {
        match wall.iter_mut().find(|(k, _)| *k == stays) {
            Some((_, own)) => *own += ratio * factor,
            None => wall.push((stays, ratio * factor)),
        }
    }
    wall.retain(|&(_, factor)| factor != 0.0);
}
