//! A norm or a loss without its fast methods.

use momfit_loss::{Loss, Target};
use momfit_norm::{Norm, NormError, Vectors};

/// The same norm or loss, with every method that only serves speed left to its default. It shows
/// what those methods gain, and that they change no result.
///
/// ```
/// use momfit_laws::Required;
/// use momfit_norm::{L1, Norm};
///
/// let (fast, g) = (L1::default(), [3.0, -4.0]);
/// assert!((Required::<&dyn Norm>(&fast).dual(&g) - fast.dual(&g)).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Required<T>(pub T);

impl Norm for Required<&dyn Norm> {
    fn value(&self, t: &[f64]) -> f64 {
        self.0.value(t)
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        self.0.prox(v, step);
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        self.0.check(p)
    }

    fn shares_scale(&self) -> bool {
        self.0.shares_scale()
    }

    fn null_space(&self, p: usize) -> Vectors {
        self.0.null_space(p)
    }
}

impl Loss for Required<&dyn Loss> {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        self.0.values(predictions, targets, out);
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        self.0.derivatives(predictions, targets, out);
    }

    fn is_smooth(&self) -> bool {
        self.0.is_smooth()
    }

    fn target(&self) -> Target {
        self.0.target()
    }

    fn allows_trimming(&self) -> bool {
        self.0.allows_trimming()
    }

    fn first_bad_target(&self, targets: &[f64]) -> Option<usize> {
        self.0.first_bad_target(targets)
    }
}
