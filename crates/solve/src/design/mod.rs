//! The one narrow interface through which solvers read the data.

mod column;
mod dense;
mod scaling;
mod span;
mod sparse;

use std::ops::Range;

pub use column::Column;
pub(crate) use column::{add_columns, column_dots};
pub use dense::{Dense, Element};
pub use span::Span;
pub use sparse::Sparse;

use crate::SolveError;
use crate::solution::support;

/// A matrix `X` with one row an observation: [`Dense`], [`Sparse`] or a [`Span`] of either.
///
/// Its results do not depend on what was asked before, so threads that share one get the same bits
/// in any order.
pub trait Design: Send + Sync {
    /// The number of rows.
    fn nrows(&self) -> usize;

    /// The number of columns.
    fn ncols(&self) -> usize;

    /// The number of stored entries, which is the cost of one pass.
    fn stored(&self) -> usize;

    /// Writes `X'v`. A column with an entry that is not finite gives a result that is not.
    fn correlate(&self, v: &[f64], out: &mut [f64]);

    /// These columns, for repeated use. One that cannot be borrowed from the caller's matrix is
    /// copied on first use, and kept for all threads.
    fn columns(&self, which: &[usize]) -> Vec<Column<'_>>;

    /// Shows each column of `range` with its index, and keeps no copy.
    fn visit(&self, range: Range<usize>, visitor: &mut dyn FnMut(usize, Column<'_>));

    /// The design whose column `j` is `(column j - centres[j]) / scales[j]`.
    ///
    /// Scales are positive; an infinite one makes the column zero. A sparse column stays sparse
    /// only if its centre is 0.
    ///
    /// # Panics
    /// If there is not one centre and one scale a column.
    fn scaled(&self, centres: &[f64], scales: &[f64]) -> Box<dyn Design + '_>;

    /// Writes `Xt`, reading only the columns where `t` is not zero.
    fn multiply(&self, t: &[f64], out: &mut [f64]) {
        let used = support(t);
        let factors: Vec<f64> = used.iter().map(|&j| t[j]).collect();
        out.fill(0.0);
        add_columns(out, &factors, self.columns(&used));
    }

    /// Writes `Xt` for a single use, and so keeps no copy of a column. Each row's terms are added in
    /// the order of the columns, to a sum that is kept finite, so every layout gives the same bits.
    fn evaluate(&self, t: &[f64], out: &mut [f64]) {
        evaluate_by_columns(self, t, out);
    }

    /// A copy of these distinct rows, in this order.
    fn select_rows(&self, rows: &[usize]) -> Box<dyn Design> {
        Box::new(Span::of_rows(self, rows))
    }

    /// Finds the first entry, column by column, that is NaN or infinite.
    fn check_finite(&self) -> Result<(), SolveError> {
        let mut products = vec![0.0; self.ncols()];
        self.correlate(&vec![0.0; self.nrows()], &mut products);
        let mut found = None;
        for column in (0..products.len()).filter(|&j| !products[j].is_finite()) {
            self.visit(column..column + 1, &mut |_, entries| {
                found = entries.entries().find(|(_, value)| !value.is_finite());
            });
            if let Some((row, value)) = found {
                return Err(SolveError::NonFinite { row, column, value });
            }
        }
        Ok(())
    }
}

fn evaluate_by_columns<D: Design + ?Sized>(design: &D, t: &[f64], out: &mut [f64]) {
    out.fill(0.0);
    for j in support(t) {
        design.visit(j..j + 1, &mut |_, column| {
            column.entries().for_each(|(i, x)| out[i] = add_finite(out[i], t[j] * x));
        });
    }
}

/// Terms that overflow in both directions give no NaN this way.
#[inline(always)]
fn add_finite(sum: f64, term: f64) -> f64 {
    (sum + term).clamp(f64::MIN, f64::MAX)
}
