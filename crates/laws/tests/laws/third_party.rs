//! Correct code with only the required methods, written plainly, must pass.

use momfit_laws::{Checker, Required, check_norm};
use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Quantile, Squared, Target};
use momfit_norm::Norm;

/// A loss from its value and derivative at `(u, y)`.
pub struct Plain {
    pub value: fn(f64, f64) -> f64,
    pub derivative: fn(f64, f64) -> f64,
    pub is_smooth: bool,
    pub target: Target,
}

impl Loss for Plain {
    fn values(&self, u: &[f64], y: &[f64], out: &mut [f64]) {
        (0..out.len()).for_each(|i| out[i] = (self.value)(u[i], y[i]));
    }

    fn derivatives(&self, u: &[f64], y: &[f64], out: &mut [f64]) {
        (0..out.len()).for_each(|i| out[i] = (self.derivative)(u[i], y[i]));
    }

    fn is_smooth(&self) -> bool {
        self.is_smooth
    }

    fn target(&self) -> Target {
        self.target
    }
}

fn check(loss: &dyn Loss) {
    Checker { cases: 64, ..Checker::default() }.check_loss(loss).unwrap();
}

#[test]
fn the_default_methods_serve_every_built_in_loss() {
    let (huber, quantile) = (Huber::new(1.75).unwrap(), Quantile::new(0.2).unwrap());
    for loss in [&Squared as &dyn Loss, &huber, &Absolute, &quantile, &Logistic, &Hinge] {
        check(&Required(loss));
        // The laws take the default curvature on trust. These points lie at kinks and off them.
        let (u, y) = ([-4.0, -1.0, 0.0, 0.3, 1.0, 2.5], [1.0; 6]);
        let (mut found, mut exact) = ([0.0; 6], [0.0; 6]);
        Required(loss).curvatures(&u, &y, &mut found);
        loss.curvatures(&u, &y, &mut exact);
        assert!(
            found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < 1e-8),
            "{found:?}"
        );
    }
}

#[test]
fn pseudo_huber() {
    check(&Plain {
        value: |u, y| (1.0 + (u - y).powi(2)).sqrt() - 1.0,
        derivative: |u, y| (u - y) / (1.0 + (u - y).powi(2)).sqrt(),
        is_smooth: true,
        target: Target::Real,
    });
}

#[test]
fn log_cosh() {
    check(&Plain {
        value: |u, y| ((u - y).abs() + (-2.0 * (u - y).abs()).exp().ln_1p() - 2f64.ln()).max(0.0),
        derivative: |u, y| (u - y).tanh(),
        is_smooth: true,
        target: Target::Real,
    });
}

#[test]
fn power_one_and_a_half() {
    check(&Plain {
        value: |u, y| (u - y).abs().powf(1.5),
        derivative: |u, y| 1.5 * (u - y).abs().sqrt().copysign(u - y),
        is_smooth: true,
        target: Target::Real,
    });
}

#[test]
fn squared_hinge() {
    check(&Plain {
        value: |u, y| (1.0 - y * u).max(0.0).powi(2),
        derivative: |u, y| -2.0 * y * (1.0 - y * u).max(0.0),
        is_smooth: true,
        target: Target::Label,
    });
}

#[test]
fn epsilon_insensitive() {
    check(&Plain {
        value: |u, y| ((u - y).abs() - 1.0).max(0.0),
        derivative: |u, y| if (u - y).abs() > 1.0 { (u - y).signum() } else { 0.0 },
        is_smooth: false,
        target: Target::Real,
    });
}

#[test]
fn a_euclidean_norm_that_squares_its_entries() {
    struct Euclidean;

    impl Norm for Euclidean {
        fn value(&self, t: &[f64]) -> f64 {
            t.iter().map(|t| t * t).sum::<f64>().sqrt()
        }

        fn prox(&self, v: &mut [f64], step: f64) {
            let factor = (1.0 - step / self.value(v)).max(0.0);
            v.iter_mut().for_each(|v| *v *= factor);
        }
    }

    check_norm(&Euclidean).unwrap();
}
