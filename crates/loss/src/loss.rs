//! The [`Loss`] trait.

use crate::defaults;

/// What a loss expects its targets to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Any finite number.
    Real,
    /// A class label, -1 or 1.
    Label,
}

/// A non-negative function of a prediction `u` and a target `y`, convex in `u`.
///
/// Three methods are required. The others have defaults that are correct for every loss, and
/// exist to be made faster. All slices of one call have the same length, and entry `i` of `out`
/// depends on entry `i` of the inputs alone.
pub trait Loss: Send + Sync {
    /// Writes `loss(u, y)`.
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]);

    /// Writes the derivative in `u`. At a kink, any subgradient will do.
    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]);

    /// Whether the derivative is continuous.
    fn is_smooth(&self) -> bool;

    /// Writes the second derivative in `u`, finite and at least 0; at a break, that of either side.
    fn curvatures(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        defaults::curvatures(self, predictions, targets, out);
    }

    /// Writes the `u` that minimizes `step * loss(u, y) + (u - point)^2 / 2`.
    fn prox(&self, points: &[f64], targets: &[f64], step: f64, out: &mut [f64]) {
        defaults::prox(self, points, targets, step, out);
    }

    /// Writes the convex conjugate `sup_u (slope * u - loss(u, y))`.
    ///
    /// It is infinite for a slope outside the range of the derivative. A slope that is outside by
    /// rounding alone (1e-12 of that range) counts as on its edge.
    fn conjugates(&self, slopes: &[f64], targets: &[f64], out: &mut [f64]) {
        defaults::conjugates(self, slopes, targets, out);
    }

    /// A bound on the absolute derivative, if there is one.
    fn lipschitz(&self) -> Option<f64> {
        None
    }

    /// Whether the second derivative is one constant, so that a Newton step is exact.
    fn is_quadratic(&self) -> bool {
        false
    }

    /// Whether it is two straight lines that meet at the target, so that a solver can pivot.
    fn is_v_shaped(&self) -> bool {
        false
    }

    /// The kind of target.
    fn target(&self) -> Target {
        Target::Real
    }

    /// The first target that this loss cannot take, by its position.
    fn first_bad_target(&self, targets: &[f64]) -> Option<usize> {
        match self.target() {
            Target::Real => targets.iter().position(|y| !y.is_finite()),
            Target::Label => targets.iter().position(|y| y.abs() != 1.0),
        }
    }

    /// The probability of the label 1 at a prediction, for a loss that models one.
    fn probability(&self, _prediction: f64) -> Option<f64> {
        None
    }

    /// The logarithm of the odds of that [`probability`](Self::probability). Unlike it, this can
    /// keep its digits where a label is all but certain.
    fn log_odds(&self, prediction: f64) -> Option<f64> {
        self.probability(prediction).map(|p| p.ln() - (-p).ln_1p())
    }

    /// The same loss tuned to residuals whose standard deviation is `scale`, if it has a parameter
    /// in the units of the target.
    fn at_scale(&self, _scale: f64) -> Option<Box<dyn Loss>> {
        None
    }

    /// Whether it still estimates the same thing once rows with large residuals are dropped.
    /// A quantile does not.
    fn allows_trimming(&self) -> bool {
        true
    }
}
