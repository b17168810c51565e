//! The norm under test, with the arithmetic that its laws share.

use momfit_norm::{Norm, Vectors};

use crate::Required;

/// A norm on `p` coefficients, and what counts as rounding for it.
pub(super) struct Subject<'a> {
    pub norm: &'a dyn Norm,
    pub p: usize,
    pub tolerance: f64,
    /// About the largest value of a vector whose entries are at most 1.
    pub gain: f64,
}

impl<'a> Subject<'a> {
    pub fn new(norm: &'a dyn Norm, p: usize, tolerance: f64) -> Self {
        Self { norm, p, tolerance, gain: norm.value(&ripple(p, 0)) }
    }

    pub fn prox(&self, v: &[f64], step: f64) -> Vec<f64> {
        let mut z = v.to_vec();
        self.norm.prox(&mut z, step);
        z
    }

    pub fn off_null_space(&self, x: &[f64]) -> Vec<f64> {
        let mut x = x.to_vec();
        self.norm.null_space(self.p).project_off(&mut x);
        x
    }

    /// The dual norm without the norm's own `dual`. It is a ratio `<g, x> / value(x)` at some `x`,
    /// so it is a true lower bound even if the prox is wrong.
    pub fn default_dual(&self, g: &[f64]) -> f64 {
        Required(self.norm).dual(g)
    }

    /// What rounding in entries of this size can do to the value.
    pub fn value_slack(&self, size: f64) -> f64 {
        self.tolerance * self.gain * size
    }

    /// What rounding in entries of this size can do to the dual norm.
    pub fn dual_slack(&self, size: f64) -> f64 {
        self.tolerance * self.default_dual(&ripple(self.p, 0)) * size
    }
}

/// A fixed vector with no ties and no structure: entries of either sign, from 1/2 to 1 in size.
pub(super) fn ripple(p: usize, variant: usize) -> Vec<f64> {
    let wave = |j: usize| (2.4 * (j + 1) as f64 * (variant + 1) as f64).sin();
    (0..p).map(wave).map(|w| 0.5 * (w + w.signum())).collect()
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

/// `x + factor * y`.
pub(super) fn plus(x: &[f64], factor: f64, y: &[f64]) -> Vec<f64> {
    x.iter().zip(y).map(|(x, y)| x + factor * y).collect()
}

pub(super) fn times(factor: f64, x: &[f64]) -> Vec<f64> {
    x.iter().map(|x| factor * x).collect()
}

/// The largest absolute entry, or NaN if there is one.
pub(super) fn size(x: &[f64]) -> f64 {
    x.iter().map(|x| x.abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}

pub(super) fn distance(x: &[f64], y: &[f64]) -> f64 {
    size(&plus(x, -1.0, y))
}

/// Each of `vectors` in turn, with all of its `p` entries.
pub(super) fn dense(vectors: &Vectors, p: usize) -> impl Iterator<Item = Vec<f64>> {
    vectors.iter().map(move |(indices, values)| {
        let mut x = vec![0.0; p];
        indices.iter().zip(values).for_each(|(&j, v)| x[j] += v);
        x
    })
}
