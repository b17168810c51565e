//! The regularized median-of-means tournament, and the record that it leaves.

mod ground;
mod levels;
mod phases;
mod pool;
mod record;

use momfit_solve::{Coefficients, SolveError};

pub use record::{Defeat, Origin, Player, Record, Round, Verdict};

use crate::mom::{Arena, USUAL_SHARE};
use crate::rows::{finite, present, product};
use crate::units::Units;
use crate::{Data, Error, Estimate, Estimator, Fitter, Folds, Mom, Predictor, SettingError, Task};

/// How often the winner's setting is refitted on the rows that the fit before it does not flag.
const REFITS: usize = 4;

/// A regularized median-of-means tournament after Lugosi and Mendelson, for any loss and norm.
///
/// A pool of fits is made on half of the rows, and plays on the other half:
///
/// 1. The *referee* lets two players meet only if they are far enough apart.
/// 2. In the *elimination*, a player loses to one whose penalized loss is lower on most blocks.
/// 3. In the *champions league*, a survivor loses if its loss falls steeply towards another.
/// 4. The *winner* has passed the most levels of the hierarchy.
///
/// The winner's setting is then refitted on all the rows that it does not flag. Under the `l1` and
/// `slope` penalties the levels are ever sparser, which makes tournament LASSO and tournament SLOPE.
/// The published tournament ranges over all functions, and its theorem does not cover a finite pool.
///
/// [`Fit::tournament`](crate::Fit::tournament) has the [`Record`]. Under six rows are too few to
/// hold a tournament, and are fitted by [`Mom`]. [`Fitter::choose`] plays the caller's own models.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tournament;

impl Estimator for Tournament {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        let halve = |task: &Task<'_>| {
            let labels = task.classifies().then_some(task.targets);
            let halves = Folds::Count(2).splits(task.weights, labels, task.settings.seed);
            halves.into_iter().find(|halves| halves.test.len() >= ground::PARTS)
        };
        if halve(task).is_none() {
            return Mom.estimate(task);
        }
        Arena::estimate(task, |arena| {
            let task = &arena.task;
            let halves = halve(task).expect("the arena has the same rows of positive weight");
            let training = halves.train_weights(task.weights);
            let held_out: Vec<f64> =
                task.weights.iter().zip(&training).map(|(w, t)| w - t).collect();
            task.report("fitting the pool", 0, 1)?;
            let pool = pool::fit(&arena.loose().with_weights(&training))?;
            task.report("playing", 0, 1)?;
            let record = ground::hold(&arena.with_weights(&held_out), &pool)?;

            task.report("fitting", 0, 1)?;
            let (origin, winner) = &pool[record.winner];
            let mut estimate = refit(arena, winner, origin.share().unwrap_or(USUAL_SHARE))?;
            if let Origin::Minmax { blocks, .. } = origin {
                estimate.blocks = *blocks;
            }
            estimate.tournament = Some(record);
            Ok(estimate)
        })
    }
}

/// Fits all the rows that `winner` does not flag. A plain refit would let the outliers back in.
fn refit(arena: &Arena<'_>, winner: &Coefficients, share: f64) -> Result<Estimate, Error> {
    let (task, ruler) = (&arena.task, crate::Ruler::new(&arena.task));
    let bounded = product(task.weights, arena.leverage);
    let mut session = task.solver.session(&task.problem(0.0));
    let mut step = |fit: &Coefficients, control| {
        let mut weights = bounded.clone();
        if task.loss.allows_trimming() {
            let rows = weights.iter_mut().zip(arena.flags(fit)?);
            rows.filter(|(_, flagged)| *flagged).for_each(|(weight, _)| *weight = 0.0);
        }
        let weights = if present(&weights).is_empty() { &bounded } else { &weights };
        let predictions = fit.predict(task.design);
        let tuning = arena.strength(share).tune(task, &ruler, (fit, &predictions), weights)?;
        let trimmed = Task { loss: &*task.loss_at(tuning.scale), weights, ..*task };
        Ok::<_, Error>((
            session.solve(&trimmed.problem(tuning.lambda), Some(fit), &control)?,
            tuning,
        ))
    };
    let mut fit = winner.clone();
    for _ in 1..REFITS {
        fit = step(&fit, task.loose())?.0.coefficients;
    }
    let (solution, tuning) = step(&fit, task.control)?;
    Ok(Estimate { loss_scale: tuning.scale, ..Estimate::new(task.design, solution, tuning.lambda) })
}

impl Fitter<'_> {
    /// A robust choice among the caller's own models, by a [`Tournament`] on all rows of `data`.
    ///
    /// The choice is `candidates[record.winner]`, unchanged. Use rows that they were not fitted on.
    ///
    /// ```
    /// use momfit::{Data, Dense, Fitter, Predictor, Settings, faer::MatRef};
    ///
    /// let x: Vec<f64> = (0..60).map(f64::from).collect();
    /// let mut y: Vec<f64> = x.iter().map(|x| 2.0 * x + x.sin()).collect();
    /// y[59] = 1e6;
    /// let design = Dense::new(MatRef::from_column_major_slice(&x, 60, 1));
    /// let candidates = [2.0, 900.0].map(|t| Predictor { intercept: 0.0, coefficients: vec![t] });
    ///
    /// let record = Fitter::new(&Settings::default()).choose(Data::new(&design, &y), &candidates)?;
    /// assert_eq!(record.winner, 0);
    /// # Ok::<(), momfit::Error>(())
    /// ```
    pub fn choose(&self, data: Data<'_>, candidates: &[Predictor]) -> Result<Record, Error> {
        check_candidates(candidates, data.design.ncols())?;
        let hold = |task: &Task<'_>, units: &Units| {
            at_least(
                "the number of rows of a tournament",
                task.rows(),
                ground::PARTS,
                "at least 3",
            )?;
            Arena::with(task, |arena, scaling| {
                let enter = |candidate: &Predictor| {
                    let slopes =
                        candidate.coefficients.iter().map(|t| finite(t / units.unit)).collect();
                    let intercept = finite((candidate.intercept - units.centre) / units.unit);
                    (Origin::Entered, scaling.convert(&Coefficients { slopes, intercept }))
                };
                let mut record =
                    ground::hold(arena, &candidates.iter().map(enter).collect::<Vec<_>>())?;
                record.restore(units);
                Ok(record)
            })
        };
        self.in_pool(|| self.with_task(data, hold))
    }
}

fn check_candidates(candidates: &[Predictor], expected: usize) -> Result<(), Error> {
    at_least("the number of candidates", candidates.len(), 1, "at least 1")?;
    for Predictor { intercept, coefficients } in candidates {
        let (what, found) = ("coefficients in a candidate", coefficients.len());
        if found != expected {
            return Err(SolveError::Shape { what, expected, found }.into());
        }
        if let Some(&value) = coefficients.iter().chain([intercept]).find(|t| !t.is_finite()) {
            let setting = "a candidate's coefficient";
            return Err(SettingError::Range { setting, value, allowed: "finite" }.into());
        }
    }
    Ok(())
}

fn at_least(
    setting: &'static str,
    count: usize,
    least: usize,
    allowed: &'static str,
) -> Result<(), SettingError> {
    crate::settings::check(setting, Some(count as f64), |count| count >= least as f64, allowed)
}

impl Record {
    pub(crate) fn restore(&mut self, units: &Units) {
        self.noise_scale = finite(self.noise_scale * units.unit);
        for player in &mut self.players {
            player.worst_defeat = units.restore_loss(player.worst_defeat);
        }
    }
}
