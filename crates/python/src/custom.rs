//! Losses and norms written in Python. `_custom.py` wraps them and checks what they return.

use momfit::loss::{Loss, Target};
use momfit::norm::{Norm, Vectors};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::value_error;
use crate::watch::Watch;

/// A Python object, and the watch that keeps its exceptions.
pub struct Watched<'a, T> {
    pub parts: &'a T,
    pub watch: &'a Watch,
}

impl<T> Watched<'_, T> {
    /// Copies the array that `call` returns into `out`, or zeros once the fit has failed.
    fn fill(&self, out: &mut [f64], call: impl FnOnce(Python<'_>, &[f64]) -> PyResult<Py<PyAny>>) {
        let filled = self.watch.call(|py| {
            let answer: PyReadonlyArray1<'_, f64> = call(py, out)?.extract(py)?;
            let answer = answer.as_slice()?;
            if answer.len() != out.len() {
                return Err(value_error("a custom loss or norm returned the wrong length"));
            }
            out.copy_from_slice(answer);
            Ok(())
        });
        if filled.is_none() {
            out.fill(0.0);
        }
    }
}

#[derive(FromPyObject)]
pub struct CustomLoss {
    values: Py<PyAny>,
    derivatives: Py<PyAny>,
    is_smooth: bool,
    allows_trimming: bool,
    classifies: bool,
}

impl Watched<'_, CustomLoss> {
    fn apply(&self, method: &Py<PyAny>, u: &[f64], y: &[f64], out: &mut [f64]) {
        self.fill(out, |py, _| {
            method.call1(py, (PyArray1::from_slice(py, u), PyArray1::from_slice(py, y)))
        });
    }
}

impl Loss for Watched<'_, CustomLoss> {
    fn values(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        self.apply(&self.parts.values, predictions, targets, out);
    }

    fn derivatives(&self, predictions: &[f64], targets: &[f64], out: &mut [f64]) {
        self.apply(&self.parts.derivatives, predictions, targets, out);
    }

    fn is_smooth(&self) -> bool {
        self.parts.is_smooth
    }

    fn target(&self) -> Target {
        if self.parts.classifies { Target::Label } else { Target::Real }
    }

    fn allows_trimming(&self) -> bool {
        self.parts.allows_trimming
    }
}

#[derive(FromPyObject)]
pub struct CustomNorm {
    value: Py<PyAny>,
    prox: Py<PyAny>,
    null_space: Py<PyAny>,
    shares_scale: bool,
}

impl Norm for Watched<'_, CustomNorm> {
    fn value(&self, t: &[f64]) -> f64 {
        let value = &self.parts.value;
        let call = |py: Python<'_>| value.call1(py, (PyArray1::from_slice(py, t),))?.extract(py);
        self.watch.call(call).unwrap_or(0.0)
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        self.fill(v, |py, v| self.parts.prox.call1(py, (PyArray1::from_slice(py, v), step)));
    }

    fn null_space(&self, p: usize) -> Vectors {
        let call = |py: Python<'_>| self.parts.null_space.call1(py, (p,))?.extract(py);
        let rows: Vec<Vec<f64>> = self.watch.call(call).unwrap_or_default();
        let mut basis = Vectors::default();
        for row in rows {
            basis.push(row.into_iter().enumerate().filter(|&(_, entry)| entry != 0.0));
        }
        basis
    }

    fn shares_scale(&self) -> bool {
        self.parts.shares_scale
    }
}
