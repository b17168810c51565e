//! Why a norm refuses its settings.

/// A setting that does not define a norm, or does not fit the number of coefficients.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NormError {
    /// A setting describes another number of coefficients than there are.
    #[error("{setting} is for {found} columns, but there are {expected}")]
    Dimension {
        /// The name of the setting.
        setting: &'static str,
        /// The number of coefficients.
        expected: usize,
        /// The number that the setting describes.
        found: usize,
    },
    /// A penalty weight is negative or not finite.
    #[error("penalty_weights must be finite and at least 0, but weight {} is {value}", index + 1)]
    Weight {
        /// Its position, from 0.
        index: usize,
        /// The weight.
        value: f64,
    },
    /// A SLOPE weight is larger than the one before it.
    #[error("penalty_weights must not rise for slope, but weight {} is {value} after {previous}", index + 1)]
    RisingWeights {
        /// Its position, from 0.
        index: usize,
        /// The weight.
        value: f64,
        /// The weight before it.
        previous: f64,
    },
    /// There is not one weight a group.
    #[error("penalty_weights needs one weight for each of {groups} groups, but has {weights}")]
    GroupWeights {
        /// The number of groups.
        groups: usize,
        /// The number of weights.
        weights: usize,
    },
    /// A number is outside its range.
    #[error("{setting} must be {allowed}, but is {value}")]
    Range {
        /// The name of the setting.
        setting: &'static str,
        /// The range, in words.
        allowed: &'static str,
        /// The number.
        value: f64,
    },
}

pub(crate) fn check_length(setting: &'static str, found: usize, p: usize) -> Result<(), NormError> {
    if found == p { Ok(()) } else { Err(NormError::Dimension { setting, expected: p, found }) }
}

pub(crate) fn check_weights(weights: &[f64]) -> Result<(), NormError> {
    match weights.iter().position(|a| !(0.0..=f64::MAX).contains(a)) {
        Some(index) => Err(NormError::Weight { index, value: weights[index] }),
        None => Ok(()),
    }
}

pub(crate) fn check_l1_ratio(value: f64) -> Result<(), NormError> {
    if (0.0..=1.0).contains(&value) {
        Ok(())
    } else {
        Err(NormError::Range { setting: "l1_ratio", allowed: "from 0 to 1", value })
    }
}
