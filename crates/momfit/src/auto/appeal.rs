//! A second hearing for flagged rows that are the far end of the bulk, and not apart from it.
//!
//! A real relation is seldom quite linear, nor its noise of one size. A robust fit then hugs the
//! middle of the data, flags its ends, and extrapolates to them badly. Two signs together tell this
//! from corruption: the flagged residuals thin out steadily from the bulk's, and a fit that takes
//! them in predicts left-out rows clearly better.

use super::knob;
use super::verdict::Verdict;
use crate::rows::{mean, present};
use crate::{OUTLIER_SCORE, Task};

/// The share of the rows, and two at least, that must have a residual from one to two times the
/// flag's level. Gaussian noise puts 0.3% there.
const SHOULDER: f64 = 0.015;

/// Residuals are counted in bands of half an octave, from the one below the flag's level. A tail
/// may span this many.
const BANDS: usize = 18;

/// The share by which the mean absolute error must fall. Taking in rows that merely disagree with
/// the bulk lowers it by a few hundredths at most.
const BENEFIT: f64 = 0.05;

/// The rows up to the end of the tail, if the flagged rows have one.
pub(super) fn within_tail(task: &Task<'_>, verdict: &Verdict) -> Option<Vec<bool>> {
    let rows = present(task.weights);
    let band = |misfit: f64| 2.0 * (misfit / verdict.scale / OUTLIER_SCORE).log2() + 1.0;
    let mut counts = [0.0; BANDS];
    for band in rows.iter().map(|&row| band(verdict.misfits[row])) {
        if band >= 0.0 && band < BANDS as f64 {
            counts[band as usize] += 1.0;
        }
    }
    if knob("TRACE", 0.0) > 0.0 {
        eprintln!("  octaves {counts:?} of {}", rows.len());
    }
    // The tail ends at an empty octave, or where the counts rise by more than chance.
    let ends_at = |&k: &usize| {
        let before = &counts[k.saturating_sub(2)..k];
        let usual = before.iter().sum::<f64>() / before.len() as f64;
        (k > 1 && usual == 0.0) || counts[k] > usual + knob("RISE", 2.5) * (usual + 0.5).sqrt()
    };
    let end = (1..BANDS).find(ends_at).unwrap_or(BANDS);
    let shoulder: f64 = counts[1..end.min(3)].iter().sum();
    let is_within = |&misfit: &f64| band(misfit) < end as f64;
    (shoulder >= (SHOULDER * rows.len() as f64).max(2.0))
        .then(|| verdict.misfits.iter().map(is_within).collect())
}

/// Whether the left-out misfits of a fit that takes the tail in are clearly the smaller.
pub(super) fn is_upheld(inclusive: &[f64], exclusive: &[f64], weights: &[f64]) -> bool {
    let error = |misfits: &[f64]| mean(misfits.iter().copied(), weights);
    if knob("TRACE", 0.0) > 0.0 {
        eprintln!("  appeal {} {}", error(inclusive), error(exclusive));
    }
    error(inclusive) < (1.0 - knob("BENEFIT", BENEFIT)) * error(exclusive)
}
