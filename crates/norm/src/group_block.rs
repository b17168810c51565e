//! Minimizes over one small group, on its own Hessian.
//!
//! The arrays have a fixed length, so that every loop is unrolled and its sums stay in registers.

use std::array::from_fn;

use crate::group_sweep::CURVATURE_SLACK;
use crate::kernels::{larger, max_abs, shrinkage, soft_threshold};

/// The most members of such a group.
pub(crate) const LARGEST: usize = 48;

/// The moves end after this many, or at one that is this share of the first.
const MOVES: usize = 8;
const SETTLED: f64 = 0.1;

/// `slopes . d + d' hessian d / 2 + l1 * sum |t_j| + threshold * length(t)`, for a move `d` to `t`.
pub(crate) struct Block<'a> {
    pub slopes: &'a [f64],
    /// Column after column, and then [`LARGEST`] entries of padding.
    pub hessian: &'a [f64],
    /// Its largest diagonal entry, which is positive.
    pub largest: f64,
    pub l1: f64,
    pub threshold: f64,
}

impl Block<'_> {
    /// Moves `point` most of the way to the minimum.
    pub fn minimize(&self, point: &mut [f64]) {
        match point.len() {
            ..=4 => self.minimize_as::<4>(point),
            5..=8 => self.minimize_as::<8>(point),
            9..=12 => self.minimize_as::<12>(point),
            13..=24 => self.minimize_as::<24>(point),
            _ => self.minimize_as::<LARGEST>(point),
        }
    }

    /// Prox-gradient moves, each of which assumes the curvature that the last one met.
    fn minimize_as<const N: usize>(&self, point: &mut [f64]) {
        // In these units the point and the largest curvature are about 1, so no square overflows.
        let unit =
            larger(max_abs(point), max_abs(self.slopes) / self.largest).max(f64::MIN_POSITIVE);
        let (k, per_unit, per_curvature) =
            (point.len(), unit.recip(), self.largest.recip().min(f64::MAX));
        let scaled = |x: f64| x * per_curvature * per_unit;
        let (l1, threshold) = (scaled(self.l1), scaled(self.threshold));
        let mut t: [f64; N] = from_fn(|i| if i < k { point[i] * per_unit } else { 0.0 });
        let mut slopes: [f64; N] = from_fn(|i| if i < k { scaled(self.slopes[i]) } else { 0.0 });
        let mask: [f64; N] = from_fn(|i| if i < k { per_curvature } else { 0.0 });
        let (mut assumed, mut first, mut moves) = (1.0, None, 0);
        while moves < MOVES {
            let pulled: [f64; N] = from_fn(|i| soft_threshold(assumed * t[i] - slopes[i], l1));
            let factor = shrinkage(dot(&pulled, &pulled).sqrt(), threshold) / assumed;
            let change: [f64; N] = from_fn(|i| pulled[i] * factor - t[i]);
            let mut image = [0.0; N];
            for (j, change) in change[..k].iter().enumerate() {
                let column = &self.hessian[j * k..][..N];
                image = from_fn(|i| image[i] + column[i] * change);
            }
            let image = from_fn(|i| image[i] * mask[i]);
            let squares = dot(&change, &change);
            let met = dot(&image, &change) / squares;
            if met > CURVATURE_SLACK * assumed {
                assumed = met;
                continue;
            }
            (t, slopes) = (from_fn(|i| pulled[i] * factor), from_fn(|i| slopes[i] + image[i]));
            let size = assumed * assumed * squares;
            if size <= SETTLED * SETTLED * *first.get_or_insert(size) {
                break;
            }
            (assumed, moves) = (larger(0.1 * assumed, met), moves + 1);
        }
        // Adding 0 turns -0 into 0.
        point.iter_mut().zip(t).for_each(|(point, t)| *point = t * unit + 0.0);
    }
}

#[inline(always)]
fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    let mut sums = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        sums = from_fn(|i| sums[i] + a[i] * b[i]);
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
