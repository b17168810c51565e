//! What can be wrong with a scenario.

/// A scenario that cannot be generated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// A name is not one of its kind.
    #[error("unknown {kind} `{name}`; choose from {choices}")]
    Unknown {
        /// What was being named.
        kind: &'static str,
        /// The rejected name.
        name: String,
        /// The known names.
        choices: String,
    },
    /// A corruption is not followed by a number.
    #[error("`{0}` needs a percentage of the rows, as in `spike10`")]
    NoPercent(String),
    /// A size is outside its range.
    #[error("{name} is {value}; it must be from {low} to {high}")]
    Range {
        /// The setting.
        name: &'static str,
        /// The rejected value.
        value: f64,
        /// The least allowed.
        low: usize,
        /// The most allowed.
        high: usize,
    },
}
