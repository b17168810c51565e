//! The default fit with a third party's parts, which have the required methods alone.

use momfit::loss::{Hinge, Target};
use momfit::{Fitter, Loss, Model, Norm};

use crate::support::*;

struct BareL1;

impl Norm for BareL1 {
    fn value(&self, t: &[f64]) -> f64 {
        t.iter().map(|t| t.abs()).sum()
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        v.iter_mut().for_each(|v| *v -= v.clamp(-step, step));
    }
}

/// A loss from its value and derivative at one row.
struct Pointwise(fn(f64, f64) -> (f64, f64));

impl Loss for Pointwise {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        (0..out.len()).for_each(|i| out[i] = self.0(predictions[i], targets[i]).0);
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        (0..out.len()).for_each(|i| out[i] = self.0(predictions[i], targets[i]).1);
    }

    fn is_smooth(&self) -> bool {
        true
    }
}

#[test]
fn a_bare_norm_and_loss_get_the_default_fit() {
    let mut table = Table::gaussian(150, 8, 0);
    (0..15).for_each(|i| table.y[i] += 30.0);
    let pseudo_huber = Pointwise(|u, y| ((u - y).hypot(1.0) - 1.0, (u - y) / (u - y).hypot(1.0)));
    let fit = Fitter::new(&auto())
        .norm(&BareL1)
        .loss(&pseudo_huber)
        .fit(table.data(&table.dense()))
        .unwrap();
    assert_near(
        &fit.predictor.coefficients,
        &[2.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        0.15,
        "slopes",
    );
    assert!(fit.converged() && fit.outliers[..15].iter().all(|&flag| flag));
}

#[test]
fn a_loss_that_is_not_of_the_residual_is_judged_by_its_deviance() {
    let (mut table, mut draw) = (Table::gaussian(300, 4, 1), Draws::new(2));
    for i in 0..300 {
        let rate = (3.0 + 0.5 * table.x[(i, 0)]).exp();
        table.y[i] =
            if i < 15 { 400.0 } else { (rate + rate.sqrt() * draw.normal()).round().max(1.0) };
    }
    let poisson = Pointwise(|u, y| ((u.exp() - y - y * (u - y.ln())).max(0.0), u.exp() - y));
    let fit = Fitter::new(&auto()).loss(&poisson).fit(table.data(&table.dense())).unwrap();
    assert_near(&fit.predictor.coefficients, &[0.5, 0.0, 0.0, 0.0], 0.05, "slopes");
    assert!(fit.outliers[..15].iter().all(|&flag| flag) && fit.outlier_rows().len() < 21);
}

/// `exp(-y u)`, whose minimizer is half the log-odds.
struct Exponential;

impl Loss for Exponential {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        (0..out.len()).for_each(|i| out[i] = (-targets[i] * predictions[i]).exp());
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        self.values(predictions, targets, out);
        out.iter_mut().zip(targets).for_each(|(out, y)| *out *= -y);
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn target(&self) -> Target {
        Target::Label
    }

    fn probability(&self, prediction: f64) -> Option<f64> {
        Some(1.0 / (1.0 + (-2.0 * prediction).exp()))
    }
}

#[test]
fn a_loss_gives_probabilities_by_its_own_link() {
    let labels = (0..12).map(|i| if i < 9 { 1.0 } else { -1.0 });
    let table = Table::new(Table::gaussian(12, 2, 0).x, labels);
    let settings = plain(momfit::LossKind::Logistic, 10.0);
    let fit = Fitter::new(&settings).loss(&Exponential).fit(table.data(&table.dense())).unwrap();
    let shares = |decisions: &[f64]| Model::probabilities_under(&Exponential, decisions).unwrap();
    assert_near(&shares(&[fit.predictor.intercept]), &[0.25, 0.75], 1e-6, "the null model");
    assert_near(&shares(&[0.0, 1e3, -1e3]), &[1.0 / 3.0, 2.0 / 3.0, 0.0], 1e-12, "three classes");
    assert_eq!(shares(&[1e3]), [0.0, 1.0]);
    assert_eq!(Model::probabilities_under(&Hinge, &[1.0]), None);
}
