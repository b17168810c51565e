//! Prediction, and the model file.

use momfit::{Error, LossKind, Model, Predictor, Settings};
use momfit_table::Lookup;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::matrix::Matrix;
use crate::settings::{SplitSettings, deserialize};
use crate::value_error;

/// One row for each row of `matrix`, and one column for each row of `coefficients`.
#[pyfunction]
pub fn decisions<'py>(
    py: Python<'py>,
    matrix: Matrix<'py>,
    coefficients: PyReadonlyArray2<'py, f64>,
    intercepts: Vec<f64>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let coefficients = coefficients.as_array();
    let evaluate = matrix.evaluator(coefficients.ncols())?;
    let predict = || {
        let rows = coefficients.rows().into_iter().zip(intercepts);
        let predictors =
            rows.map(|(row, intercept)| Predictor { intercept, coefficients: row.to_vec() });
        let columns = predictors.map(|predictor| evaluate(&predictor));
        let columns = columns.collect::<Result<Vec<_>, Error>>()?;
        let rows = columns.first().map_or(0, Vec::len);
        Ok(Array2::from_shape_fn((rows, columns.len()), |(i, k)| columns[k][i]))
    };
    Ok(py.detach(predict).map_err(|error: Error| value_error(error))?.into_pyarray(py))
}

/// The position of each row's likeliest class.
#[pyfunction]
pub fn classes<'py>(
    decisions: PyReadonlyArray2<'py, f64>,
) -> PyResult<Bound<'py, PyArray1<usize>>> {
    let (model, rows) = (logistic(), decisions.as_slice()?.chunks(decisions.shape()[1]));
    Ok(PyArray1::from_iter(decisions.py(), rows.map(|row| model.class(row))))
}

/// The probabilities of the classes, row after row.
#[pyfunction]
pub fn probabilities<'py>(
    decisions: PyReadonlyArray2<'py, f64>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (model, rows) = (logistic(), decisions.as_slice()?.chunks(decisions.shape()[1]));
    Ok(PyArray1::from_iter(
        decisions.py(),
        rows.filter_map(|row| model.probabilities(row)).flatten(),
    ))
}

/// A model with no coefficients, which is all that it takes to read decisions.
fn logistic() -> Model {
    Model::new(&Settings { loss: LossKind::Logistic, ..Settings::default() }, &[], &[])
}

/// The level that each cell spells, by the rules that the command reads a table with.
#[pyfunction]
pub fn find_levels(levels: Vec<String>, cells: Vec<String>) -> PyResult<Vec<Option<usize>>> {
    let lookup = Lookup::new(levels.iter());
    cells.iter().map(|cell| lookup.find(cell.as_bytes(), 0).map_err(value_error)).collect()
}

#[pyfunction]
pub fn read_model<'py>(py: Python<'py>, json: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &Model::from_json(json).map_err(value_error)?)?)
}

/// `parts` has the fields of a model, and its `settings` are replaced.
#[pyfunction]
pub fn write_model(settings: SplitSettings<'_>, parts: &Bound<'_, PyAny>) -> PyResult<String> {
    let settings = Model::new(&settings.join()?, &[], &[]).settings;
    let model = Model { settings, ..deserialize(parts)? };
    model.check().map_err(value_error)?;
    Ok(model.to_json())
}
