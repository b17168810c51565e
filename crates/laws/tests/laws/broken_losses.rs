//! Plausible mistakes in a loss, each with the law that catches it.

use momfit_laws::{LossLaw, check_loss};
use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Squared, Target};

use crate::third_party::Plain;

/// The one method of a correct loss that is replaced.
enum Mistake {
    Curvature(fn(f64, f64) -> f64),
    Prox(fn(f64, f64, f64) -> f64),
    Conjugate(fn(f64, f64) -> f64),
    Lipschitz(f64),
    Probability(fn(f64) -> f64),
    LogOdds(fn(f64) -> f64),
    AtScale(fn(f64) -> Box<dyn Loss>),
    AddsToOutput,
    IsQuadratic,
    IsVShaped,
    BadTarget(fn(&f64) -> bool),
}

struct Broken<L>(L, Mistake);

fn fill(first: &[f64], y: &[f64], out: &mut [f64], f: impl Fn(f64, f64) -> f64) {
    (0..out.len()).for_each(|i| out[i] = f(first[i], y[i]));
}

impl<L: Loss> Loss for Broken<L> {
    fn values(&self, u: &[f64], y: &[f64], out: &mut [f64]) {
        let before = out.to_vec();
        self.0.values(u, y, out);
        if let Mistake::AddsToOutput = self.1 {
            out.iter_mut().zip(before).for_each(|(out, before)| *out += before);
        }
    }

    fn derivatives(&self, u: &[f64], y: &[f64], out: &mut [f64]) {
        self.0.derivatives(u, y, out);
    }

    fn is_smooth(&self) -> bool {
        self.0.is_smooth()
    }

    fn curvatures(&self, u: &[f64], y: &[f64], out: &mut [f64]) {
        if let Mistake::Curvature(f) = self.1 {
            fill(u, y, out, f)
        } else {
            self.0.curvatures(u, y, out)
        }
    }

    fn prox(&self, u: &[f64], y: &[f64], step: f64, out: &mut [f64]) {
        let Mistake::Prox(f) = self.1 else { return self.0.prox(u, y, step, out) };
        fill(u, y, out, |u, y| f(u, y, step));
    }

    fn conjugates(&self, s: &[f64], y: &[f64], out: &mut [f64]) {
        if let Mistake::Conjugate(f) = self.1 {
            fill(s, y, out, f)
        } else {
            self.0.conjugates(s, y, out)
        }
    }

    fn lipschitz(&self) -> Option<f64> {
        if let Mistake::Lipschitz(bound) = self.1 { Some(bound) } else { None }
    }

    fn target(&self) -> Target {
        self.0.target()
    }

    fn is_quadratic(&self) -> bool {
        matches!(self.1, Mistake::IsQuadratic)
    }

    fn is_v_shaped(&self) -> bool {
        matches!(self.1, Mistake::IsVShaped)
    }

    fn first_bad_target(&self, y: &[f64]) -> Option<usize> {
        let Mistake::BadTarget(is_bad) = self.1 else { return self.0.first_bad_target(y) };
        y.iter().position(is_bad)
    }

    fn probability(&self, u: f64) -> Option<f64> {
        if let Mistake::Probability(f) = self.1 { Some(f(u)) } else { self.0.probability(u) }
    }

    fn log_odds(&self, u: f64) -> Option<f64> {
        if let Mistake::LogOdds(f) = self.1 { Some(f(u)) } else { self.0.log_odds(u) }
    }

    fn at_scale(&self, scale: f64) -> Option<Box<dyn Loss>> {
        if let Mistake::AtScale(f) = self.1 { Some(f(scale)) } else { None }
    }
}

#[track_caller]
fn breaks(law: LossLaw, loss: impl Loss) {
    let violation = check_loss(&loss).unwrap_err();
    assert_eq!(violation.law, law.into(), "{violation}");
}

fn smooth(value: fn(f64, f64) -> f64, derivative: fn(f64, f64) -> f64) -> Plain {
    Plain { value, derivative, is_smooth: true, target: Target::Real }
}

