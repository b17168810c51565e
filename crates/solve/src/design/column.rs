//! One column of a design.

use std::borrow::Borrow;

use crate::linalg::{add_scaled, add_several, dot, dots, gathered_dot, simd, weighted_moments};

/// How many dense columns share one pass over a vector.
pub(super) const BATCH: usize = 4;

/// A borrowed column of a [`Design`](crate::Design).
#[derive(Clone, Copy, Debug)]
pub enum Column<'a> {
    /// Every entry.
    Dense(&'a [f64]),
    /// `factor * values[k]` in row `rows[k]`, and 0 elsewhere.
    Sparse {
        /// Distinct rows, in any order.
        rows: &'a [u32],
        /// The entries before scaling.
        values: &'a [f64],
        /// Their common factor.
        factor: f64,
    },
}

impl<'a> Column<'a> {
    /// The number of stored entries.
    pub fn stored(&self) -> usize {
        match self {
            Self::Dense(values) | Self::Sparse { values, .. } => values.len(),
        }
    }

    /// The row and value of each stored entry.
    pub fn entries(self) -> impl ExactSizeIterator<Item = (usize, f64)> + 'a {
        (0..self.stored()).map(move |k| match self {
            Self::Dense(values) => (k, values[k]),
            Self::Sparse { rows, values, factor } => (rows[k] as usize, factor * values[k]),
        })
    }

    /// The inner product with `v`.
    #[inline]
    pub fn dot(&self, v: &[f64]) -> f64 {
        match *self {
            Self::Dense(values) => dot(values, v),
            Self::Sparse { rows, values, factor } => factor * gathered_dot(rows, values, v),
        }
    }

    /// Adds `multiple` times the column to `out`.
    #[inline]
    pub fn add_to(&self, out: &mut [f64], multiple: f64) {
        match *self {
            Self::Dense(values) => add_scaled(out, multiple, values),
            Self::Sparse { rows, values, factor } => {
                let multiple = multiple * factor;
                rows.iter().zip(values).for_each(|(&i, x)| out[i as usize] += multiple * x);
            }
        }
    }

    /// Adds `multiple * weights[i] * x[i]` to each `out[i]`. The weight is applied first, so that
    /// an entry of weight 0 cannot overflow.
    #[inline]
    pub(crate) fn add_weighted(&self, out: &mut [f64], multiple: f64, weights: &[f64]) {
        match *self {
            Self::Dense(values) => simd(
                #[inline(always)]
                move || {
                    for ((out, x), w) in out.iter_mut().zip(values).zip(weights) {
                        *out += w * x * multiple;
                    }
                },
            ),
            Self::Sparse { rows, values, factor } => {
                let multiple = multiple * factor;
                for (&i, x) in rows.iter().zip(values) {
                    out[i as usize] += weights[i as usize] * x * multiple;
                }
            }
        }
    }

    /// The weighted sums of `x - shift` and of its square. A sparse column takes no shift.
    pub fn moments(&self, weights: &[f64], shift: f64) -> (f64, f64) {
        match *self {
            Self::Dense(values) => weighted_moments(values, weights, shift),
            Self::Sparse { rows, values, factor } => {
                rows.iter().zip(values).fold((0.0, 0.0), |(first, second), (&i, x)| {
                    let weighted = weights[i as usize] * x * factor;
                    (first + weighted, second + weighted * x * factor)
                })
            }
        }
    }

    pub(crate) fn as_dense(&self) -> Option<&'a [f64]> {
        match *self {
            Self::Dense(values) => Some(values),
            Self::Sparse { .. } => None,
        }
    }
}

fn dense_batch<'a>(columns: &[Column<'a>]) -> Option<[&'a [f64]; BATCH]> {
    match *columns {
        [Column::Dense(a), Column::Dense(b), Column::Dense(c), Column::Dense(d)] => {
            Some([a, b, c, d])
        }
        _ => None,
    }
}

/// Writes the inner product of each column with `v`.
pub(crate) fn column_dots(columns: &[Column<'_>], v: &[f64], out: &mut [f64]) {
    for (columns, out) in columns.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
        match dense_batch(columns) {
            Some(batch) => out.copy_from_slice(&dots(batch, v)),
            None => columns.iter().zip(out).for_each(|(column, out)| *out = column.dot(v)),
        }
    }
}

/// Adds `sum factors[k] * columns[k]` to `out`, skipping the factors that are 0.
pub(crate) fn add_columns<'a>(
    out: &mut [f64],
    factors: &[f64],
    columns: impl IntoIterator<Item = impl Borrow<Column<'a>>>,
) {
    let (mut batch, mut multiples, mut held) = ([&[][..]; BATCH], [0.0; BATCH], 0);
    for (column, &factor) in columns.into_iter().zip(factors).filter(|&(_, &factor)| factor != 0.0)
    {
        let column = *column.borrow();
        let Column::Dense(values) = column else {
            column.add_to(out, factor);
            continue;
        };
        (batch[held], multiples[held]) = (values, factor);
        held = (held + 1) % BATCH;
        if held == 0 {
            add_several(out, multiples, batch);
        }
    }
    (0..held).for_each(|k| add_scaled(out, multiples[k], batch[k]));
}
