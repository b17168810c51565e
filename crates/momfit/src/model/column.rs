//! How a column of a table becomes features.

use serde::{Deserialize, Serialize};

/// A column of the table that a model was fitted to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Column {
    /// Numbers, which are one feature.
    Number {
        /// Its heading.
        name: String,
        /// What stands in for a missing cell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fill: Option<f64>,
    },
    /// Words, which are one indicator feature a level.
    Category {
        /// Its heading.
        name: String,
        /// The levels that have a feature, in the order of their coefficients.
        levels: Vec<String>,
        /// A further level, at which all of those features are 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        baseline: Option<String>,
        /// The level that stands in for a missing cell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fill: Option<String>,
    },
}

impl Column {
    /// Its heading.
    pub fn name(&self) -> &str {
        match self {
            Self::Number { name, .. } | Self::Category { name, .. } => name,
        }
    }

    /// The number of features that it becomes.
    pub fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Category { levels, .. } => levels.len(),
        }
    }

    /// The names of those features: its heading, or `heading=level` for each level.
    pub fn features(&self) -> Vec<String> {
        match self {
            Self::Number { name, .. } => vec![name.clone()],
            Self::Category { name, levels, .. } => {
                levels.iter().map(|level| format!("{name}={level}")).collect()
            }
        }
    }
}
