//! Signs that distrusted rows belong to a curved or uneven relation, and are not corrupted.

use std::f64::consts::SQRT_2;

use momfit_median::median;

use super::pilot::Pilot;
use super::verdict::{Judge, Verdict};
use crate::rows::{finite, present};
use crate::{Error, OUTLIER_SCORE, Task};

/// The share of the rows, and two at least, that must have a residual from one to two times the
/// flag's level. Gaussian noise puts 0.3% there.
const SHOULDER: f64 = 0.015;

/// Residuals are counted in bands of half an octave, from the one below the flag's level. A tail
/// may span this many.
const BANDS: usize = 18;

/// A count rises by more than chance when it does so by this many standard deviations.
const RISE: f64 = 2.5;

/// Of the rows that a fit overshoots, this share must lie on the side where it puts them,
const SAME_SIDE: f64 = 0.75;

/// and that must be this many standard deviations more than half, which slips in x would give.
const BEYOND_CHANCE: f64 = 2.3;

/// A row is cut off from the rows nearer in if its leverage is this many times theirs.
const GAP: f64 = 3.5;

/// A share of distrusted rows that is a ground in itself.
const MANY: f64 = 0.1;

/// Why distrusted rows get a hearing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    /// Their residuals thin out steadily from the bulk's.
    Tail,
    /// The relation levels off: they lie where the fit points, but not as far.
    Plateau,
    /// There are many.
    Numbers,
}

impl Ground {
    /// In the order in which they are heard.
    pub const ALL: [Self; 3] = [Self::Tail, Self::Plateau, Self::Numbers];

    /// The residual up to which rows are heard, if the ground holds.
    pub fn limit(self, judge: &Judge<'_>, pilot: &Pilot) -> Result<Option<f64>, Error> {
        let (task, verdict) = (&judge.task, &pilot.verdict);
        Ok(match self {
            Self::Tail => end_of_tail(task, verdict),
            Self::Plateau => end_of_plateau(judge, pilot)?,
            Self::Numbers => {
                let rows = within_reach(judge, verdict);
                (rows.len() as f64 > MANY * task.rows() as f64).then(|| limit_for(&rows, pilot))
            }
        })
    }
}

/// The residual at which the flagged rows stop thinning out from the bulk, if they do at all.
fn end_of_tail(task: &Task<'_>, verdict: &Verdict) -> Option<f64> {
    let rows = present(task.weights);
    let band = |misfit: f64| 2.0 * (misfit / verdict.scale / OUTLIER_SCORE).log2() + 1.0;
    let mut counts = [0.0; BANDS];
    for band in rows.iter().map(|&row| band(verdict.misfits[row])) {
        if band >= 0.0 && band < BANDS as f64 {
            counts[band as usize] += 1.0;
        }
    }
    // The tail ends at an empty octave, or where the counts rise by more than chance.
    let ends_at = |&k: &usize| {
        let before = &counts[k.saturating_sub(2)..k];
        let usual = before.iter().sum::<f64>() / before.len() as f64;
        (k > 1 && usual == 0.0) || counts[k] > usual + RISE * (usual + 0.5).sqrt()
    };
    let end = (1..BANDS).find(ends_at).unwrap_or(BANDS);
    let shoulder: f64 = counts[1..end.min(3)].iter().sum();
    let limit = verdict.scale * OUTLIER_SCORE * 2f64.powf((end - 1) as f64 / 2.0);
    (shoulder >= (SHOULDER * rows.len() as f64).max(2.0)).then_some(limit)
}

/// The limit for the distrusted rows on a plateau, if there is one.
fn end_of_plateau(judge: &Judge<'_>, pilot: &Pilot) -> Result<Option<f64>, Error> {
    let task = &judge.task;
    let level = median(task.targets, Some(task.weights))?;
    let predictions = pilot.fit.predict(task.design);
    // The target's offset from the median, as a share of the prediction's.
    let reached = |row: usize| (task.targets[row] - level) / (predictions[row] - level);
    let mut rows = within_reach(judge, &pilot.verdict);
    rows.retain(|&row| reached(row).abs() < 1.0);
    let overshot = rows.len() as f64;
    rows.retain(|&row| reached(row) > 0.0);
    let needed = (SAME_SIDE * overshot).max((overshot + BEYOND_CHANCE * overshot.sqrt()) / 2.0);
    Ok((rows.len() as f64 > needed).then(|| limit_for(&rows, pilot)))
}

/// The distrusted rows that no gap in leverage cuts off from the trusted ones.
fn within_reach(judge: &Judge<'_>, verdict: &Verdict) -> Vec<usize> {
    let (mut rows, trusted): (Vec<usize>, Vec<usize>) =
        present(judge.task.weights).into_iter().partition(|&row| verdict.is_distrusted(row));
    let mut reach = trusted.iter().map(|&row| judge.leverages[row]).fold(1.0, f64::max);
    rows.sort_by(|&a, &b| judge.leverages[a].total_cmp(&judge.leverages[b]));
    let is_joined = |&row: &usize| {
        let leverage = judge.leverages[row];
        let before = reach;
        reach = reach.max(leverage);
        leverage <= GAP * before
    };
    rows.into_iter().take_while(is_joined).collect()
}

/// A limit that takes in these rows, with half an octave to spare, and those heard before.
fn limit_for(rows: &[usize], pilot: &Pilot) -> f64 {
    let limits = rows.iter().map(|&row| finite(SQRT_2 * pilot.verdict.misfits[row]));
    limits.fold(pilot.tail, f64::max)
}
