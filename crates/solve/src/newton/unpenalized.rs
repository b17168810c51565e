//! What any norm becomes at lambda = 0.

use momfit_norm::{Face, Norm, Vectors};

/// The seminorm that is 0 everywhere.
pub(super) struct Unpenalized;

impl Norm for Unpenalized {
    fn value(&self, _: &[f64]) -> f64 {
        0.0
    }

    fn prox(&self, _: &mut [f64], _: f64) {}

    fn dual(&self, _: &[f64]) -> f64 {
        0.0
    }

    fn null_space(&self, p: usize) -> Vectors {
        Vectors::units(0..p)
    }

    fn terms(&self, _: usize) -> Option<Vectors> {
        Some(Vectors::default())
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let (basis, slopes) = (self.null_space(t.len()), vec![0.0; t.len()]);
        Some(Face { basis, coordinates: t.to_vec(), slopes, ..Face::default() })
    }
}
