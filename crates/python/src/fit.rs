//! Fits and paths, from a request of Python's to plain dictionaries and arrays.

use momfit::{Classes, Data, Design, Error, Fitter, Label, Lambdas, Predictor};
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::custom::{CustomLoss, CustomNorm, Watched};
use crate::matrix::Matrix;
use crate::results::{PathArrays, failure, fit_dict, path_arrays};
use crate::settings::SplitSettings;
use crate::value_error;
use crate::watch::Watch;

/// All that a fit needs, as `_estimator.py` gathers it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request<'py> {
    settings: SplitSettings<'py>,
    matrix: Matrix<'py>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    loss: Option<CustomLoss>,
    norm: Option<CustomNorm>,
    on_progress: Option<Bound<'py, PyAny>>,
}

impl Request<'_> {
    /// Does `work` with the fitter, the design and the weights, and without the interpreter lock.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Fitter<'_>, &dyn Design, Option<&[f64]>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (settings, design) = (self.settings.join()?, self.matrix.design()?);
        let weights = self.weights.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let watch = &Watch::new(self.on_progress.clone().map(Bound::unbind));
        let loss = self.loss.as_ref().map(|parts| Watched { parts, watch });
        let norm = self.norm.as_ref().map(|parts| Watched { parts, watch });
        let fitter = Fitter::new(&settings).observer(watch);
        let fitter = loss.as_ref().map_or(fitter, |loss| fitter.loss(loss));
        let fitter = norm.as_ref().map_or(fitter, |norm| fitter.norm(norm));
        watch.run(py, settings.threads, || work(fitter, &*design, weights))
    }
}

#[pyfunction]
pub fn fit<'py>(
    py: Python<'py>,
    request: Request<'py>,
    targets: PyReadonlyArray1<'py, f64>,
) -> PyResult<Bound<'py, PyDict>> {
    let targets = targets.as_slice()?;
    let fit =
        request.run(py, |fitter, design, weights| fitter.fit(Data { design, targets, weights }));
    fit_dict(py, fit?)
}

/// `names` serve error messages alone.
#[pyfunction]
pub fn fit_classes<'py>(
    py: Python<'py>,
    request: Request<'py>,
    names: Vec<String>,
    positions: PyReadonlyArray1<'py, usize>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let labels = names.into_iter().map(Label::Word).collect();
    let classes = Classes::new(labels, positions.to_vec()?).map_err(value_error)?;
    let fits =
        request.run(py, |fitter, design, weights| fitter.fit_classes(design, &classes, weights));
    fits?.into_iter().map(|fit| fit_dict(py, fit)).collect()
}

#[derive(FromPyObject)]
pub enum Alphas<'py> {
    Given(PyReadonlyArray1<'py, f64>),
    Automatic(usize, f64),
}

/// The path, and why its first fit that did not converge failed to.
#[pyfunction]
pub fn path<'py>(
    py: Python<'py>,
    request: Request<'py>,
    targets: PyReadonlyArray1<'py, f64>,
    alphas: Alphas<'py>,
) -> PyResult<(PathArrays<'py>, Option<String>)> {
    let targets = targets.as_slice()?;
    let lambdas = match &alphas {
        Alphas::Given(all) => Lambdas::Given(all.as_slice()?),
        &Alphas::Automatic(count, ratio) => Lambdas::Automatic { count, ratio },
    };
    let path = request.run(py, |fitter, design, weights| {
        fitter.path(Data { design, targets, weights }, lambdas)
    })?;
    Ok((path_arrays(py, &path), path.iter().find_map(|point| failure(point.status))))
}

/// The position of the candidate, a pair of coefficients and intercept, that wins a tournament.
#[pyfunction]
pub fn choose(
    py: Python<'_>,
    request: Request<'_>,
    targets: PyReadonlyArray1<'_, f64>,
    candidates: Vec<(Vec<f64>, f64)>,
) -> PyResult<usize> {
    let targets = targets.as_slice()?;
    let predictor = |(coefficients, intercept)| Predictor { intercept, coefficients };
    let candidates: Vec<Predictor> = candidates.into_iter().map(predictor).collect();
    request.run(py, |fitter, design, weights| {
        Ok(fitter.choose(Data { design, targets, weights }, &candidates)?.winner)
    })
}

#[pyfunction]
pub fn median_of_means(
    values: PyReadonlyArray1<'_, f64>,
    blocks: usize,
    seed: u64,
) -> PyResult<f64> {
    momfit::median::median_of_means(values.as_slice()?, blocks, seed).map_err(value_error)
}
