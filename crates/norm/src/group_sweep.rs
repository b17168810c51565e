//! Block descent for the group norms.

use crate::group_block::{Block, LARGEST};
use crate::kernels::{larger, length, shrinkage, soft_threshold};
use crate::{Group, Quadratic};

/// A prox-gradient move descends while the true curvature along it is under twice the assumed
/// one. Staying clear of 2 keeps the descent in proportion to the move.
pub(crate) const CURVATURE_SLACK: f64 = 1.5;

/// Moves each group in turn, under the penalty `l1 * sum |t_j| + lambda * groups.value(t)`.
pub(crate) fn sweep(
    groups: &Group,
    model: &mut dyn Quadratic,
    t: &mut [f64],
    l1: f64,
    lambda: f64,
) {
    let mut mover = Mover { l1, ..Mover::default() };
    for (members, weight) in groups.groups() {
        mover.threshold = lambda * weight;
        mover.point.clear();
        mover.point.extend(members.iter().map(|&j| t[j]));
        if mover.improve(model, members) {
            for ((change, &j), &moved) in mover.change.iter_mut().zip(members).zip(&mover.point) {
                (*change, t[j]) = (moved - t[j], moved);
            }
            model.advance_all(members, &mover.change);
        }
    }
}

/// One group's penalty, and buffers with an entry a member.
#[derive(Default)]
struct Mover {
    l1: f64,
    threshold: f64,
    point: Vec<f64>,
    slopes: Vec<f64>,
    next: Vec<f64>,
    change: Vec<f64>,

    hessian: Vec<f64>,
}

impl Mover {
    /// Moves `point` to better values, and says whether there are any.
    fn improve(&mut self, model: &mut dyn Quadratic, members: &[usize]) -> bool {
        let k = members.len();
        for buffer in [&mut self.slopes, &mut self.next, &mut self.change] {
            buffer.resize(k, 0.0);
        }
        model.slopes(members, &mut self.slopes);
        let is_held =
            length(self.slopes.iter().map(|&s| soft_threshold(s, self.l1))) <= self.threshold;
        if is_held && self.point.iter().all(|&t| t == 0.0) {
            return false;
        }
        // The block's top eigenvalue lies between its largest diagonal entry and its trace.
        let diagonal = members.iter().map(|&j| model.curvature(j));
        let (largest, trace) = diagonal.fold((0.0, 0.0), |(max, sum), h| (larger(max, h), sum + h));
        if largest == 0.0 {
            self.point.fill(0.0);
            return is_held;
        }
        if trace <= CURVATURE_SLACK * largest && k <= 2 {
            self.propose(largest);
        } else if k <= LARGEST && self.has_hessian(model, members) {
            // On the group's own Hessian, a move needs no pass over the data.
            let Self { l1, threshold, ref slopes, ref hessian, .. } = *self;
            Block { slopes, hessian, largest, l1, threshold }.minimize(&mut self.point);
            return true;
        } else {
            let mut assumed = largest;
            while self.propose(assumed) > 0.0 {
                match model.curvature_along(members, &self.change) {
                    met if met > CURVATURE_SLACK * assumed => assumed = met,
                    _ => break,
                }
            }
        }
        self.point.copy_from_slice(&self.next);
        true
    }

    fn has_hessian(&mut self, model: &mut dyn Quadratic, members: &[usize]) -> bool {
        let k = members.len();
        self.hessian.resize(k * k + LARGEST, 0.0);
        model.block(members, &mut self.hessian[..k * k])
    }

    /// Puts the prox-gradient move for an `assumed` curvature in `next`, and its direction in
    /// `change`. Returns its length.
    fn propose(&mut self, assumed: f64) -> f64 {
        for ((next, t), slope) in self.next.iter_mut().zip(&self.point).zip(&self.slopes) {
            *next = soft_threshold(assumed * t - slope, self.l1);
        }
        let factor = shrinkage(length(self.next.iter().copied()), self.threshold) / assumed;
        for ((next, change), t) in self.next.iter_mut().zip(&mut self.change).zip(&self.point) {
            *next = *next * factor + 0.0;
            *change = *next - t;
        }
        let distance = length(self.change.iter().copied());
        let unit = if distance > 0.0 { distance.recip().min(f64::MAX) } else { 0.0 };
        self.change.iter_mut().for_each(|change| *change *= unit);
        distance
    }
}
