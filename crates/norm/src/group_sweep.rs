//! Block descent for the group norms.

use crate::kernels::{larger, length, shrinkage, soft_threshold};
use crate::{Group, Quadratic};

/// A prox-gradient move descends while the true curvature along it is under twice the assumed
/// one. Staying clear of 2 keeps the descent in proportion to the move.
const CURVATURE_SLACK: f64 = 1.5;

/// A group up to this size is minimized on its own Hessian, where a move needs no pass over data.
const LARGEST_BLOCK: usize = 48;

/// That ends after this many moves, or at one that is this share of the first.
const BLOCK_MOVES: usize = 8;
const SETTLED: f64 = 0.1;

/// The entries of a product with the Hessian that are summed together, in registers.
const WIDTH: usize = 4;

/// Moves each group in turn, under the penalty `l1 * sum |t_j| + lambda * groups.value(t)`.
pub(crate) fn sweep(
    groups: &Group,
    model: &mut dyn Quadratic,
    t: &mut [f64],
    l1: f64,
    lambda: f64,
) {
    let mut block = Block { l1, ..Block::default() };
    for (members, weight) in groups.groups() {
        block.threshold = lambda * weight;
        block.point.clear();
        block.point.extend(members.iter().map(|&j| t[j]));
        if block.improve(model, members) {
            for ((change, &j), &moved) in block.change.iter_mut().zip(members).zip(&block.point) {
                (*change, t[j]) = (moved - t[j], moved);
            }
            model.advance_all(members, &block.change);
        }
    }
}

/// One group's penalty, and buffers with an entry a member.
#[derive(Default)]
struct Block {
    l1: f64,
    threshold: f64,
    point: Vec<f64>,
    slopes: Vec<f64>,
    next: Vec<f64>,
    change: Vec<f64>,
    /// The Hessian times the change.
    image: Vec<f64>,
    hessian: Vec<f64>,
}

impl Block {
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
        } else if k <= LARGEST_BLOCK && self.has_hessian(model, members) {
            self.minimize(largest);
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
        self.hessian.resize(k * k + WIDTH, 0.0);
        self.image.resize(k.next_multiple_of(WIDTH), 0.0);
        model.block(members, &mut self.hessian[..k * k])
    }

    /// Makes `image` the Hessian times `change`. Its padding gets what follows each column.
    fn multiply(&mut self) {
        let k = self.change.len();
        for (part, out) in self.image.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            let mut sums = [0.0; WIDTH];
            for (j, change) in self.change.iter().enumerate() {
                let entries = &self.hessian[j * k + part * WIDTH..][..WIDTH];
                sums = std::array::from_fn(|i| sums[i] + entries[i] * change);
            }
            *out = sums;
        }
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

    /// Prox-gradient moves on the Hessian. Each assumes the curvature that the last one met.
    fn minimize(&mut self, mut assumed: f64) {
        let mut first = None;
        for _ in 0..BLOCK_MOVES as usize {
            let (distance, met) = loop {
                let distance = self.propose(assumed);
                self.multiply();
                match self.image.iter().zip(&self.change).map(|(a, b)| a * b).sum() {
                    met if met > CURVATURE_SLACK * assumed => assumed = met,
                    met => break (distance, met),
                }
            };
            self.point.copy_from_slice(&self.next);
            self.slopes.iter_mut().zip(&self.image).for_each(|(slope, h)| *slope += distance * h);
            if assumed * distance <= SETTLED * *first.get_or_insert(assumed * distance) {
                return;
            }
            assumed = larger(met, 0.1 * assumed);
        }
    }
}
