//! Signs that distrusted rows belong to a curved or uneven relation, and are not corrupted.

use std::f64::consts::SQRT_2;

use momfit_median::median;

use super::pilot::Pilot;
use super::verdict::{Judge, Verdict};
use super::weights::UNVERIFIABLE;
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

/// A share of distrusted rows that is a ground in itself.
const MANY: f64 = 0.1;

/// A share that is one even beyond a gap in leverage, as in a table of two populations.
const VERY_MANY: f64 = 1.0 / 3.0;

/// Rows are aligned with a fit if it has less than this share of a constant's error on them.
pub(super) const ALIGNED: f64 = 0.9;

/// Aligned rows are worth a hearing if they bear this share of the error.
const BURDEN: f64 = 0.2;

/// Why distrusted rows get a hearing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    /// Their residuals thin out steadily from the bulk's.
    Tail,
    /// The relation levels off: they lie where the fit points, but not as far.
    Plateau,
    /// There are many.
    Numbers,
    /// The fit, which never saw them, predicts them better than a constant does.
    Alignment,
}

impl Ground {
    /// In the order in which they are heard.
    pub const ALL: [Self; 4] = [Self::Tail, Self::Plateau, Self::Numbers, Self::Alignment];

    /// The residual up to which rows are heard, if the ground holds.
    pub fn limit(self, judge: &Judge<'_>, pilot: &Pilot) -> Result<Option<f64>, Error> {
        let (task, verdict) = (&judge.task, &pilot.verdict);
        Ok(match self {
            Self::Tail => end_of_tail(task, verdict),
            Self::Plateau => end_of_plateau(judge, pilot)?,
            Self::Numbers => end_of_numbers(judge, pilot),
            Self::Alignment => end_of_alignment(task, pilot)?,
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

/// The limit for the distrusted rows, if they are many.
fn end_of_numbers(judge: &Judge<'_>, pilot: &Pilot) -> Option<f64> {
    let mut all = present(judge.task.weights);
    let count = all.len() as f64;
    all.retain(|&row| pilot.verdict.is_distrusted(row) && judge.leverages[row] < UNVERIFIABLE);
    let is_population = all.len() as f64 > VERY_MANY * count;
    let rows = if is_population { all } else { within_reach(judge, &pilot.verdict) };
    (rows.len() as f64 > MANY * count).then(|| limit_for(&rows, pilot))
}

/// The limit for the distrusted rows that are aligned with the fit, if those that it takes in are
/// aligned as a whole.
fn end_of_alignment(task: &Task<'_>, pilot: &Pilot) -> Result<Option<f64>, Error> {
    let (verdict, level) = (&pilot.verdict, median(task.targets, Some(task.weights))?);
    let error = |rows: &[usize]| rows.iter().map(|&row| verdict.misfits[row]).sum::<f64>();
    let are_aligned = |rows: &[usize]| {
        let offsets = rows.iter().map(|&row| (task.targets[row] - level).abs());
        error(rows) < ALIGNED * offsets.sum::<f64>()
    };
    let (mut heard, trusted): (Vec<usize>, Vec<usize>) =
        present(task.weights).into_iter().partition(|&row| verdict.is_distrusted(row));
    let aligned: Vec<usize> = heard.iter().copied().filter(|&row| are_aligned(&[row])).collect();
    let limit = limit_for(&aligned, pilot);
    heard.retain(|&row| verdict.misfits[row] < limit);
    let matter = error(&heard) > BURDEN * (error(&heard) + error(&trusted));
    Ok((aligned.len() >= 2 && matter && are_aligned(&heard)).then_some(limit))
}

/// The distrusted rows that no gap in leverage cuts off from the trusted ones.
fn within_reach(judge: &Judge<'_>, verdict: &Verdict) -> Vec<usize> {
    let (rows, trusted): (Vec<usize>, Vec<usize>) =
        present(judge.task.weights).into_iter().partition(|&row| verdict.is_distrusted(row));
    judge.joined(rows, trusted.iter().map(|&row| judge.leverages[row]).fold(1.0, f64::max))
}

/// A limit that takes in these rows, with half an octave to spare, and those heard before.
fn limit_for(rows: &[usize], pilot: &Pilot) -> f64 {
    let limits = rows.iter().map(|&row| finite(SQRT_2 * pilot.verdict.misfits[row]));
    limits.fold(pilot.tail, f64::max)
}
