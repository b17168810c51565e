//! Block descent for the group norms.

use crate::kernels::{larger, length, shrinkage, soft_threshold};
use crate::{Group, Quadratic};

/// A prox-gradient move descends while the true curvature along it is under twice the assumed
/// one. Staying clear of 2 keeps the descent in proportion to the move.
const CURVATURE_SLACK: f64 = 1.5;

/// Moves each group in turn, under the penalty `l1 * sum |t_j| + lambda * groups.value(t)`.
pub(crate) fn sweep(
    groups: &Group,
    model: &mut dyn Quadratic,
    t: &mut [f64],
    l1: f64,
    lambda: f64,
) {
    let mut block = Block::default();
    for (members, weight) in groups.groups() {
        if block.propose(model, t, members, l1, lambda * weight) {
            for (&j, &moved) in members.iter().zip(&block.moved) {
                if moved != t[j] {
                    model.advance(j, moved - t[j]);
                    t[j] = moved;
                }
            }
        }
    }
}

/// Buffers for one group, with an entry a member.
#[derive(Default)]
struct Block {
    slopes: Vec<f64>,
    moved: Vec<f64>,
    direction: Vec<f64>,
}

impl Block {
    /// Writes better values for `members` into `moved`, and says whether there are any.
    fn propose(
        &mut self,
        model: &mut dyn Quadratic,
        t: &[f64],
        members: &[usize],
        l1: f64,
        threshold: f64,
    ) -> bool {
        self.slopes.clear();
        self.slopes.extend(members.iter().map(|&j| model.slope(j)));
        self.moved.clear();
        self.moved.resize(members.len(), 0.0);
        let is_held = length(self.slopes.iter().map(|&s| soft_threshold(s, l1))) <= threshold;
        if is_held && members.iter().all(|&j| t[j] == 0.0) {
            return false;
        }
        // The block's top eigenvalue lies between its largest diagonal entry and its trace.
        let diagonal = members.iter().map(|&j| model.curvature(j));
        let (mut assumed, trace) =
            diagonal.fold((0.0, 0.0), |(max, sum), h| (larger(max, h), sum + h));
        if assumed == 0.0 {
            return is_held;
        }
        loop {
            for ((moved, &j), slope) in self.moved.iter_mut().zip(members).zip(&self.slopes) {
                *moved = soft_threshold(assumed * t[j] - slope, l1);
            }
            let factor = shrinkage(length(self.moved.iter().copied()), threshold);
            self.moved.iter_mut().for_each(|moved| *moved = *moved * factor / assumed + 0.0);
            if trace <= CURVATURE_SLACK * assumed {
                return true;
            }
            self.direction.clear();
            self.direction.extend(self.moved.iter().zip(members).map(|(moved, &j)| moved - t[j]));
            let distance = length(self.direction.iter().copied());
            if distance == 0.0 {
                return false;
            }
            self.direction.iter_mut().for_each(|d| *d /= distance);
            let met = model.curvature_along(members, &self.direction);
            if met > CURVATURE_SLACK * assumed {
                assumed = met;
            } else {
                return true;
            }
        }
    }
}
