//! The loss under test, one row at a time.

use momfit_loss::Loss;

use super::LossCase;
use crate::Required;
use crate::violation::{Verdict, require};

/// One of a loss's methods on slices.
type Method<'a> = &'a dyn Fn(&[f64], &[f64], &mut [f64]);

/// A loss at one target.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub loss: &'a dyn Loss,
    pub y: f64,
    pub step: f64,
    pub margin: f64,
    pub tolerance: f64,
}

impl Subject<'_> {
    fn call(&self, u: f64, method: impl Fn(&[f64], &[f64], &mut [f64])) -> f64 {
        let mut out = [f64::NAN];
        method(&[u], &[self.y], &mut out);
        out[0]
    }

    pub fn value(&self, u: f64) -> f64 {
        self.call(u, |u, y, out| self.loss.values(u, y, out))
    }

    pub fn derivative(&self, u: f64) -> f64 {
        self.call(u, |u, y, out| self.loss.derivatives(u, y, out))
    }

    pub fn curvature(&self, u: f64) -> f64 {
        self.call(u, |u, y, out| self.loss.curvatures(u, y, out))
    }

    pub fn prox(&self, u: f64) -> f64 {
        self.call(u, |u, y, out| self.loss.prox(u, y, self.step, out))
    }

    pub fn conjugate(&self, slope: f64) -> f64 {
        self.call(slope, |s, y, out| self.loss.conjugates(s, y, out))
    }

    pub fn default_curvature(&self, u: f64) -> f64 {
        self.call(u, |u, y, out| Required(self.loss).curvatures(u, y, out))
    }

    pub fn default_conjugate(&self, slope: f64) -> f64 {
        self.call(slope, |s, y, out| Required(self.loss).conjugates(s, y, out))
    }

    /// The size against which a change in the prediction is measured.
    pub fn reach(&self, u: f64) -> f64 {
        1.0 + u.abs() + self.y.abs()
    }

    /// What counts as rounding in the value at `u`.
    pub fn slack(&self, u: f64) -> f64 {
        self.tolerance * (1.0 + self.value(u).abs() + self.derivative(u).abs() * self.reach(u))
    }
}

/// The law that lets all the others look at one row at a time.
pub(super) fn row_by_row(loss: &dyn Loss, case: &LossCase, tolerance: f64) -> Verdict {
    let (u, y): (Vec<f64>, Vec<f64>) = case.rows.iter().map(|row| (row.u, row.y)).collect();
    let mut slopes = vec![0.0; u.len()];
    loss.derivatives(&u, &y, &mut slopes);
    let compare = |name: &str, input: &[f64], method: Method<'_>| {
        let mut together = vec![1e3; input.len()];
        method(input, &y, &mut together);
        for (i, together) in together.into_iter().enumerate() {
            let mut out = [-1e3];
            method(&input[i..=i], &y[i..=i], &mut out);
            let [alone] = out;
            require!(
                alone.to_bits() == together.to_bits()
                    || (alone - together).abs() <= tolerance * alone.abs(),
                "{name} gives {together} for row {i} among the others, but {alone} alone"
            );
        }
        Ok(())
    };
    compare("values", &u, &|u, y, out| loss.values(u, y, out))?;
    compare("derivatives", &u, &|u, y, out| loss.derivatives(u, y, out))?;
    compare("curvatures", &u, &|u, y, out| loss.curvatures(u, y, out))?;
    compare("prox", &u, &|u, y, out| loss.prox(u, y, case.step, out))?;
    compare("conjugates", &slopes, &|s, y, out| loss.conjugates(s, y, out))
}
