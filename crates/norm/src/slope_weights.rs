//! The usual weight sequences of [`Slope`].

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use crate::{NormError, Slope};

impl Slope {
    /// The norm on `p` columns with the weights `sqrt(log(e p / j))`, for `j` from 1.
    pub fn new(p: usize) -> Self {
        Self { weights: (1..=p).map(|j| (1.0 + (p as f64 / j as f64).ln()).sqrt()).collect() }
    }

    /// The Benjamini-Hochberg weights: the normal quantiles at `1 - fdr * j / (2 p)`.
    ///
    /// With orthonormal columns and Gaussian noise, they hold the false discovery rate at `fdr`.
    pub fn benjamini_hochberg(p: usize, fdr: f64) -> Result<Self, NormError> {
        if !(fdr > 0.0 && fdr < 1.0) {
            return Err(NormError::Range {
                setting: "fdr",
                allowed: "strictly between 0 and 1",
                value: fdr,
            });
        }
        let mut quantile = f64::INFINITY;
        let next = |j: usize| {
            quantile = upper_quantile(fdr * j as f64 / (2.0 * p as f64), quantile);
            quantile
        };
        Self::weighted((1..=p).map(next).collect::<Vec<_>>())
    }

    /// The OSCAR weights `l1 + pairs * (p - j)`, which give the norm
    /// `l1 * sum |t_j| + pairs * sum over i < j of max(|t_i|, |t_j|)`.
    pub fn oscar(p: usize, l1: f64, pairs: f64) -> Result<Self, NormError> {
        for (setting, value) in
            [("the l1 factor of OSCAR", l1), ("the pairs factor of OSCAR", pairs)]
        {
            if !(0.0..=f64::MAX).contains(&value) {
                return Err(NormError::Range { setting, allowed: "finite and at least 0", value });
            }
        }
        Self::weighted((1..=p).map(|j| l1 + pairs * (p - j) as f64).collect::<Vec<_>>())
    }
}

/// The number, at most `ceiling`, that a standard normal exceeds with a `chance` under one half.
///
/// The log of the tail is concave, so Newton's method falls to the root from any point above it.
fn upper_quantile(chance: f64, ceiling: f64) -> f64 {
    let chance = chance.max(f64::MIN_POSITIVE);
    let mut x = ceiling.min((-2.0 * chance.ln()).sqrt());
    loop {
        let tail = 0.5 * libm::erfc(x * FRAC_1_SQRT_2);
        let density = (-0.5 * x * x).exp() / TAU.sqrt();
        let next = (x + (tail / chance).ln() * tail / density).max(0.0);
        if next < x {
            x = next;
        } else {
            return x;
        }
    }
}
