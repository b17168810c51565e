//! Total variation along consecutive columns, with either end tied to zero.

use std::ops::Range;

use crate::kernels::{prox_in_range, sum_abs};
use crate::{Face, Vectors, taut_string};

/// Which ends of a run of columns have a neighbour that is fixed at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chain {
    pub tied_start: bool,
    pub tied_end: bool,
}

impl Chain {
    pub const FREE: Self = Self { tied_start: false, tied_end: false };

    pub fn value(self, t: &[f64]) -> f64 {
        let ends = [t.first().filter(|_| self.tied_start), t.last().filter(|_| self.tied_end)];
        let jumps = t.windows(2).map(|pair| pair[1] - pair[0]);
        jumps.chain(ends.into_iter().flatten().copied()).fold(0.0, |sum, jump| sum + jump.abs())
    }

    pub fn prox(self, v: &mut [f64], step: f64) {
        if step == 0.0 {
            return;
        }
        // No longer step changes the result, and a far longer one would round the entries away.
        let total = sum_abs(v);
        prox_in_range(v, step.min(2.0 * total), total, |mut v, step| {
            if self.tied_start {
                let zeros = release(v, |j| j, step, self.tied_end);
                v = &mut v[zeros..];
            }
            if self.tied_end {
                let n = v.len();
                let kept = n - release(v, |j| n - 1 - j, step, false);
                v = &mut v[..kept];
            }
            taut_string::pull(v, step);
        });
    }

    /// Adds to `terms` the jumps along the columns `span`, times `weight`.
    pub fn add_terms(self, terms: &mut Vectors, span: Range<usize>, weight: f64) {
        let first = span.clone().next().filter(|_| self.tied_start);
        let last = span.clone().next_back().filter(|_| self.tied_end);
        first.into_iter().for_each(|j| terms.push([(j, weight)]));
        span.skip(1).for_each(|j| terms.push([(j - 1, -weight), (j, weight)]));
        last.into_iter().for_each(|j| terms.push([(j, weight)]));
    }

    /// Adds to `face` the constant segments of `t`, which starts at column `offset`, for the norm
    /// `l1 * sum |t_j| + tv * value(t)`.
    pub fn add_face(self, face: &mut Face, t: &[f64], offset: usize, l1: f64, tv: f64) {
        let mut end = 0;
        // The position in the basis of the segment before, unless that is held at zero.
        let mut before: Option<usize> = None;
        for segment in t.chunk_by(|a, b| tv > 0.0 && a == b) {
            let (start, level) = (end, segment[0]);
            end += segment.len();
            let ties = [start == 0 && self.tied_start, end == t.len() && self.tied_end];
            if level == 0.0 && (l1 > 0.0 || ties.contains(&true)) {
                if let Some(k) = before.take() {
                    face.add_absolute(k, tv);
                }
                continue;
            }
            let k = face.push((start..end).map(|j| (offset + j, 1.0)), level, 0.0);
            let zero_neighbours =
                usize::from(ties[0] || (start > 0 && before.is_none())) + usize::from(ties[1]);
            face.add_absolute(k, l1 * segment.len() as f64 + tv * zero_neighbours as f64);
            if let Some(previous) = before.replace(k).filter(|_| tv > 0.0) {
                let sign = (level - face.coordinates[previous]).signum();
                face.slopes[previous] -= tv * sign;
                face.slopes[k] += tv * sign;
                face.walls.push([(previous, -sign), (k, sign)]);
            }
        }
    }
}

/// The null space of a free chain.
pub(crate) fn constants(p: usize) -> Vectors {
    let mut basis = Vectors::default();
    if p > 0 {
        basis.push((0..p).map(|j| (j, (p as f64).sqrt().recip())));
    }
    basis
}

/// Turns a tied start into a free one, and returns the number of entries that stay at zero.
///
/// A tie lets the taut string start at any height in its tube, and keeps it level for as long as
/// it can. Where it must bend it touches the tube, so it goes on as a free string whose first
/// entry is moved by `step`. `at` gives the entries in order from the tie.
fn release(v: &mut [f64], at: impl Fn(usize) -> usize, step: f64, tied_end: bool) -> usize {
    let (mut sum, mut lowest, mut highest) = (0.0, (0.0, 0), (0.0, 0));
    let mut bend = (v.len(), 0.0);
    for count in 1..=v.len() {
        sum += v[at(count - 1)];
        let room = if count == v.len() && !tied_end { step } else { 2.0 * step };
        if sum - lowest.0 > room {
            bend = (lowest.1, -step);
            break;
        } else if highest.0 - sum > room {
            bend = (highest.1, step);
            break;
        } else if sum <= lowest.0 {
            lowest = (sum, count);
        } else if sum >= highest.0 {
            highest = (sum, count);
        }
    }
    let (zeros, pull) = bend;
    (0..zeros).for_each(|j| v[at(j)] = 0.0);
    if zeros < v.len() {
        v[at(zeros)] += pull;
    }
    zeros
}
