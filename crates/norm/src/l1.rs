//! The L1 norm.

use crate::error::{check_length, check_weights};
use crate::kernels::{larger, max_abs, soft_threshold, sum_abs};
use crate::{Face, Norm, NormError, Quadratic, Vectors};

/// `sum a_j |t_j|`, the penalty of the LASSO. The default has every `a_j = 1`, at any length.
///
/// ```
/// use momfit_norm::{L1, Norm};
///
/// let mut v = [3.0, -0.5, -2.0];
/// L1::default().prox(&mut v, 1.0);
/// assert_eq!(v, [2.0, 0.0, -1.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct L1 {
    weights: Option<Vec<f64>>,
}

impl L1 {
    /// The norm with one weight a column. A weight of 0 leaves its column unpenalized.
    pub fn weighted(weights: impl Into<Vec<f64>>) -> Result<Self, NormError> {
        let weights = weights.into();
        check_weights(&weights)?;
        Ok(Self { weights: Some(weights) })
    }

    fn weight(&self, j: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[j])
    }
}

impl Norm for L1 {
    fn value(&self, t: &[f64]) -> f64 {
        match &self.weights {
            None => sum_abs(t),
            Some(weights) => t.iter().zip(weights).map(|(t, a)| a * t.abs()).sum(),
        }
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        match &self.weights {
            None => v.iter_mut().for_each(|v| *v = soft_threshold(*v, step)),
            Some(weights) => {
                v.iter_mut().zip(weights).for_each(|(v, a)| *v = soft_threshold(*v, step * a))
            }
        }
    }

    fn dual(&self, g: &[f64]) -> f64 {
        let Some(weights) = &self.weights else { return max_abs(g) };
        let penalized = g.iter().zip(weights).filter(|(_, a)| **a > 0.0);
        penalized.map(|(g, a)| g.abs() / a).fold(0.0, larger)
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        check_length("penalty_weights", self.weights.as_ref().map_or(p, Vec::len), p)
    }

    fn null_space(&self, _p: usize) -> Vectors {
        let weights = self.weights.iter().flatten().enumerate();
        Vectors::units(weights.filter(|(_, a)| **a == 0.0).map(|(j, _)| j))
    }

    fn ignores_signs(&self) -> bool {
        true
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        let weights = self.weights.as_ref().map(|all| columns.iter().map(|&j| all[j]).collect());
        Some(Box::new(Self { weights }))
    }

    fn sweep(&self, model: &mut dyn Quadratic, t: &mut [f64], lambda: f64) -> bool {
        for (j, t) in t.iter_mut().enumerate() {
            let (slope, threshold) = (model.slope(j), lambda * self.weight(j));
            let is_held = slope.abs() <= threshold;
            if *t == 0.0 && is_held {
                continue;
            }
            let curvature = model.curvature(j);
            let moved = if curvature > 0.0 {
                soft_threshold(curvature * *t - slope, threshold) / curvature
            } else if is_held {
                0.0
            } else {
                *t
            };
            if moved != *t {
                model.advance(j, moved - *t);
                *t = moved;
            }
        }
        true
    }

    fn terms(&self, p: usize) -> Option<Vectors> {
        let mut terms = Vectors::default();
        (0..p).filter(|&j| self.weight(j) > 0.0).for_each(|j| terms.push([(j, self.weight(j))]));
        Some(terms)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        for (j, &t) in t.iter().enumerate() {
            let weight = self.weight(j);
            if t != 0.0 || weight == 0.0 {
                let k = face.push([(j, 1.0)], t, 0.0);
                face.add_absolute(k, weight);
            }
        }
        Some(face)
    }
}
