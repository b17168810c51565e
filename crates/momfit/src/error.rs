//! Why a fit could not be made.

use momfit_loss::LossError;
use momfit_median::MedianError;
use momfit_norm::NormError;
use momfit_solve::SolveError;

use crate::{Label, LossKind, Penalty};

/// A setting that is wrong in itself, or for the shape of the data.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// A name that is not among the choices.
    #[error("there is no {setting} named {name:?}; choose from {}", allowed.join(", "))]
    UnknownName {
        /// The setting.
        setting: &'static str,
        /// The rejected name.
        name: String,
        /// The choices.
        allowed: &'static [&'static str],
    },
    /// A number outside its range.
    #[error("{setting} must be {allowed}, but is {value}")]
    Range {
        /// The setting.
        setting: &'static str,
        /// The rejected value.
        value: f64,
        /// Its range, in words.
        allowed: &'static str,
    },
    /// More blocks than rows.
    #[error("blocks must be from 1 to the number of rows, {rows}, but is {blocks}")]
    Blocks {
        /// The rejected number.
        blocks: usize,
        /// The rows of positive weight.
        rows: usize,
    },
    /// The penalty lacks a setting.
    #[error("the {penalty} penalty needs {setting}")]
    Missing {
        /// The penalty.
        penalty: Penalty,
        /// What it needs.
        setting: &'static str,
    },
    /// Weights for a penalty that has none.
    #[error("the {penalty} penalty takes no penalty_weights; l1, slope and the group penalties do")]
    Unweighted {
        /// The penalty.
        penalty: Penalty,
    },
    /// Classes with a loss for numbers.
    #[error("the {loss} loss is for regression; classes need the logistic or the hinge loss")]
    NotForClasses {
        /// The loss.
        loss: LossKind,
    },
    /// A user's folds do not describe the rows.
    #[error("the folds cannot be used: {cause}")]
    Folds {
        /// What is wrong with them.
        cause: String,
    },
    /// The loss refuses its parameter.
    #[error(transparent)]
    Loss(#[from] LossError),
    /// The norm refuses its parameters, or the number of columns.
    #[error(transparent)]
    Norm(#[from] NormError),
}

/// Why there is no fit. A fit that did not converge is no error: it has a
/// [`Status`](crate::Status).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is wrong.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The design, the targets or the weights are wrong.
    #[error(transparent)]
    Data(SolveError),
    /// A class has too few rows.
    #[error(
        "this fit needs two classes or more, with at least {needed} row(s) each, but y has {} class(es): {}",
        counts.len(),
        describe(counts)
    )]
    Classes {
        /// Each class, with its number of rows of positive weight.
        counts: Vec<(Label, usize)>,
        /// The fewest rows that a class may have: 2 if cross-validation must hold one out.
        needed: usize,
    },
    /// A median could not be taken.
    #[error(transparent)]
    Median(#[from] MedianError),
    /// The system refused to start threads.
    #[error("could not start {threads} threads: {cause}")]
    Threads {
        /// The number asked for.
        threads: usize,
        /// The system's answer.
        cause: String,
    },
    /// The observer asked to stop.
    #[error("the fit was cancelled")]
    Cancelled,
}

impl Error {
    /// Whether the settings are at fault, and not the data.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Setting(_) | Self::Threads { .. })
    }
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Cancelled => Self::Cancelled,
            SolveError::Norm(error) => error.into(),
            SolveError::Setting { name, allowed, value } => {
                SettingError::Range { setting: name, value, allowed }.into()
            }
            error => Self::Data(error),
        }
    }
}

impl From<NormError> for Error {
    fn from(error: NormError) -> Self {
        Self::Setting(error.into())
    }
}

/// Names the rarest classes, as many as a message can hold.
fn describe(counts: &[(Label, usize)]) -> String {
    const SHOWN: usize = 8;
    let mut rarest: Vec<_> = counts.iter().collect();
    rarest.sort_by_key(|(_, rows)| *rows);
    let name = |(label, rows): &&(Label, usize)| format!("{rows} of class {label}");
    let names: Vec<String> = rarest.iter().take(SHOWN).map(name).collect();
    names.join(", ") + if counts.len() > SHOWN { ", and more" } else { "" }
}
