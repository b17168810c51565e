//! Robust centres and scales of the columns, and the lengths of the rows in those units.

use momfit_median::{MAD_TO_SIGMA, median_in_place};
use momfit_solve::{Column, Design, SolveError};

use super::Scaling;
use crate::rows::{finite, gather, present, thin};
use crate::scan::{Keeps, scan};
use crate::units::typical_deviation;
use crate::{Error, Task};

/// The rows from which a column's median and MAD are taken. They give the MAD to about 5%, and
/// both only set the units in which the column is seen.
const SAMPLE: usize = 500;

/// Of a column that seldom leaves its centre, this many rows that do are noted, so that a sample
/// of the rows can show its effect.
const WITNESSES: usize = 32;

/// Where the bulk of each column lies, and how far each row is from that bulk.
#[derive(Clone, Debug)]
pub struct Profile {
    centres: Vec<f64>,
    spreads: Vec<f64>,
    leverages: Vec<f64>,
    witnesses: Vec<usize>,
}

/// The part of a profile that some of the columns give.
struct Piece {
    centres_and_spreads: Vec<(f64, f64)>,
    squared_lengths: Vec<f64>,
    is_witness: Vec<bool>,
    filled: Vec<f64>,
}

impl Profile {
    /// Measures the rows of positive weight, and checks that the design is finite.
    pub fn new(task: &Task<'_>) -> Result<Self, Error> {
        Self::of(task.design, task.weights, Some(task))
    }

    fn of(design: &dyn Design, weights: &[f64], task: Option<&Task<'_>>) -> Result<Self, Error> {
        design.check_finite()?;
        let (n, rows) = (design.nrows(), present(weights));
        let sample = thin(&rows, SAMPLE);
        let start = || Piece {
            centres_and_spreads: Vec::new(),
            squared_lengths: vec![0.0; n],
            is_witness: vec![false; n],
            filled: Vec::new(),
        };
        let pieces = scan(design, task, Keeps::RowSums, start, |piece, _, column| {
            piece.measure(column, weights, rows.len(), &sample);
        })?;
        let (centres, spreads) =
            pieces.iter().flat_map(|piece| &piece.centres_and_spreads).copied().unzip();
        let length =
            |i: usize| pieces.iter().map(|piece| piece.squared_lengths[i]).sum::<f64>().sqrt();
        let lengths: Vec<f64> = (0..n).map(length).collect();
        // A row within one deviation of the centre is never far out, however few rows leave it.
        let typical = typical_deviation(gather(&lengths, &rows), 0.0).unwrap_or(1.0).max(1.0);
        Ok(Self {
            centres,
            spreads,
            leverages: lengths.into_iter().map(|length| finite(length / typical)).collect(),
            witnesses: (0..n).filter(|&i| pieces.iter().any(|piece| piece.is_witness[i])).collect(),
        })
    }

    /// The scaling by medians and MADs that the settings and the norm of `task` allow.
    pub fn scaling(&self, task: &Task<'_>) -> Scaling {
        Scaling::new(task, self.centres.clone(), &self.spreads)
    }

    /// Each row's distance from the centre, over that of the typical row.
    pub fn leverages(&self) -> &[f64] {
        &self.leverages
    }

    /// The weights `min(1, (reach / leverage)^2)`, which bound what a far row can do.
    pub fn leverage_weights(&self, reach: f64) -> Vec<f64> {
        self.leverages.iter().map(|&leverage| leverage_weight(leverage, reach)).collect()
    }

    /// The leverages alone.
    pub(crate) fn into_leverages(self) -> Vec<f64> {
        self.leverages
    }

    /// Rows that show the effect of the columns that seldom leave their centre.
    pub(crate) fn witnesses(&self) -> &[usize] {
        &self.witnesses
    }
}

