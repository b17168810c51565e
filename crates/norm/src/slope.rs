//! The sorted-L1 norm.

use crate::error::{check_length, check_weights};
use crate::kernels::{larger, max_abs, prox_in_range, value_in_range};
use crate::pooling::falling_levels;
use crate::ranking::rank;
use crate::{Face, Norm, NormError, Vectors};

/// `sum a_j * (j-th largest |t|)` for weights that do not rise: the penalty of SLOPE.
///
/// It adapts to unknown sparsity, and gives similar columns equal coefficients.
///
/// ```
/// use momfit_norm::{Norm, Slope};
///
/// let mut v = [3.0, -3.0, 1.0];
/// Slope::weighted([2.0, 1.0, 0.5])?.prox(&mut v, 1.0);
/// assert_eq!(v, [1.5, -1.5, 0.5]);
/// # Ok::<(), momfit_norm::NormError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Slope {
    pub(crate) weights: Vec<f64>,
}

impl Slope {
    /// The norm with these weights, one a column, which must not rise.
    pub fn weighted(weights: impl Into<Vec<f64>>) -> Result<Self, NormError> {
        let weights = weights.into();
        check_weights(&weights)?;
        match weights.windows(2).position(|pair| pair[1] > pair[0]) {
            Some(j) => Err(NormError::RisingWeights {
                index: j + 1,
                value: weights[j + 1],
                previous: weights[j],
            }),
            None => Ok(Self { weights }),
        }
    }

    /// The weights, from the largest down.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn is_zero(&self) -> bool {
        self.weights.first().is_none_or(|&a| a == 0.0)
    }
}

impl Norm for Slope {
    fn value(&self, t: &[f64]) -> f64 {
        rank(t, &self.weights, 0.0).iter().zip(&self.weights).map(|(t, a)| a * t.magnitude()).sum()
    }

    /// Subtracts the weights from the sorted magnitudes, and pools neighbours that then rise.
    fn prox(&self, v: &mut [f64], step: f64) {
        if step == 0.0 || self.is_zero() {
            return;
        }
        prox_in_range(v, step, max_abs(v), |v, step| {
            let ranked = rank(v, &self.weights, step);
            let excess = ranked.iter().zip(&self.weights).map(|(x, a)| x.magnitude() - step * a);
            v.fill(0.0);
            for (entry, level) in ranked.iter().zip(falling_levels(excess)) {
                // Adding 0 turns -0 into 0.
                v[entry.index] = level.copysign(entry.value) + 0.0;
            }
        });
    }

    /// The largest ratio of a sum of the top magnitudes to the sum of as many weights.
    fn dual(&self, g: &[f64]) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        value_in_range(g, |g| {
            let mut best = max_abs(g) / self.weights[0];
            let (mut magnitudes, mut weights) = (0.0, 0.0);
            for (entry, a) in rank(g, &self.weights, best).iter().zip(&self.weights) {
                magnitudes += entry.magnitude();
                weights += a;
                best = larger(best, magnitudes / weights);
            }
            best
        })
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        check_length("penalty_weights", self.weights.len(), p)
    }

    fn null_space(&self, p: usize) -> Vectors {
        Vectors::units(0..if self.is_zero() { p } else { 0 })
    }

    fn ignores_signs(&self) -> bool {
        true
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        Some(Box::new(Self { weights: self.weights[..columns.len()].to_vec() }))
    }

    /// One basis vector of signs for each cluster of equal magnitudes, from the largest down.
    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        if self.is_zero() {
            for (j, &t) in t.iter().enumerate() {
                face.push([(j, 1.0)], t, 0.0);
            }
            return Some(face);
        }
        let mut weights = self.weights.iter();
        for cluster in rank(t, &self.weights, 0.0).chunk_by(|a, b| a.magnitude() == b.magnitude()) {
            let signs = cluster.iter().map(|entry| (entry.index, entry.value.signum()));
            let k = face.push(
                signs,
                cluster[0].magnitude(),
                weights.by_ref().take(cluster.len()).sum(),
            );
            if k > 0 {
                face.walls.push([(k - 1, 1.0), (k, -1.0)]);
            }
        }
        if let Some(last) = face.basis.len().checked_sub(1) {
            face.walls.push([(last, 1.0)]);
        }
        Some(face)
    }
}
