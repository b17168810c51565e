//! A second hearing for flagged rows that are the far end of the bulk, and not apart from it.
//!
//! A real relation is seldom quite linear, nor its noise of one size. A robust fit then hugs the
//! middle of the data, flags its ends, and extrapolates to them badly. Two signs together tell this
//! from corruption: the flagged residuals thin out steadily from the bulk's, and a fit that takes
//! them in predicts left-out rows clearly better.

use momfit_median::median;

use super::pilot::Pilot;
use super::run::Run;
use super::verdict::{Judge, Verdict};
use crate::rows::{mean, present, product};
use crate::validation::mean_and_error;
use crate::{Error, OUTLIER_SCORE, Task};

/// The share of the rows, and two at least, that must have a residual from one to two times the
/// flag's level. Gaussian noise puts 0.3% there.
const SHOULDER: f64 = 0.015;

/// Residuals are counted in bands of half an octave, from the one below the flag's level. A tail
/// may span this many.
const BANDS: usize = 18;

/// A count rises by more than chance when it does so by this many standard deviations.
const RISE: f64 = 2.5;

/// The share by which the mean absolute error must fall. Taking in rows that merely disagree with
/// the bulk lowers it by a few hundredths at most.
const BENEFIT: f64 = 0.05;

/// A fit that cannot predict the tail must at least cut its error by this share,
const RELIEF: f64 = 0.3;

/// and may add to the error of the bulk no more than this share of a constant's error there.
const COST: f64 = 0.06;

/// The fit that takes the tail of the flagged rows in, if they have one and it predicts clearly
/// better; else `pilot`. `task` and `strength` are the pilots'.
pub(super) fn appeal(
    judge: &Judge<'_>,
    task: Task<'_>,
    strength: f64,
    pilot: Pilot,
) -> Result<Pilot, Error> {
    let Some(tail) =
        end_of_tail(&judge.task, &pilot.verdict).filter(|_| task.has_plain_residuals())
    else {
        return Ok(pilot);
    };
    let lenient = Judge { tail, ..judge.clone() };
    let trust: Vec<f64> =
        pilot.verdict.misfits.iter().map(|&misfit| f64::from(misfit < tail)).collect();
    let weights = lenient.weights(&Verdict { trust, ..pilot.verdict.clone() });
    let mut run = Run::new(&lenient, task, strength, Some(pilot.fit.clone()))?;
    run.refit(&weights)?;
    let verdict = run.verdict(&weights)?;
    let is_upheld = judge.ruler.has_majority_atom()
        || serves_better(&task, &weights, &pilot.verdict, &verdict)?;
    Ok(if is_upheld { Pilot { fit: run.fit, verdict, tail, ..pilot } } else { pilot })
}

/// Whether the `lenient` fit, made on `weights`, serves those rows better than the `strict` one.
fn serves_better(
    task: &Task<'_>,
    weights: &[f64],
    strict: &Verdict,
    lenient: &Verdict,
) -> Result<bool, Error> {
    let gain = |i: usize| weights[i] * (strict.misfits[i] - lenient.misfits[i]);
    let (gain, error) = mean_and_error(&present(weights).into_iter().map(gain).collect::<Vec<_>>());
    let level = median(task.targets, Some(weights))?;
    let null: Vec<f64> = task.targets.iter().map(|y| (y - level).abs()).collect();
    let errors = |weights: &[f64]| {
        [&strict.misfits, &lenient.misfits, &null]
            .map(|misfits| mean(misfits.iter().copied(), weights))
    };
    let bulk = product(weights, &strict.trust);
    let tail: Vec<f64> = weights.iter().zip(&bulk).map(|(all, bulk)| all - bulk).collect();
    let ([before, after, _], bulk, tail) = (errors(weights), errors(&bulk), errors(&tail));
    let gains = after < (1.0 - BENEFIT) * before && gain > error;
    // Wild rows also gain, from a fit that merely shrinks. But it still predicts them worse than a
    // constant does, and what it gains on them the bulk pays for.
    let predicts_tail = tail[1] < tail[2];
    let is_cheap = tail[1] < (1.0 - RELIEF) * tail[0] && bulk[1] - bulk[0] < COST * bulk[2];
    Ok(gains && (predicts_tail || is_cheap))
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
