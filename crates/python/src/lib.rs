//! The native half of the `momfit` Python package. It converts, and computes nothing itself.

mod custom;
mod fit;
mod matrix;
mod model;
mod penalty;
mod results;
mod settings;
mod watch;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// The library's errors are all about the caller's input, and their messages name the cause.
fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A fold has no early exit, so it is vectorized.
fn all_finite(values: &[f64]) -> bool {
    values.iter().fold(true, |all, x| all & x.is_finite())
}

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::fit::{choose, fit, fit_classes, median_of_means, path};
    #[pymodule_export]
    use crate::model::{classes, decisions, find_levels, probabilities, read_model, write_model};
    #[pymodule_export]
    use crate::penalty::Penalty;
    #[pymodule_export]
    use crate::settings::loss_names;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
