//! The library's results under the names that the Python package gives them.

use momfit::{Candidate, Fit, PathPoint, Status, Validation};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// What happened in place of convergence.
pub fn failure(status: Status) -> Option<String> {
    (status != Status::Converged).then(|| status.to_string())
}

pub fn fit_dict(py: Python<'_>, fit: Fit) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("coef", fit.predictor.coefficients.into_pyarray(py))?;
    dict.set_item("intercept", fit.predictor.intercept)?;
    dict.set_item("alpha", fit.lambda)?;
    dict.set_item("n_blocks", fit.blocks)?;
    dict.set_item("delta", fit.delta)?;
    dict.set_item("relaxation", fit.relaxation)?;
    dict.set_item("margin", fit.margin)?;
    dict.set_item("step", fit.step)?;
    dict.set_item("tournament", fit.tournament.map(|record| record.to_string()))?;
    dict.set_item("failure", failure(fit.status))?;
    dict.set_item("dual_gap", fit.dual_gap)?;
    dict.set_item("n_iter", fit.iterations)?;
    dict.set_item("outlier_score", fit.outlier_scores.into_pyarray(py))?;
    dict.set_item("outlier_mask", fit.outliers.into_pyarray(py))?;
    dict.set_item("cv_results", fit.validation.map(|v| validation_dict(py, &v)).transpose()?)?;
    dict.set_item("path", (!fit.path.is_empty()).then(|| path_arrays(py, &fit.path)))?;
    Ok(dict)
}

fn validation_dict<'py>(py: Python<'py>, validation: &Validation) -> PyResult<Bound<'py, PyDict>> {
    let (dict, candidates) = (PyDict::new(py), &validation.candidates);
    let column = |part: fn(&Candidate) -> f64| PyArray1::from_iter(py, candidates.iter().map(part));
    dict.set_item("alpha", column(|candidate| candidate.lambda))?;
    dict.set_item("relaxation", column(|candidate| candidate.relaxation))?;
    dict.set_item("n_blocks", PyArray1::from_iter(py, candidates.iter().map(|c| c.blocks as i64)))?;
    dict.set_item("loss", column(|candidate| candidate.score))?;
    dict.set_item("standard_error", column(|candidate| candidate.standard_error))?;
    let chosen = (0..candidates.len()).map(|position| position == validation.chosen);
    dict.set_item("chosen", PyArray1::from_iter(py, chosen))?;
    for fold in 0..candidates.iter().map(|c| c.fold_scores.len()).min().unwrap_or(0) {
        let scores = candidates.iter().map(|candidate| candidate.fold_scores[fold]);
        dict.set_item(format!("split{fold}_loss"), PyArray1::from_iter(py, scores))?;
    }
    Ok(dict)
}

/// The fields of `Path` in `_path.py`.
#[derive(IntoPyObject)]
pub struct PathArrays<'py> {
    alphas: Bound<'py, PyArray1<f64>>,
    intercepts: Bound<'py, PyArray1<f64>>,
    _width: usize,
    _counts: Vec<usize>,
    _columns: Bound<'py, PyArray1<usize>>,
    _values: Bound<'py, PyArray1<f64>>,
}

pub fn path_arrays<'py>(py: Python<'py>, path: &[PathPoint]) -> PathArrays<'py> {
    PathArrays {
        alphas: PyArray1::from_iter(py, path.iter().map(|point| point.lambda)),
        intercepts: PyArray1::from_iter(py, path.iter().map(|point| point.intercept)),
        _width: path.first().map_or(0, |point| point.width),
        _counts: path.iter().map(|point| point.support.len()).collect(),
        _columns: PyArray1::from_iter(py, path.iter().flat_map(|point| &point.support).copied()),
        _values: PyArray1::from_iter(py, path.iter().flat_map(|point| &point.values).copied()),
    }
}
