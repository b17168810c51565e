//! The design matrix.

use crate::column::{Column, entries};
use crate::{Error, Result, limits};

/// Indicators make a matrix sparse once they multiply its width by more than this: from there on
/// a sparse matrix is both smaller and faster to fit.
const SPARSE_GROWTH: usize = 4;
/// Up to this many entries a matrix stays dense, since it fits in the cache either way.
const ALWAYS_DENSE: usize = 1 << 18;

/// A matrix stored row by row.
#[derive(Clone, Debug, PartialEq)]
pub enum Matrix {
    /// Every entry.
    Dense {
        /// Entries in a row.
        width: usize,
        /// The rows, one after another.
        values: Vec<f64>,
    },
    /// Compressed sparse rows, with rising indices in each.
    Sparse {
        /// Columns.
        width: usize,
        /// Where each row starts in `indices` and `values`, and where the last one ends.
        starts: Vec<u32>,
        /// The column of each entry.
        indices: Vec<u32>,
        /// The entries.
        values: Vec<f64>,
    },
}

impl Matrix {
    /// The number of columns.
    pub fn width(&self) -> usize {
        let (Self::Dense { width, .. } | Self::Sparse { width, .. }) = self;
        *width
    }

    /// The stored entries of a row, as columns and values.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        let (indices, values) = match self {
            Self::Dense { width, values } => (None, &values[row * width..][..*width]),
            Self::Sparse { starts, indices, values, .. } => {
                let range = starts[row] as usize..starts[row + 1] as usize;
                (Some(&indices[range.clone()]), &values[range])
            }
        };
        values
            .iter()
            .enumerate()
            .map(move |(k, &value)| (indices.map_or(k, |indices| indices[k] as usize), value))
    }

    /// Spreads rows of one cell a column into features, within the same allocation.
    pub(crate) fn expand(mut cells: Vec<f64>, rows: usize, columns: &[Column]) -> Result<Self> {
        let narrow = columns.len();
        let width = columns.iter().map(Column::width).sum();
        if width > SPARSE_GROWTH * narrow && rows * width > ALWAYS_DENSE {
            return Self::compress(cells, rows, columns, width);
        }
        if columns.iter().any(|column| matches!(column, Column::Category { .. })) {
            cells.reserve_exact(rows * (width - narrow));
            cells.resize(rows * width, 0.0);
            let mut row = vec![0.0; narrow];
            // Last row first, so that none is overwritten before it has moved.
            for i in (0..rows).rev() {
                row.copy_from_slice(&cells[i * narrow..][..narrow]);
                let features = &mut cells[i * width..][..width];
                features.fill(0.0);
                entries(columns, &row).for_each(|(feature, value)| features[feature] = value);
            }
        }
        cells.shrink_to_fit();
        Ok(Self::Dense { width, values: cells })
    }

    fn compress(
        mut values: Vec<f64>,
        rows: usize,
        columns: &[Column],
        width: usize,
    ) -> Result<Self> {
        let narrow = columns.len();
        if values.len().max(width) > limits::ENTRIES {
            return Err(Error::TooLarge {
                line: rows,
                what: "sparse entries",
                limit: limits::ENTRIES,
            });
        }
        let (mut starts, mut indices, mut row) = (vec![0], Vec::new(), vec![0.0; narrow]);
        for i in 0..rows {
            row.copy_from_slice(&values[i * narrow..][..narrow]);
            for (feature, value) in entries(columns, &row).filter(|(_, value)| *value != 0.0) {
                values[indices.len()] = value;
                indices.push(feature as u32);
            }
            starts.push(indices.len() as u32);
        }
        values.truncate(indices.len());
        values.shrink_to_fit();
        Ok(Self::Sparse { width, starts, indices, values })
    }
}
