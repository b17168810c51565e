//! Why a question has no answer.

use momfit_norm::NormError;

use crate::Structure;

/// A setting for which a complexity or a rate is not defined.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TheoryError {
    /// The norm does not fit the number of columns, or its settings are wrong.
    #[error(transparent)]
    Norm(#[from] NormError),
    /// A number is negative, not finite, or 0 where it may not be.
    #[error("{setting} must be {allowed}, but is {value}")]
    Number {
        /// The name of the setting.
        setting: &'static str,
        /// Its range, in words.
        allowed: &'static str,
        /// The number.
        value: f64,
    },
    /// A count is outside its range.
    #[error("{setting} must be from {least} to {most}, but is {value}")]
    Count {
        /// The name of the setting.
        setting: &'static str,
        /// The least that it may be.
        least: usize,
        /// The most that it may be.
        most: usize,
        /// The count.
        value: usize,
    },
    /// The entries of a design do not fill whole rows.
    #[error("{entries} entries do not fill rows of {columns} columns")]
    Shape {
        /// The number of entries.
        entries: usize,
        /// The number of columns.
        columns: usize,
    },
    /// A column of the design holds NaN or infinity, or its sum overflows.
    #[error("column {} of the design has no finite sum", column + 1)]
    NotFinite {
        /// Its position, from 0.
        column: usize,
    },
    /// The paper has no theorem for this structure.
    #[error("the paper gives no rates for {0:?}; measure them with Complexity::sparse_fixed_point")]
    NoTheorem(Structure),
}

pub(crate) fn check_count(
    setting: &'static str,
    value: usize,
    least: usize,
    most: usize,
) -> Result<(), TheoryError> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(TheoryError::Count { setting, least, most, value })
    }
}

pub(crate) fn check_number(
    setting: &'static str,
    allowed: &'static str,
    value: f64,
    holds: bool,
) -> Result<(), TheoryError> {
    if holds { Ok(()) } else { Err(TheoryError::Number { setting, allowed, value }) }
}
