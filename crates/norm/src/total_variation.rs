//! Total variation.

use crate::chain::{Chain, constants};
use crate::kernels::{larger, value_in_range};
use crate::{Face, Norm, Vectors};

/// The sum of the jumps between neighbouring coefficients. It finds piecewise constant ones.
///
/// ```
/// use momfit_norm::{Norm, TotalVariation};
///
/// let mut v = [0.0, 0.0, 9.0];
/// TotalVariation::free().prox(&mut v, 2.0);
/// assert_eq!(v, [1.0, 1.0, 7.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TotalVariation {
    chain: Chain,
}

impl TotalVariation {
    /// `|t_1| + sum |t_{j+1} - t_j|`, a norm.
    pub fn anchored() -> Self {
        Self { chain: Chain { tied_start: true, tied_end: false } }
    }

    /// `sum |t_{j+1} - t_j|`, a seminorm that leaves the common level unpenalized.
    pub fn free() -> Self {
        Self { chain: Chain::FREE }
    }
}

impl Norm for TotalVariation {
    fn value(&self, t: &[f64]) -> f64 {
        self.chain.value(t)
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        self.chain.prox(v, step);
    }

    /// The largest absolute suffix sum, of the centred entries if the norm is free.
    fn dual(&self, g: &[f64]) -> f64 {
        value_in_range(g, |g| {
            let is_free = self.chain == Chain::FREE;
            let mean = if is_free { g.iter().sum::<f64>() / g.len() as f64 } else { 0.0 };
            let suffixes = g.iter().skip(usize::from(is_free)).rev().scan(0.0, |sum, g| {
                *sum += g - mean;
                Some(f64::abs(*sum))
            });
            suffixes.fold(0.0, larger)
        })
    }

    fn null_space(&self, p: usize) -> Vectors {
        if self.chain == Chain::FREE { constants(p) } else { Vectors::default() }
    }

    fn shares_scale(&self) -> bool {
        true
    }

    fn terms(&self, p: usize) -> Option<Vectors> {
        let mut terms = Vectors::default();
        self.chain.add_terms(&mut terms, 0..p, 1.0);
        Some(terms)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        self.chain.add_face(&mut face, t, 0, 0.0, 1.0);
        Some(face)
    }
}
