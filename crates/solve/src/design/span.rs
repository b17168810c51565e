//! A design that is made from the columns or rows of another.

use std::ops::Range;

use momfit_norm::Vectors;

use super::scaling::Scaling;
use super::{Column, Design, add_columns, column_dots};

/// The design `XB`: each column is a combination of the columns of another design.
///
/// Fitting on the span of a [`Face`](momfit_norm::Face) keeps the support, clusters or segments
/// that a norm found. Unit vectors borrow their column, and sums of sparse columns stay sparse.
pub struct Span<'a> {
    nrows: usize,
    columns: Vec<Held<'a>>,
}

enum Held<'a> {
    Borrowed(Column<'a>),
    Dense(Vec<f64>),
    Sparse(Vec<u32>, Vec<f64>),
}

impl Held<'_> {
    fn view(&self) -> Column<'_> {
        match self {
            Self::Borrowed(column) => *column,
            Self::Dense(values) => Column::Dense(values),
            Self::Sparse(rows, values) => Column::Sparse { rows, values, factor: 1.0 },
        }
    }

    /// The sum of sparse `parts`. `scratch` is all zeros before and after.
    fn sparse_sum(parts: &[Column<'_>], factors: &[f64], scratch: &mut [f64]) -> Self {
        add_columns(scratch, factors, parts);
        let take = |(i, _)| (i as u32, std::mem::take(&mut scratch[i]));
        let entries = parts.iter().flat_map(|part| part.entries()).map(take);
        let (rows, values) =
            entries.filter(|&(_, x)| x != 0.0).map(|(i, x)| (i, finite(x))).unzip();
        Self::Sparse(rows, values)
    }
}

/// Sums of huge entries are kept finite, so that a weight of 0 always cancels them.
fn finite(x: f64) -> f64 {
    if x.is_finite() { x } else { f64::MAX.copysign(x) }
}

impl<'a> Span<'a> {
    /// The columns `design * basis[k]`.
    pub fn new(design: &'a dyn Design, basis: &Vectors) -> Self {
        Self::combining(design.nrows(), basis, design.columns(basis.indices()))
    }

    /// The same from `parts`, the column of each entry of `basis`.
    pub(crate) fn combining(nrows: usize, basis: &Vectors, parts: Vec<Column<'a>>) -> Self {
        let (mut rest, mut scratch) = (&parts[..], Vec::new());
        let combine = |(_, factors): (&[usize], &[f64])| {
            let own;
            (own, rest) = rest.split_at(factors.len());
            if factors == [1.0] {
                Held::Borrowed(own[0])
            } else if own.iter().map(Column::stored).sum::<usize>() < nrows {
                scratch.resize(nrows, 0.0);
                Held::sparse_sum(own, factors, &mut scratch)
            } else {
                let mut values = vec![0.0; nrows];
                add_columns(&mut values, factors, own);
                values.iter_mut().for_each(|x| *x = finite(*x));
                Held::Dense(values)
            }
        };
        Self { nrows, columns: basis.iter().map(combine).collect() }
    }

    pub(super) fn of_rows<D: Design + ?Sized>(design: &D, rows: &[usize]) -> Self {
        let mut places = vec![None; design.nrows()];
        rows.iter().enumerate().for_each(|(place, &i)| places[i] = Some(place as u32));
        let mut columns = Vec::with_capacity(design.ncols());
        design.visit(0..design.ncols(), &mut |_, column| {
            columns.push(match column {
                Column::Dense(values) => Held::Dense(rows.iter().map(|&i| values[i]).collect()),
                Column::Sparse { .. } => {
                    let (rows, values) =
                        column.entries().filter_map(|(i, x)| Some((places[i]?, x))).unzip();
                    Held::Sparse(rows, values)
                }
            });
        });
        Self { nrows: rows.len(), columns }
    }

    pub(super) fn of_dense(nrows: usize, columns: Vec<Vec<f64>>) -> Self {
        Self { nrows, columns: columns.into_iter().map(Held::Dense).collect() }
    }

    /// All columns.
    pub(crate) fn all(&self) -> Vec<Column<'_>> {
        self.columns.iter().map(Held::view).collect()
    }
}

impl Design for Span<'_> {
    fn nrows(&self) -> usize {
        self.nrows
    }

    fn ncols(&self) -> usize {
        self.columns.len()
    }

    fn stored(&self) -> usize {
        self.columns.iter().map(|column| column.view().stored()).sum()
    }

    fn correlate(&self, v: &[f64], out: &mut [f64]) {
        column_dots(&self.all(), v, out);
    }

    fn columns(&self, which: &[usize]) -> Vec<Column<'_>> {
        which.iter().map(|&j| self.columns[j].view()).collect()
    }

    fn visit(&self, range: Range<usize>, visitor: &mut dyn FnMut(usize, Column<'_>)) {
        range.for_each(|j| visitor(j, self.columns[j].view()));
    }

    fn scaled(&self, centres: &[f64], scales: &[f64]) -> Box<dyn Design + '_> {
        let scaling = Scaling::default().then(self.ncols(), centres, scales);
        let columns = self.columns.iter().enumerate().map(|(j, column)| {
            match (column.view(), scaling.of(j)) {
                (Column::Sparse { rows, values, factor }, map) if map.centre == 0.0 => {
                    Held::Borrowed(Column::Sparse { rows, values, factor: factor * map.factor })
                }
                (column, map) => Held::Dense(map.fill(column, self.nrows)),
            }
        });
        Box::new(Span { nrows: self.nrows, columns: columns.collect() })
    }
}
