//! Robust estimates of a standard deviation.

use crate::MedianError;
use crate::quantile::Sample;

/// The standard deviation of a Gaussian over its median absolute deviation.
pub const MAD_TO_SIGMA: f64 = 1.482_602_218_505_602;

/// The standard deviation of a Gaussian over the lower quartile of its absolute value.
const QUARTILE_TO_SIGMA: f64 = 3.138_344_200_661_294;

/// Residuals beyond this many scales take no part in the next estimate.
const INLIER_SCALES: f64 = 3.0;

/// Re-estimates of the residual scale. It has usually stopped moving by the third.
const REFINEMENTS: usize = 5;

/// The scale of `n` residuals is widened by `1 + SMALL_SAMPLE / n`. A scale that is too small by
/// chance flags many good rows and one that is too large flags none, so an unbiased one flags too
/// many. This keeps about 1% or fewer of Gaussian rows beyond three scales from 20 rows up.
const SMALL_SAMPLE: f64 = 5.0;

/// The median absolute deviation from the median, times [`MAD_TO_SIGMA`].
///
/// It is 0 when most of the values are equal.
pub fn mad(values: &[f64], weights: Option<&[f64]>) -> Result<f64, MedianError> {
    let mut sample = Sample::new(values, weights)?;
    let centre = sample.quantile(0.5);
    sample.fold_about(centre);
    Ok(MAD_TO_SIGMA * sample.quantile(0.5))
}

/// The standard deviation of the noise behind `residuals`, which are taken to be centred on 0.
///
/// It starts from the lower quartile of their sizes, and is then re-estimated from the median of
/// those within three scales. So gross residuals do not inflate it, as they do a [`mad`].
///
/// `fitted` is the number of parameters that were fitted to these same rows, and 0 for held-out
/// rows. The scale is widened for them, and for a small sample. It is 0 when most residuals are.
///
/// ```
/// let mut residuals: Vec<f64> = (0..1000).map(|i| f64::from(i % 21 - 10) / 10.0).collect();
/// let clean = momfit_median::residual_scale(&residuals, None, 0)?;
/// residuals[..300].fill(50.0);
/// assert_eq!(momfit_median::residual_scale(&residuals, None, 0)?, clean);
/// # Ok::<(), momfit_median::MedianError>(())
/// ```
pub fn residual_scale(
    residuals: &[f64],
    weights: Option<&[f64]>,
    fitted: usize,
) -> Result<f64, MedianError> {
    let mut sizes = Sample::new(residuals, weights)?;
    sizes.fold_about(0.0);
    let rows = sizes.len() as f64;
    let free_rows = sizes.len().saturating_sub(fitted).max(1) as f64;
    let widening = (1.0 + SMALL_SAMPLE / rows) * (rows / free_rows).sqrt();

    let mut scale = QUARTILE_TO_SIGMA * sizes.quantile(0.25);
    if scale == 0.0 {
        // A minority of exact fits says nothing about the noise on the other rows.
        return Ok(widening * MAD_TO_SIGMA * sizes.quantile(0.5));
    }
    for _ in 0..REFINEMENTS {
        let previous = scale;
        scale = MAD_TO_SIGMA * sizes.median_up_to(INLIER_SCALES * widening * scale);
        if scale == previous {
            break;
        }
    }
    Ok(widening * scale)
}
