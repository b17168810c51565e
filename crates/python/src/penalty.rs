//! A built-in norm on vectors of one length.

use momfit::norm::Norm;
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::settings::SplitSettings;
use crate::{all_finite, value_error};

#[pyclass(frozen, module = "momfit._native")]
pub struct Penalty {
    norm: Box<dyn Norm>,
    length: usize,
}

#[pymethods]
impl Penalty {
    #[new]
    fn new(settings: SplitSettings<'_>, length: usize) -> PyResult<Self> {
        let settings = settings.join()?;
        settings.validate().map_err(value_error)?;
        Ok(Self { norm: settings.build_norm(length).map_err(value_error)?, length })
    }

    fn value(&self, t: PyReadonlyArray1<'_, f64>) -> PyResult<f64> {
        Ok(self.norm.value(self.checked(t.as_slice()?)?))
    }

    fn dual(&self, g: PyReadonlyArray1<'_, f64>) -> PyResult<f64> {
        Ok(self.norm.dual(self.checked(g.as_slice()?)?))
    }

    /// Writes the prox of `v` to `out`, which is as long.
    fn prox_into(
        &self,
        mut out: PyReadwriteArray1<'_, f64>,
        v: PyReadonlyArray1<'_, f64>,
        step: f64,
    ) -> PyResult<()> {
        if !(0.0..f64::INFINITY).contains(&step) {
            return Err(value_error(format!("step must be finite and at least 0, but is {step}")));
        }
        let (out, v) = (out.as_slice_mut()?, v.as_slice()?);
        // A long vector is read once, to be both copied and checked.
        let copy = |finite: bool, (out, &x): (&mut f64, &f64)| {
            *out = x;
            finite & x.is_finite()
        };
        if !(out.iter_mut().zip(v).fold(true, copy) && out.len() == self.length) {
            self.checked(v)?;
        }
        self.norm.prox(out, step);
        Ok(())
    }
}

impl Penalty {
    fn checked<'a>(&self, v: &'a [f64]) -> PyResult<&'a [f64]> {
        if v.len() != self.length {
            return Err(value_error(format!(
                "expected {} entries, found {}",
                self.length,
                v.len()
            )));
        }
        if all_finite(v) {
            return Ok(v);
        }
        let index = v.iter().take_while(|x| x.is_finite()).count();
        Err(value_error(format!("the vector holds {} at index {index}", v[index])))
    }
}
