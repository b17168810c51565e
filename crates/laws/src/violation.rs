//! What a failed check reports.

use std::fmt;

use crate::{LossLaw, NormLaw};

/// A law of norms or of losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Law {
    /// A law of norms.
    #[error(transparent)]
    Norm(#[from] NormLaw),
    /// A law of losses.
    #[error(transparent)]
    Loss(#[from] LossLaw),
}

/// A broken law, with an input that breaks it.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("broken law: {law}\n  found: {found}\n  input: {input}")]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The numbers that disagree, or the message of a panic.
    pub found: String,
    /// The [`NormCase`](crate::NormCase) or [`LossCase`](crate::LossCase), as Rust prints it.
    pub input: String,
}

/// The same as `Display`, because `unwrap` and a test's `?` print this form.
impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The outcome of one law on one input. The error says what was found.
pub(crate) type Verdict = Result<(), String>;

/// Ends a law with a message unless the condition holds. A comparison with NaN does not hold.
macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use require;
