//! NumPy and SciPy matrices as designs, without a copy.

use momfit::solve::faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use momfit::solve::faer::{Index, MatRef};
use momfit::solve::{Dense, Design, Element, Sparse};
use momfit::{Error, Predictor};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::{all_finite, value_error};

/// A matrix as `_inputs.py` hands it over.
#[derive(FromPyObject)]
pub enum Matrix<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
    Sparse32(Compressed<'py, u32>),
    Sparse64(Compressed<'py, usize>),
}

impl Matrix<'_> {
    pub fn design(&self) -> PyResult<Box<dyn Design + '_>> {
        Ok(match self {
            Self::Double(array) => Box::new(dense(array)?),
            Self::Single(array) => Box::new(dense(array)?),
            Self::Sparse32(matrix) => Box::new(matrix.design()?),
            Self::Sparse64(matrix) => Box::new(matrix.design()?),
        })
    }

    /// The way to evaluate predictors of `width` columns at the rows.
    pub fn evaluator(&self, width: usize) -> PyResult<Evaluator<'_>> {
        let by_rows = match self {
            Self::Sparse32(matrix) => matrix.by_rows(width)?,
            Self::Sparse64(matrix) => matrix.by_rows(width)?,
            _ => None,
        };
        by_rows.map(Ok).unwrap_or_else(|| {
            let design = self.design()?;
            Ok(Box::new(move |predictor| predictor.predict(&*design)))
        })
    }
}

pub type Evaluator<'a> = Box<dyn Fn(&Predictor) -> Result<Vec<f64>, Error> + Sync + 'a>;

fn dense<'a, T: Element + numpy::Element>(
    array: &'a PyReadonlyArray2<'_, T>,
) -> PyResult<Dense<'a, T>> {
    let (entries, n, p) = (array.as_slice()?, array.shape()[0], array.shape()[1]);
    Ok(Dense::new(match array.is_fortran_contiguous() {
        true => MatRef::from_column_major_slice(entries, n, p),
        false => MatRef::from_row_major_slice(entries, n, p),
    }))
}

/// A CSC or CSR matrix in canonical form. A line is a column of the first, or a row of the second.
#[derive(FromPyObject)]
pub struct Compressed<'py, I: numpy::Element> {
    by_columns: bool,
    line_length: usize,
    starts: PyReadonlyArray1<'py, I>,
    indices: PyReadonlyArray1<'py, I>,
    values: PyReadonlyArray1<'py, f64>,
}

impl<I: Index + numpy::Element> Compressed<'_, I> {
    fn design(&self) -> PyResult<Sparse<'_>> {
        let lines = self.lines()?;
        match self.by_columns {
            true => Sparse::from_columns(lines),
            false => Sparse::from_rows(lines.transpose()),
        }
        .map_err(value_error)
    }

    /// Sound CSR rows need no design, whose transposition takes ten times as long as they do.
    fn by_rows(&self, width: usize) -> PyResult<Option<Evaluator<'_>>> {
        if self.by_columns || self.line_length != width || !all_finite(self.values.as_slice()?) {
            return Ok(None);
        }
        let rows = self.lines()?;
        let entries = move |i| rows.row_idx_of_col(i).zip(rows.val_of_col(i).iter().copied());
        Ok(Some(Box::new(move |predictor| {
            Ok((0..rows.ncols()).map(|i| predictor.predict_entries(entries(i))).collect())
        })))
    }

    /// The matrix whose columns are the lines.
    #[expect(unsafe_code, reason = "faer's own check panics, and costs several passes of a fit")]
    fn lines(&self) -> PyResult<SparseColMatRef<'_, I, f64>> {
        let starts = self.starts.as_slice()?;
        let (indices, values) = (self.indices.as_slice()?, self.values.as_slice()?);
        let limit = I::MAX.zx().min(self.line_length);
        let outside = indices.iter().copied().max().filter(|index| index.zx() >= limit);
        if let Some(index) = outside {
            let index = index.to_signed();
            return Err(value_error(format!(
                "sparse X has the index {index:?}, outside its shape"
            )));
        }
        let ends_inside = starts.last().is_some_and(|end| end.zx() <= indices.len());
        let fits = self.line_length.max(starts.len()).max(indices.len()) <= I::MAX.zx() / 2;
        if !(starts.is_sorted() && ends_inside && fits && indices.len() == values.len()) {
            return Err(value_error("the indptr, indices and data of sparse X do not agree"));
        }
        let count = starts.len() - 1;
        // SAFETY: the sizes fit the index type, the starts rise and end within the indices, and
        // every index is below the length of a line.
        let pattern = unsafe {
            SymbolicSparseColMatRef::new_unchecked(self.line_length, count, starts, None, indices)
        };
        Ok(SparseColMatRef::new(pattern, values))
    }
}
