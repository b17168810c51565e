//! The sparsity that each built-in norm exploits, and its sparsity equation.

use std::f64::consts::SQRT_2;

use momfit_norm::Slope;

use crate::TheoryError;
use crate::error::{check_count, check_number};

/// A built-in norm, and how sparse the true coefficients are in its sense.
///
/// Columns and groups have weight 1, as in the paper. With weights of `a`, multiply radii in the
/// norm by `a` and divide lambda by it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Structure {
    /// The L1 norm.
    L1 {
        /// The number of non-zero coefficients.
        nonzeros: usize,
    },
    /// SLOPE with the weights of [`Slope::new`].
    Slope {
        /// The number of non-zero coefficients.
        nonzeros: usize,
    },
    /// The group norm, on groups of one size.
    Group {
        /// The number of groups.
        groups: usize,
        /// How many of them are not zero.
        active: usize,
    },
    /// The sparse-group norm.
    SparseGroup {
        /// The number of non-zero coefficients.
        nonzeros: usize,
        /// The number of groups that hold them.
        active: usize,
        /// The share of the L1 norm.
        l1_ratio: f64,
    },
    /// Total variation, anchored or free.
    TotalVariation {
        /// The number of jumps. If the norm is anchored, a non-zero first coefficient is one.
        jumps: usize,
    },
    /// The fused norm.
    Fused {
        /// The number of non-zero coefficients.
        nonzeros: usize,
        /// The number of jumps.
        jumps: usize,
        /// The share of the L1 norm.
        l1_ratio: f64,
    },
    /// The Euclidean norm, which exploits no sparsity.
    L2,
    /// The nuclear norm.
    Nuclear {
        /// The rank of the matrix.
        rank: usize,
    },
}

impl Structure {
    /// On `p` isotropic columns, a radius `rho` solves the sparsity equation once it is this many
    /// times the Euclidean radius `r`.
    ///
    /// The equation asks that every error `w` with `value(w) = rho` and `|w| <= r` meets a
    /// subgradient `z` at the truth with `<z, w> >= 4 rho / 5`. The ratios for L1, SLOPE, groups
    /// and total variation are the paper's Lemmas 3 to 6. The others are ours, by its argument.
    ///
    /// ```
    /// let ratio = momfit_theory::Structure::L1 { nonzeros: 9 }.sparsity_ratio(400)?;
    /// assert_eq!(ratio, 30.0);
    /// # Ok::<(), momfit_theory::TheoryError>(())
    /// ```
    pub fn sparsity_ratio(&self, p: usize) -> Result<f64, TheoryError> {
        self.check(p)?;
        let root = |count: usize| (count as f64).sqrt();
        // A subgradient can match `w` off the support, and loses at most twice its norm on it.
        // That loss must be under a fifth of `rho`. A jump can be twice as large as the entries.
        let (entries, jumps_of) = (|count| 10.0 * root(count), |count| 20.0 * root(count));
        Ok(match *self {
            Self::L1 { nonzeros: count } | Self::Group { active: count, .. } => entries(count),
            Self::Slope { nonzeros } => {
                let weights = Slope::new(p);
                40.0 * (1..=nonzeros).zip(weights.weights()).map(|(j, a)| a / root(j)).sum::<f64>()
            }
            Self::TotalVariation { jumps } => jumps_of(jumps),
            // Subgradients of a sum of norms add up.
            Self::SparseGroup { nonzeros, active, l1_ratio } => {
                l1_ratio * entries(nonzeros) + (1.0 - l1_ratio) * entries(active)
            }
            Self::Fused { nonzeros, jumps, l1_ratio } => {
                l1_ratio * entries(nonzeros) + (1.0 - l1_ratio) * jumps_of(jumps)
            }
            // Beyond this ratio there is no such `w`.
            Self::L2 => 1f64.next_up(),
            // The part of `w` that shares a row or column space with the truth has rank at most
            // `2 rank`, and the truth's own subgradient has length `sqrt(rank)`.
            Self::Nuclear { rank } => 5.0 * (1.0 + SQRT_2) * root(rank),
        })
    }

    pub(crate) fn check(&self, p: usize) -> Result<(), TheoryError> {
        let share = |x: f64| check_number("l1_ratio", "from 0 to 1", x, (0.0..=1.0).contains(&x));
        match *self {
            Self::L1 { nonzeros } | Self::Slope { nonzeros } => {
                check_count("nonzeros", nonzeros, 1, p)
            }
            Self::Group { groups, active } => {
                check_count("groups", groups, 1, p).and(check_count("active", active, 1, groups))
            }
            Self::SparseGroup { nonzeros, active, l1_ratio } => {
                check_count("nonzeros", nonzeros, 1, p)
                    .and(check_count("active", active, 1, nonzeros))
                    .and(share(l1_ratio))
            }
            Self::TotalVariation { jumps } => check_count("jumps", jumps, 1, p),
            Self::Fused { nonzeros, jumps, l1_ratio } => check_count("nonzeros", nonzeros, 1, p)
                .and(check_count("jumps", jumps, 0, p))
                .and(share(l1_ratio)),
            Self::L2 => Ok(()),
            Self::Nuclear { rank } => check_count("rank", rank, 1, p.isqrt()),
        }
    }
}
