//! The settings that are chosen by name.

use serde::{Deserialize, Serialize};

use crate::SettingError;

/// Defines an enum whose variants have one name in serde, `FromStr` and `Display`. The first is
/// the default.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident as $setting:literal {
        $(#[$first_doc:meta])* $first:ident = $first_text:literal,
        $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $(#[$first_doc])* #[default] #[serde(rename = $first_text)] $first,
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
            /// The name of every choice, in the same order.
            pub const NAMES: &[&str] = &[$first_text, $($text),*];

            /// The name that users type.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = SettingError;

            fn from_str(text: &str) -> Result<Self, SettingError> {
                Self::ALL.iter().copied().find(|choice| choice.name() == text).ok_or_else(|| {
                    let (setting, allowed) = ($setting, Self::NAMES);
                    SettingError::UnknownName { setting, name: text.to_owned(), allowed }
                })
            }
        }
    };
}

choice! {
    /// How the model is estimated.
    Method as "method" {
        /// Minmax MOM pilots, then an efficient refit on the rows that they trust.
        Auto = "auto",
        /// The minmax median-of-means estimator.
        Mom = "mom",
        /// The same, by the published descent-ascent on the median block.
        MomGda = "mom-gda",
        /// The regularized median-of-means tournament.
        Tournament = "tournament",
        /// Regularized empirical risk minimization, with no protection from outliers.
        Erm = "erm",
    }
}

choice! {
    /// A built-in loss, of the residual `r = y - u` or of the margin `y u`.
    LossKind as "loss" {
        /// `r^2 / 2` up to `|r| = delta`, and linear beyond.
        Huber = "huber",
        /// `r^2 / 2`.
        Squared = "squared",
        /// `|r|`.
        Absolute = "absolute",
        /// `max(q r, (q - 1) r)`.
        Quantile = "quantile",
        /// `log(1 + exp(-y u))`.
        Logistic = "logistic",
        /// `max(0, 1 - y u)`.
        Hinge = "hinge",
    }
}

impl LossKind {
    /// Whether its targets are class labels.
    pub fn classifies(self) -> bool {
        matches!(self, Self::Logistic | Self::Hinge)
    }
}

choice! {
    /// A built-in norm.
    Penalty as "penalty" {
        /// The weighted sum of absolute values.
        L1 = "l1",
        /// The sorted L1 norm.
        Slope = "slope",
        /// The weighted sum of the lengths of groups.
        Group = "group",
        /// A blend of `l1` and `group`.
        SparseGroup = "sparse-group",
        /// Total variation, with the first coefficient tied to 0.
        Tv = "tv",
        /// Total variation alone, a seminorm.
        TvFree = "tv-free",
        /// A blend of `l1` and `tv-free`.
        Fused = "fused",
        /// The Euclidean length.
        L2 = "l2",
        /// The sum of the singular values of the coefficients, read as a matrix.
        Nuclear = "nuclear",
    }
}

choice! {
    /// How the number of blocks is chosen when it is not given.
    BlockRule as "block_rule" {
        /// By MOM cross-validation, together with lambda.
        CrossValidation = "cross-validation",
        /// The fewest blocks whose fit no fit with more blocks beats.
        Lepski = "lepski",
    }
}

/// The step sizes of `mom-gda`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Steps {
    /// A line search on each block.
    #[default]
    LineSearch,
    /// One constant step, chosen by MOM cross-validation.
    CrossValidation,
    /// This constant step.
    Constant(f64),
}

/// The weights of `slope`, where `penalty_weights` gives none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlopeSequence {
    /// `sqrt(log(e p / j))`.
    #[default]
    Log,
    /// The Gaussian quantiles `1 - j rate / 2p`.
    BenjaminiHochberg {
        /// The false discovery rate to aim for.
        rate: f64,
    },
    /// `1 + step (p - j)`.
    Oscar {
        /// The difference between neighbouring weights.
        step: f64,
    },
}
