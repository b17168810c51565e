//! Why a loss refuses its settings.

/// A parameter that does not define a loss.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LossError {
    /// Huber's `delta` is not a positive, finite number.
    #[error("delta must be positive and finite, but is {0}")]
    Delta(f64),
    /// The quantile is not strictly between 0 and 1.
    #[error("quantile must be strictly between 0 and 1, but is {0}")]
    Quantile(f64),
}
