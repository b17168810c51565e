//! The [taut string](crate::taut_string) in linear time, from the convex hulls of its tube.

use std::collections::VecDeque;

/// A straight piece of string.
#[derive(Clone, Copy)]
struct Piece {
    run: f64,
    rise: f64,
}

impl Piece {
    fn is_steeper(self, other: Self) -> bool {
        self.rise * other.run > other.rise * self.run
    }

    fn mirrored(self) -> Self {
        Self { rise: -self.rise, ..self }
    }
}

/// The shortest path under the tube's ceiling from the last fixed point, whose slopes rise. The
/// path over the floor is held mirrored, so that the same code serves both.
#[derive(Default)]
struct Hull(VecDeque<Piece>);

impl Hull {
    /// Extends the path by one entry. Where it would now cross the `opposite` path, that one's
    /// pieces are final, and go to `fix` as that path holds them.
    fn extend(&mut self, rise: f64, opposite: &mut Self, mut fix: impl FnMut(Piece)) {
        let mut piece = Piece { run: 1.0, rise };
        while let Some(last) = self.0.pop_back_if(|last| !piece.is_steeper(*last)) {
            piece = Piece { run: piece.run + last.run, rise: piece.rise + last.rise };
        }
        while self.0.is_empty()
            && let Some(first) = opposite
                .0
                .pop_front_if(|first| first.run < piece.run && first.mirrored().is_steeper(piece))
        {
            fix(first);
            piece = Piece { run: piece.run - first.run, rise: piece.rise + first.rise };
        }
        self.0.push_back(piece);
    }
}

/// Replaces `v` by the prox of `step * sum |v[j + 1] - v[j]|`, in linear time.
pub(crate) fn pull(v: &mut [f64], step: f64) {
    let (mut ceiling, mut floor) = (Hull::default(), Hull::default());
    let mut fixed = 0;
    let mut fix = |v: &mut [f64], piece: Piece| {
        let run = piece.run as usize;
        v[fixed..fixed + run].fill(piece.rise / piece.run + 0.0);
        fixed += run;
    };
    for j in 0..v.len() {
        // The tube opens at the first entry and closes at the last.
        let widening = step * (f64::from(j == 0) - f64::from(j + 1 == v.len()));
        let entry = v[j];
        ceiling.extend(widening + entry, &mut floor, |piece| fix(v, piece.mirrored()));
        floor.extend(widening - entry, &mut ceiling, |piece| fix(v, piece));
    }
    ceiling.0.into_iter().for_each(|piece| fix(v, piece));
}
