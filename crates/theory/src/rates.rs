//! The rates of the paper's Theorems 6 to 9.

use crate::error::check_count;
use crate::{Structure, TheoryError};

/// The orders of a minmax median-of-means estimator, with every hidden constant set to 1.
///
/// They are for isotropic columns and noise of scale 1, and say how the error grows, not how large
/// it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// The Euclidean distance from the true coefficients.
    pub error: f64,
    /// That distance in the norm: the order of the radius that solves the sparsity equation.
    pub norm_error: f64,
    /// The excess of the expected loss over the truth's.
    pub excess_risk: f64,
    /// The lambda that the theorem takes.
    pub lambda: f64,
    /// The number of blocks up to which robustness costs nothing. `K` blocks survive `3 K / 7`
    /// outliers.
    pub free_blocks: f64,
}

impl Structure {
    /// The rates from `n` rows of `p` columns in `blocks` blocks: Theorem 6 for L1, 7 for SLOPE,
    /// 8 for groups and 9 for total variation. The paper has none for the other norms.
    pub fn rates(&self, n: usize, p: usize, blocks: usize) -> Result<Rates, TheoryError> {
        self.check(p)?;
        check_count("blocks", blocks, 1, n)?;
        let (n, p, blocks) = (n as f64, p as f64, blocks as f64);
        let entropy = |s: usize| 1.0 + (p / s as f64).ln();
        // The sparsity, the degrees of freedom that each of its units costs, and the square of
        // the weight that the norm gives a unit.
        let (s, cost, weight) = match *self {
            Self::L1 { nonzeros } => (nonzeros, entropy(nonzeros), 1.0),
            Self::Slope { nonzeros } => (nonzeros, entropy(nonzeros), entropy(nonzeros)),
            Self::Group { groups, active } => {
                (active, p / groups as f64 + (groups as f64).ln(), 1.0)
            }
            Self::TotalVariation { jumps } => (jumps, (p / jumps as f64).sqrt(), 1.0),
            other => return Err(TheoryError::NoTheorem(other)),
        };
        let s = s as f64;
        let free_blocks = s * cost;
        let excess_risk = free_blocks.max(blocks) / n;
        Ok(Rates {
            error: excess_risk.sqrt(),
            norm_error: (s * (free_blocks * weight).max(blocks) / n).sqrt(),
            excess_risk,
            lambda: ((cost / weight).max(blocks / s) / n).sqrt(),
            free_blocks,
        })
    }
}
