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
}