#[test]
fn a_derivative_in_the_residual() {
    breaks(LossLaw::Derivative, smooth(|u, y| 0.5 * (y - u).powi(2), |u, y| y - u));
}

#[test]
fn a_lost_factor_of_two() {
    breaks(LossLaw::Derivative, smooth(|u, y| (u - y).powi(2), |u, y| u - y));
}

#[test]
fn cauchy_loss_is_not_convex() {
    let derivative = |u: f64, y: f64| 2.0 * (u - y) / (1.0 + (u - y).powi(2));
    breaks(LossLaw::Convexity, smooth(|u, y| (u - y).powi(2).ln_1p(), derivative));
}

#[test]
fn a_dropped_constant() {
    breaks(LossLaw::NonNegative, smooth(|u, y| 0.5 * u * u - u * y, |u, y| u - y));
}

#[test]
fn a_kink_called_smooth() {
    breaks(LossLaw::Smoothness, smooth(|u, y| (u - y).abs(), |u, y| (u - y).signum()));
}

#[test]
fn a_logistic_loss_that_overflows() {
    let naive = smooth(|u, y| (-y * u).exp().ln_1p(), |u, y| -y / (1.0 + (y * u).exp()));
    let violation = check_loss(&Plain { target: Target::Label, ..naive }).unwrap_err();
    assert!(violation.found.contains("inf"), "{violation}");
}

#[test]
fn a_huber_curvature_that_never_ends() {
    breaks(LossLaw::Curvature, Broken(Huber::new(1.0).unwrap(), Mistake::Curvature(|_, _| 1.0)));
}

#[test]
fn a_lipschitz_bound_that_forgets_delta() {
    breaks(LossLaw::Lipschitz, Broken(Huber::new(2.0).unwrap(), Mistake::Lipschitz(1.0)));
}

#[test]
fn a_prox_that_is_a_gradient_step() {
    breaks(LossLaw::Prox, Broken(Squared, Mistake::Prox(|u, y, step| u - step * (u - y))));
}

#[test]
fn a_conjugate_without_its_domain() {
    breaks(LossLaw::Conjugate, Broken(Hinge, Mistake::Conjugate(|s, y| s * y)));
}

#[test]
fn a_conjugate_with_no_room_for_rounding() {
    let strict = |s: f64, y: f64| if s.abs() <= 1.0 { s * y } else { f64::INFINITY };
    breaks(LossLaw::Conjugate, Broken(Absolute, Mistake::Conjugate(strict)));
}

#[test]
fn a_probability_that_overflows() {
    breaks(
        LossLaw::Probability,
        Broken(Logistic, Mistake::Probability(|u| u.exp() / (1.0 + u.exp()))),
    );
}

#[test]
fn an_output_that_is_not_overwritten() {
    breaks(LossLaw::RowByRow, Broken(Squared, Mistake::AddsToOutput));
}

#[test]
fn a_huber_loss_called_quadratic() {
    breaks(LossLaw::Curvature, Broken(Huber::new(1.0).unwrap(), Mistake::IsQuadratic));
}

#[test]
fn a_check_of_targets_that_lets_nan_through() {
    breaks(LossLaw::Targets, Broken(Squared, Mistake::BadTarget(|&y| y < 0.0)));
}

#[test]
fn a_rounded_loss_that_says_it_is_v_shaped() {
    breaks(LossLaw::Curvature, Broken(Huber::new(1.0).unwrap(), Mistake::IsVShaped));
}

#[test]
fn log_odds_of_the_other_label() {
    breaks(LossLaw::Probability, Broken(Logistic, Mistake::LogOdds(|u| -u)));
}

#[test]
fn log_odds_without_a_probability() {
    breaks(LossLaw::Probability, Broken(Hinge, Mistake::LogOdds(|u| u)));
}

#[test]
fn a_rescaled_loss_that_keeps_its_old_bound() {
    let rescaled = Mistake::AtScale(|scale| {
        let bound = Mistake::Lipschitz(1e-3);
        Box::new(Broken(Huber::new(scale).unwrap(), bound))
    });
    breaks(LossLaw::Lipschitz, Broken(Huber::new(1e-3).unwrap(), rescaled));
}
