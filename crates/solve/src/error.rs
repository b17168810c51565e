//! Why a solve could not be carried out.

use momfit_median::MedianError;
use momfit_norm::NormError;

/// Input that defines no problem, or a cancelled solve. How a solve ended is a
/// [`Status`](crate::Status).
///
/// Fields count rows and columns from 0, and messages from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A vector does not match the design.
    #[error("expected {expected} {what}, found {found}")]
    Shape {
        /// What the vector holds.
        what: &'static str,
        /// The length that the design calls for.
        expected: usize,
        /// Its length.
        found: usize,
    },
    /// A setting is outside its range.
    #[error("{name} must be {allowed}, but is {value}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its range, in words.
        allowed: &'static str,
        /// The rejected value.
        value: f64,
    },
    /// The design holds NaN or an infinity.
    #[error("X holds {value} in row {}, column {} (counted from 1)", row + 1, column + 1)]
    NonFinite {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
        /// The entry.
        value: f64,
    },
    /// The loss cannot take a target.
    #[error("y holds {value} in row {} (counted from 1), but must be {allowed}", row + 1)]
    Target {
        /// The target's row.
        row: usize,
        /// The target.
        value: f64,
        /// What the loss takes, in words.
        allowed: &'static str,
    },
    /// A sample weight is negative or not finite.
    #[error("the weight of row {} (counted from 1) is {value}, but must be finite and at least 0", row + 1)]
    Weight {
        /// The weight's row.
        row: usize,
        /// The weight.
        value: f64,
    },
    /// No row takes part.
    #[error("there is nothing to fit: no rows, or all weights are zero")]
    NoRows,
    /// A sparse matrix is too large for 32-bit indices.
    #[error("a sparse matrix may have up to {} rows, but has {rows}", u32::MAX)]
    TooManyRows {
        /// Its number of rows.
        rows: usize,
    },
    /// The data is finite, but the objective or its derivatives are not.
    #[error("the objective overflows: the data is too large for this loss, so rescale it")]
    Overflow,
    /// The norm does not suit the design.
    #[error(transparent)]
    Norm(#[from] NormError),
    /// The blocks do not suit the rows.
    #[error(transparent)]
    Median(#[from] MedianError),
    /// A constant step made the iterates overflow.
    #[error("descent diverged: the step {step} is too long")]
    Diverged {
        /// The length of the step.
        step: f64,
    },
    /// The observer asked to stop.
    #[error("the fit was cancelled")]
    Cancelled,
}

impl SolveError {
    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Shape { what, expected, found }) }
    }

    pub(crate) fn check_non_negative(name: &'static str, value: f64) -> Result<(), Self> {
        if value.is_finite() && value >= 0.0 {
            Ok(())
        } else {
            Err(Self::Setting { name, allowed: "finite and at least 0", value })
        }
    }
}
