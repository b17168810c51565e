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

/// The share of the rows, and two at least, that must lie in the first octave of flagged scores.
/// Gaussian noise puts 0.3% there.
const SHOULDER: f64 = 0.015;

/// The octaves of scores that a tail may span.
const OCTAVES: usize = 8;

/// The share by which the mean absolute error must fall. Taking in rows that merely disagree with
/// the bulk lowers it by a few hundredths at most.
const BENEFIT: f64 = 0.05;

/// The rows up to the end of the tail, if the flagged rows have one.
pub(super) fn within_tail(task: &Task<'_>, verdict: &Verdict) -> Option<Vec<bool>> {
    let rows = present(task.weights);
    let mut counts = [0.0; OCTAVES];
    for score in rows.iter().map(|&row| verdict.scores[row]).filter(|&score| score > OUTLIER_SCORE) {
        if let Some(count) = counts.get_mut((score / OUTLIER_SCORE).log2() as usize) {
            *count += 1.0;
        }
    }
    if knob("TRACE", 0.0) > 0.0 { eprintln!("  octaves {counts:?} of {}", rows.len()); }
    if counts[0] < (knob("SHOULDER", SHOULDER) * rows.len() as f64).max(2.0) {
        return None;
    }
    // The tail ends after an empty octave, or where the counts rise by more than chance.
    let mut fewest: f64 = counts[0];
    let thins_out = |&&count: &&f64| {
        let goes_on = fewest > 0.0 && count <= knob("RISE", 1.0) * fewest + 2.0 * fewest.sqrt();
        fewest = fewest.min(count);
        goes_on
    };
    let end = OUTLIER_SCORE * 2f64.powi(counts.iter().take_while(thins_out).count() as i32);
    Some(verdict.scores.iter().map(|&score| score <= end).collect())
}

/// Whether the left-out misfits of a fit that takes the tail in are clearly the smaller.
pub(super) fn is_upheld(inclusive: &[f64], exclusive: &[f64], weights: &[f64]) -> bool {
    let error = |misfits: &[f64]| mean(misfits.iter().copied(), weights);
    if knob("TRACE", 0.0) > 0.0 { eprintln!("  appeal {} {}", error(inclusive), error(exclusive)); }
    error(inclusive) < (1.0 - knob("BENEFIT", BENEFIT)) * error(exclusive)
}
