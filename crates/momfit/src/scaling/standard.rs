//! Scaling by the weighted standard deviation.

use momfit_solve::Column;

use super::Scaling;
use crate::rows::shares;
use crate::scan::{Keeps, scan};
use crate::{Error, Task};

/// A variance in this range was summed without overflow or underflow.
const SAFE_VARIANCES: std::ops::Range<f64> = 1e-280..1e280;

impl Scaling {
    /// Scales each column by its standard deviation under the weights of `task`. It also returns
    /// the variances of the scaled columns.
    ///
    /// Only a column whose mean exceeds its deviation is centred, which no column that is mostly
    /// zeros does. So a sparse design stays sparse, and is scaled as its dense twin is.
    pub fn standard(task: &Task<'_>) -> Result<(Self, Vec<f64>), Error> {
        let shares = shares(task.weights);
        let pieces =
            scan(task.design, Some(task), Keeps::Findings, Vec::new, |moments, _, column| {
                moments.push(mean_and_deviation(column, &shares));
            })?;
        let (means, deviations): (Vec<f64>, Vec<f64>) = pieces.into_iter().flatten().unzip();
        if !means.iter().chain(&deviations).all(|moment| moment.is_finite()) {
            task.design.check_finite()?;
        }
        let centre =
            |(&mean, &deviation): (&f64, &f64)| if mean.abs() > deviation { mean } else { 0.0 };
        let scaling =
            Self::new(task, means.iter().zip(&deviations).map(centre).collect(), &deviations);
        let variance = |j: usize| {
            let offset = if task.settings.intercept { 0.0 } else { means[j] };
            (deviations[j].hypot(offset) / scaling.scales[j]).powi(2)
        };
        let variances = (0..means.len()).map(variance).collect();
        Ok((scaling, variances))
    }
}

fn mean_and_deviation(column: Column<'_>, shares: &[f64]) -> (f64, f64) {
    if column.stored() == 0 {
        return (0.0, 0.0);
    }
    let (mean, square) = column.moments(shares, 0.0);
    // With the mean this small beside the spread, the difference loses few digits.
    if SAFE_VARIANCES.contains(&square) && mean * mean < 0.9 * square {
        return (mean, (square - mean * mean).sqrt());
    }
    if !column.entries().all(|(_, x)| x.is_finite()) {
        return (f64::NAN, f64::NAN);
    }
    let counted = || column.entries().filter(|&(row, _)| shares[row] > 0.0);
    let largest = counted().fold(0.0, |largest: f64, (_, x)| largest.max(x.abs()));
    if largest == 0.0 {
        return (0.0, 0.0);
    }
    // In units of the largest entry and about one of the entries, nothing overflows, and a
    // constant column has a deviation of exactly 0.
    let mut values = vec![0.0; shares.len()];
    counted().for_each(|(row, x)| values[row] = x / largest);
    let origin = values[shares.iter().position(|&share| share > 0.0).unwrap_or(0)];
    let mean = origin + Column::Dense(&values).moments(shares, origin).0;
    (mean * largest, Column::Dense(&values).moments(shares, mean).1.sqrt() * largest)
}