/// The weight of a row with this leverage. One that would be lost in rounding is 0, so that the
/// row's entries cannot overflow anything.
pub(crate) fn leverage_weight(leverage: f64, reach: f64) -> f64 {
    let weight = (reach / leverage).powi(2).min(1.0);
    if weight < f64::EPSILON { 0.0 } else { weight }
}

impl Piece {
    fn measure(&mut self, column: Column<'_>, weights: &[f64], rows: usize, sample: &[usize]) {
        let mut filled = std::mem::take(&mut self.filled);
        let values = match column {
            Column::Dense(values) => values,
            Column::Sparse { .. } if 2 * column.stored() < rows => {
                self.filled = filled;
                return self.measure_rare(column, 0.0, weights, rows);
            }
            Column::Sparse { .. } => {
                filled.clear();
                filled.resize(weights.len(), 0.0);
                column.entries().for_each(|(i, x)| filled[i] = x);
                &filled
            }
        };
        let zeros = values.iter().zip(weights).filter(|&(&x, &w)| x == 0.0 && w > 0.0).count();
        let mut sizes = gather(values, sample);
        let centre = if 2 * zeros > rows { 0.0 } else { median_in_place(&mut sizes) };
        sizes.iter_mut().for_each(|x| *x = (*x - centre).abs());
        let spread = finite(MAD_TO_SIGMA * median_in_place(&mut sizes));
        if 2 * zeros > rows || spread == 0.0 {
            self.measure_rare(Column::Dense(values), centre, weights, rows);
        } else {
            self.centres_and_spreads.push((centre, spread));
            let factor = finite(1.0 / spread);
            let lengths = self.squared_lengths.iter_mut().zip(values);
            lengths.for_each(|(length, x)| *length += ((x - centre) * factor).powi(2));
        }
        self.filled = filled;
    }

    /// Measures a column that is at its centre in most rows, as an indicator is.
    ///
    /// Its spread is its typical deviation times the root of the share of rows that deviate. Row
    /// lengths leave out that root, so that a rare value does not make its rows far out.
    fn measure_rare(&mut self, column: Column<'_>, centre: f64, weights: &[f64], rows: usize) {
        let deviating = || column.entries().filter(|&(_, x)| x != centre);
        let (at, values): (Vec<usize>, Vec<f64>) =
            deviating().filter(|&(i, _)| weights[i] > 0.0).unzip();
        let Some(deviation) = typical_deviation(values, centre) else {
            return self.centres_and_spreads.push((centre, 0.0));
        };
        self.centres_and_spreads.push((centre, deviation * (at.len() as f64 / rows as f64).sqrt()));
        deviating()
            .for_each(|(i, x)| self.squared_lengths[i] += ((x - centre) / deviation).powi(2));
        thin(&at, WITNESSES).into_iter().for_each(|i| self.is_witness[i] = true);
    }
}

/// Each row's distance from the bulk of the rows, in robustly scaled columns, over that of the
/// typical row.
pub fn leverages(design: &dyn Design, weights: Option<&[f64]>) -> Result<Vec<f64>, Error> {
    Ok(profile(design, weights)?.leverages)
}

/// The robust standard deviation of each column, which is 0 for a constant one. Times the size of
/// a coefficient, it tells how much that term matters.
pub fn column_scales(design: &dyn Design, weights: Option<&[f64]>) -> Result<Vec<f64>, Error> {
    Ok(profile(design, weights)?.spreads)
}

fn profile(design: &dyn Design, weights: Option<&[f64]>) -> Result<Profile, Error> {
    let ones = vec![1.0; design.nrows()];
    let weights = weights.unwrap_or(&ones);
    if weights.len() != ones.len() {
        let (expected, found) = (ones.len(), weights.len());
        return Err(SolveError::Shape { what: "weights", expected, found }.into());
    }
    if !weights.iter().any(|&weight| weight > 0.0) {
        return Err(SolveError::NoRows.into());
    }
    Profile::of(design, weights, None)
}
