//! The Euclidean norm.

use crate::kernels::{length, max_abs, prox_in_range, shrinkage};
use crate::{Face, Norm};

/// The Euclidean length, not squared. It shrinks all coefficients by one factor.
///
/// ```
/// use momfit_norm::{L2, Norm};
///
/// let mut v = [6.0, -8.0];
/// L2.prox(&mut v, 5.0);
/// assert_eq!(v, [3.0, -4.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct L2;

impl Norm for L2 {
    fn value(&self, t: &[f64]) -> f64 {
        length(t.iter().copied())
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        prox_in_range(v, step, max_abs(v), |v, step| {
            let factor = shrinkage(self.value(v), step);
            // Adding 0 turns -0 into 0.
            v.iter_mut().for_each(|v| *v = *v * factor + 0.0);
        });
    }

    fn dual(&self, g: &[f64]) -> f64 {
        self.value(g)
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        if t.iter().any(|&t| t != 0.0) {
            for (j, &t) in t.iter().enumerate() {
                face.push([(j, 1.0)], t, 0.0);
            }
            face.add_length(0, 1.0);
        }
        Some(face)
    }
}
