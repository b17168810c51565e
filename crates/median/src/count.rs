//! How many blocks to use.

use crate::MedianError;

/// The fewest blocks that survive `outliers` bad rows: `7 outliers / 3`, rounded up, and at least 1.
///
/// ```
/// assert_eq!(momfit_median::blocks_for_outliers(30), 70);
/// ```
pub fn blocks_for_outliers(outliers: usize) -> usize {
    outliers.saturating_mul(7).div_ceil(3).max(1)
}

/// The most bad rows that `blocks` blocks survive: the inverse of [`blocks_for_outliers`].
pub fn outliers_survived(blocks: usize) -> usize {
    blocks.saturating_mul(3) / 7
}

/// The blocks needed for a confidence level: `K = 8 log(1 / (1 - confidence))`, rounded up.
///
/// With that probability, the median of means of `n` independent values lies within
/// `2 sigma sqrt(K / n)` of their expectation.
///
/// ```
/// assert_eq!(momfit_median::blocks_for_confidence(0.99), Ok(37));
/// ```
pub fn blocks_for_confidence(confidence: f64) -> Result<usize, MedianError> {
    if !(confidence > 0.0 && confidence < 1.0) {
        let allowed = "above 0 and below 1";
        return Err(MedianError::Range { name: "the confidence", value: confidence, allowed });
    }
    Ok((-8.0 * (-confidence).ln_1p()).ceil() as usize)
}
