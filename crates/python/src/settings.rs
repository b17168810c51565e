//! Python's dictionaries as the library's serde types.

use momfit::{LossKind, Settings};
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pythonize::Depythonizer;
use serde::de::DeserializeOwned;

use crate::value_error;

/// Reads `object` by the field names of `T`. An error begins with the field that caused it.
pub fn deserialize<T: DeserializeOwned>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut Depythonizer::from_object(object)).map_err(value_error)
}

/// Settings whose two long vectors come as arrays, which is far quicker than through serde.
#[derive(FromPyObject)]
pub struct SplitSettings<'py> {
    fields: Bound<'py, PyAny>,
    groups: Option<PyReadonlyArray1<'py, usize>>,
    penalty_weights: Option<PyReadonlyArray1<'py, f64>>,
}

impl SplitSettings<'_> {
    pub fn join(&self) -> PyResult<Settings> {
        Ok(Settings {
            groups: self.groups.as_ref().map(|array| array.to_vec()).transpose()?,
            penalty_weights: self
                .penalty_weights
                .as_ref()
                .map(|array| array.to_vec())
                .transpose()?,
            ..deserialize(&self.fields)?
        })
    }
}

/// The built-in losses for classes, or those for numbers.
#[pyfunction]
pub fn loss_names(classifies: bool) -> Vec<&'static str> {
    let suitable = LossKind::ALL.iter().filter(|loss| loss.classifies() == classifies);
    suitable.map(|loss| loss.name()).collect()
}
