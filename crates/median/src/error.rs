//! What can be wrong with an input, and the checks that find it.

/// An input that has no median.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MedianError {
    /// There are no values, or every weight is 0.
    #[error("there is no value with a positive weight")]
    Empty,
    /// A value is NaN.
    #[error("the value at index {index} is NaN")]
    NotANumber {
        /// Its position, from 0.
        index: usize,
    },
    /// A weight is negative or not finite.
    #[error("the weight at index {index} is {weight}; weights must be finite and at least 0")]
    Weight {
        /// Its position, from 0.
        index: usize,
        /// The rejected weight.
        weight: f64,
    },
    /// The values do not match the weights or the blocks.
    #[error("got {found} values for {expected} rows")]
    Length {
        /// The number of rows.
        expected: usize,
        /// The number of values.
        found: usize,
    },
    /// Some block would be empty.
    #[error("blocks is {blocks}; it must be from 1 to {rows}, the number of rows in use")]
    BlockCount {
        /// The rejected count.
        blocks: usize,
        /// The number of rows with a positive weight.
        rows: usize,
    },
    /// A parameter is outside its range.
    #[error("{name} is {value}; it must be {allowed}")]
    Range {
        /// The parameter.
        name: &'static str,
        /// The rejected value.
        value: f64,
        /// Its range, in words.
        allowed: &'static str,
    },
}

pub(crate) fn check_values(values: &[f64], rows: usize) -> Result<(), MedianError> {
    if values.len() != rows {
        return Err(MedianError::Length { expected: rows, found: values.len() });
    }
    match values.iter().position(|value| value.is_nan()) {
        Some(index) => Err(MedianError::NotANumber { index }),
        None => Ok(()),
    }
}

/// The weights over the largest of them, so that their sums cannot overflow.
pub(crate) fn relative_weights(weights: &[f64]) -> Result<Vec<f64>, MedianError> {
    if let Some(index) = weights.iter().position(|w| !(w.is_finite() && *w >= 0.0)) {
        return Err(MedianError::Weight { index, weight: weights[index] });
    }
    let largest = weights.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 {
        return Err(MedianError::Empty);
    }
    Ok(weights.iter().map(|weight| weight / largest).collect())
}

pub(crate) fn check_share(name: &'static str, value: f64) -> Result<(), MedianError> {
    if (0.0..=1.0).contains(&value) {
        Ok(())
    } else {
        Err(MedianError::Range { name, value, allowed: "from 0 to 1" })
    }
}
