//! The passes of a subproblem whose norm has no sweep.

use momfit_norm::Quadratic;

use super::model::Model;
use super::subproblem::Subproblem;
use crate::linalg::{add_scaled, fold};

/// How the estimate of the largest curvature falls at each step, and grows when the curvature met
/// is above it by more than the lenience. Restarts make up for a step that is a little long.
const EASING: f64 = 0.95;
const STIFFENING: f64 = 1.3;
const LENIENCE: f64 = 1.2;

/// After `k` steps without a restart, the momentum is `k / (k + this)`.
const MOMENTUM_LAG: f64 = 2.0;

/// Accelerated proximal gradient steps (FISTA) with restarts.
///
/// The gradient of a quadratic is affine, so that of the extrapolated point needs no product.
pub(super) struct Momentum {
    point: Vec<f64>,
    gradient: Vec<f64>,
    /// The gradient at the model's own point.
    last_gradient: Vec<f64>,
    streak: f64,
    stiffness: f64,
    /// The range in which the stiffness stays: the trace bounds every curvature.
    range: (f64, f64),
}

impl Momentum {
    pub fn new(model: &Model<'_>, t: &[f64]) -> Self {
        let curvatures = || (0..t.len()).map(|j| model.curvature(j));
        let largest = Some(curvatures().fold(0.0, f64::max)).filter(|&c| c > 0.0).unwrap_or(1.0);
        let range = (1e-30 * largest, curvatures().sum::<f64>().max(largest));
        let gradient = model.gradient();
        Self {
            point: t.to_vec(),
            last_gradient: gradient.clone(),
            gradient,
            streak: 0.0,
            stiffness: largest,
            range,
        }
    }

    pub fn restart(&mut self, model: &Model<'_>, t: &[f64]) {
        *self = Self { stiffness: self.stiffness, ..Self::new(model, t) };
    }

    /// Takes one step, and returns the length of the gradient that it followed.
    pub fn step(&mut self, subproblem: &mut Subproblem<'_, '_>) -> f64 {
        let before = subproblem.t.to_vec();
        self.stiffness = (EASING * self.stiffness).max(self.range.0);
        let (gradient, squared_length) = loop {
            let mut next = self.point.clone();
            add_scaled(&mut next, -1.0 / self.stiffness, &self.gradient);
            subproblem.norm.prox(&mut next, subproblem.lambda / self.stiffness);
            subproblem.model.move_to(subproblem.t, &next);
            let gradient = subproblem.model.gradient();
            let squared_length = fold([&next, &self.point], |[a, b]| (a - b) * (a - b));
            let bent = fold([&next, &self.point, &gradient, &self.gradient], |[a, b, g, h]| {
                (a - b) * (g - h)
            });
            if bent > LENIENCE * self.stiffness * squared_length && self.stiffness < self.range.1 {
                self.stiffness =
                    (STIFFENING * self.stiffness).max(bent / squared_length).min(self.range.1);
            } else {
                break (gradient, squared_length);
            }
        };
        let t = &*subproblem.t;
        let overshot =
            fold([&self.point, t, &before], |[y, t, before]| (y - t) * (t - before)) > 0.0;
        self.streak = if overshot { 0.0 } else { self.streak + 1.0 };
        let carry = self.streak / (self.streak + MOMENTUM_LAG);
        for j in 0..t.len() {
            self.point[j] = t[j] + carry * (t[j] - before[j]);
            self.gradient[j] = gradient[j] + carry * (gradient[j] - self.last_gradient[j]);
        }
        self.last_gradient = gradient;
        self.stiffness * squared_length.sqrt()
    }
}
