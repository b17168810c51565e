//! A second hearing for distrusted rows that are the far end of the bulk, and not apart from it.
//!
//! A real relation is seldom quite linear, nor its noise of one size. A robust fit then hugs the
//! middle of the data, flags its ends, and extrapolates to them badly. Two signs together tell this
//! from corruption: the rows have a [`Ground`], and a fit that takes them in predicts left-out rows
//! clearly better.

use momfit_median::median;

use super::grounds::Ground;
use super::pilot::Pilot;
use super::run::Run;
use super::verdict::{Judge, Verdict};
use crate::rows::{mean, present, product};
use crate::validation::mean_and_error;
use crate::{Error, Task};

/// The share by which the mean absolute error must fall. Taking in rows that merely disagree with
/// the bulk lowers it by a few hundredths at most.
const BENEFIT: f64 = 0.05;

/// A fit that cannot predict the tail must at least cut its error by this share,
const RELIEF: f64 = 0.3;

/// and may add to the error of the bulk no more than this share of a constant's error there.
const COST: f64 = 0.06;

/// A fit that costs the bulk more must have less than this share of a constant's error on all rows.
const CLOSE: f64 = 0.5;

/// The rows that are taken in are predicted from this many folds of them.
const FOLDS: usize = 4;

/// A hearing's loss is tuned to at least this share of the mean misfit. After an exact fit to the
/// bulk, it could not move otherwise.
const LEAST_SCALE: f64 = 0.1;

/// The fit that takes distrusted rows in, if they have a ground and it predicts clearly better;
/// else `pilot`. `task` and `strength` are the pilots'.
pub(super) fn appeal(
    judge: &Judge<'_>,
    task: Task<'_>,
    strength: f64,
    mut pilot: Pilot,
) -> Result<Pilot, Error> {
    for ground in Ground::ALL.into_iter().filter(|_| task.has_plain_residuals()) {
        if let Some(tail) = ground.limit(judge, &pilot)? {
            let judge = Judge { tail, ..judge.clone() };
            let trust = pilot.verdict.misfits.iter().map(|&r| f64::from(r < tail)).collect();
            let weights = judge.weights(&Verdict { trust, ..pilot.verdict.clone() });
            let task = Task { weights: &weights, ..task };
            let hearing = Hearing { ground, judge: &judge, task, strength, strict: &pilot };
            pilot = hearing.decide()?.unwrap_or(pilot);
        }
    }
    Ok(pilot)
}

struct Hearing<'a> {
    ground: Ground,
    /// It trusts the rows that are heard.
    judge: &'a Judge<'a>,
    /// The pilots' task, with weights that take those rows in.
    task: Task<'a>,
    strength: f64,
    strict: &'a Pilot,
}

/// The mean absolute error on some rows.
struct Errors {
    strict: f64,
    lenient: f64,
    /// That of the median of all rows.
    constant: f64,
}

impl<'a> Hearing<'a> {
    /// The lenient pilot, if it wins.
    fn decide(&self) -> Result<Option<Pilot>, Error> {
        let run = self.refit(self.task.weights)?;
        let verdict = run.verdict(self.task.weights)?;
        let is_upheld = (self.ground == Ground::Tail && self.judge.ruler.has_majority_atom())
            || (self.serves(&verdict.misfits)? && self.serves(&self.held_out(&verdict)?)?);
        let (fit, tail) = (run.fit, self.judge.tail);
        Ok(is_upheld.then(|| Pilot { fit, verdict, tail, ..self.strict.clone() }))
    }

    fn refit(&self, weights: &[f64]) -> Result<Run<'a>, Error> {
        let misfit = mean(self.strict.verdict.misfits.iter().copied(), self.task.weights);
        let mut run =
            Run::new(self.judge, self.task, self.strength, Some(self.strict.fit.clone()))?;
        run.scale = run.scale.max(LEAST_SCALE * misfit);
        run.refit(weights)?;
        Ok(run)
    }

    /// The misfits of `lenient`, with those of the rows that it took in from fits without them.
    /// A fit can choose its columns to suit a few far rows, which no hat matrix shows.
    fn held_out(&self, lenient: &Verdict) -> Result<Vec<f64>, Error> {
        let (task, mut taken) = (&self.task, present(self.task.weights));
        taken.retain(|&row| self.strict.verdict.is_distrusted(row));
        let folds = task.map(0..FOLDS.min(taken.len()), |fold| {
            let (rows, mut weights) = (taken[fold..].iter().step_by(FOLDS), task.weights.to_vec());
            rows.clone().for_each(|&row| weights[row] = 0.0);
            let fit = self.refit(&self.judge.usable(weights, task.weights))?.fit;
            let residuals = task.residuals(&fit.predict(task.design));
            Ok(rows.map(|&row| (row, residuals[row].abs())).collect::<Vec<_>>())
        })?;
        let mut misfits = lenient.misfits.clone();
        folds.into_iter().flatten().for_each(|(row, misfit)| misfits[row] = misfit);
        Ok(misfits)
    }

    /// Whether a fit with these `misfits` serves the rows better than the strict one.
    fn serves(&self, misfits: &[f64]) -> Result<bool, Error> {
        let (Task { targets, weights, .. }, strict) = (self.task, &self.strict.verdict);
        let gain = |i: usize| weights[i] * (strict.misfits[i] - misfits[i]);
        let (gain, error) = mean_and_error(&Vec::from_iter(present(weights).into_iter().map(gain)));
        let around = |level: f64, weights| mean(targets.iter().map(|y| (y - level).abs()), weights);
        let level = median(targets, Some(weights))?;
        let errors = |weights| Errors {
            strict: mean(strict.misfits.iter().copied(), weights),
            lenient: mean(misfits.iter().copied(), weights),
            constant: around(level, weights),
        };
        let kept = product(weights, &strict.trust);
        let taken: Vec<f64> = weights.iter().zip(&kept).map(|(all, kept)| all - kept).collect();
        let (all, bulk, tail) = (errors(weights), errors(&kept), errors(&taken));
        // On wide data any refit suits the bulk a little better, whatever rows it takes in.
        let is_wide = self.task.design.ncols() > self.task.rows();
        let windfall = if is_wide { (bulk.strict - bulk.lenient).max(0.0) } else { 0.0 };
        if !(gain - windfall > error && all.lenient + windfall < (1.0 - BENEFIT) * all.strict) {
            return Ok(false);
        }
        // Wild rows also gain, from a fit that merely shrinks. But it still predicts them worse
        // than a constant does, and what it gains on them the bulk pays for.
        let is_cheap = bulk.lenient - bulk.strict < COST * bulk.constant;
        Ok(match self.ground {
            Ground::Tail => {
                tail.lenient < tail.constant
                    || (is_cheap && tail.lenient < (1.0 - RELIEF) * tail.strict)
            }
            Ground::Plateau => true,
            Ground::Numbers => {
                (is_cheap || all.lenient < CLOSE * all.constant)
                    && tells_apart(targets, misfits, &taken).unwrap_or(false)
            }
        })
    }
}

/// Whether a fit with these `misfits` predicts the rows that have `weights` better than their own
/// median does, both typically and on average. A fit that has bent to a cluster does not.
fn tells_apart(targets: &[f64], misfits: &[f64], weights: &[f64]) -> Result<bool, Error> {
    let level = median(targets, Some(weights))?;
    let own: Vec<f64> = targets.iter().map(|y| (y - level).abs()).collect();
    Ok(median(misfits, Some(weights))? < median(&own, Some(weights))?
        && mean(misfits.iter().copied(), weights) < mean(own, weights))
}
