//! A second hearing for distrusted rows that are the far end of the bulk, and not apart from it.
//!
//! A real relation is seldom quite linear, nor its noise of one size. A robust fit then hugs the
//! middle of the data, flags its ends, and extrapolates to them badly. Two signs together tell this
//! from corruption: the rows have a [`Ground`], and a fit that takes them in has the [`Merits`].

use momfit_solve::Coefficients;

use super::grounds::Ground;
use super::merits::Merits;
use super::pilot::Pilot;
use super::run::Run;
use super::verdict::{Judge, Verdict};
use crate::rows::{finite, mean, present};
use crate::{Error, Task};

/// The rows that are taken in are predicted from this many folds of them.
const FOLDS: usize = 4;

/// The lenient fit is made again while that leaves less than this share of the mean misfit, since
/// its delta and lambda fall with the misfit.
const STEEP: f64 = 0.7;

/// The most times that it is made.
const MAX_REFITS: usize = 8;

/// The fit that takes distrusted rows in, if they have a ground and it predicts clearly better;
/// else `pilot`. `task` and `strength` are the pilots'.
pub(super) fn appeal(
    judge: &Judge<'_>,
    task: Task<'_>,
    strength: f64,
    mut pilot: Pilot,
) -> Result<Pilot, Error> {
    let mut heard = 0.0;
    for ground in Ground::ALL.into_iter().filter(|_| task.has_plain_residuals()) {
        // Every hearing weighs alignment, so that ground only serves to bring in more rows.
        let is_new = |&tail: &f64| ground != Ground::Alignment || tail > heard;
        if let Some(tail) = ground.limit(judge, &pilot)?.filter(is_new) {
            heard = tail.max(heard);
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

impl<'a> Hearing<'a> {
    /// The lenient pilot, if it wins.
    fn decide(&self) -> Result<Option<Pilot>, Error> {
        let run = self.lenient()?;
        let verdict = run.verdict(self.task.weights)?;
        let wins = |misfits: &[f64]| {
            Merits::new(self.task, self.strict, misfits).map(|merits| merits.uphold(self.ground))
        };
        let is_upheld = (self.ground == Ground::Tail && self.judge.ruler.has_majority_atom())
            || (wins(&verdict.misfits)? && wins(&self.held_out(&run, &verdict)?)?);
        let (fit, tail) = (run.fit, self.judge.tail);
        Ok(is_upheld.then(|| Pilot { fit, verdict, tail, ..self.strict.clone() }))
    }

    /// The fit that takes the rows in. Its loss is tuned to at least their mean misfit, since it
    /// could not otherwise leave a close fit to the bulk.
    fn lenient(&self) -> Result<Run<'a>, Error> {
        let weights = self.task.weights;
        let mut misfit = mean(self.strict.verdict.misfits.iter().copied(), weights);
        let mut run = self.start(&self.strict.fit)?;
        for _ in 0..MAX_REFITS {
            run.scale = self.judge.scale(&run.predictions, 0)?.max(finite(misfit));
            run.refit(weights)?;
            let before = misfit;
            misfit = mean(self.task.residuals(&run.predictions).into_iter().map(f64::abs), weights);
            if misfit > STEEP * before {
                break;
            }
        }
        Ok(run)
    }

    fn start(&self, fit: &Coefficients) -> Result<Run<'a>, Error> {
        Run::new(self.judge, self.task, self.strength, Some(fit.clone()))
    }

    /// The misfits in the `verdict` of `lenient`, with those of the rows that it took in from fits
    /// without them. A fit can choose its columns to suit a few far rows, which no hat matrix shows.
    fn held_out(&self, lenient: &Run<'_>, verdict: &Verdict) -> Result<Vec<f64>, Error> {
        let (task, mut taken) = (&self.task, present(self.task.weights));
        taken.retain(|&row| self.strict.verdict.is_distrusted(row));
        let (fit, scale) = (&lenient.fit, lenient.scale);
        let folds = task.map(0..FOLDS.min(taken.len()), |fold| {
            let (rows, mut weights) = (taken[fold..].iter().step_by(FOLDS), task.weights.to_vec());
            rows.clone().for_each(|&row| weights[row] = 0.0);
            let mut run = self.start(fit)?;
            run.scale = scale;
            run.refit(&self.judge.usable(weights, task.weights))?;
            let residuals = task.residuals(&run.predictions);
            Ok(rows.map(|&row| (row, residuals[row].abs())).collect::<Vec<_>>())
        })?;
        let mut misfits = verdict.misfits.clone();
        folds.into_iter().flatten().for_each(|(row, misfit)| misfits[row] = misfit);
        Ok(misfits)
    }
}
