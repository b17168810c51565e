//! A tournament among the caller's own models.

use momfit_solve::{Coefficients, SolveError};

use super::{Origin, Record, ground};
use crate::mom::Arena;
use crate::rows::finite;
use crate::units::Units;
use crate::{Data, Error, Fitter, Predictor, SettingError, Task};

impl Fitter<'_> {
    /// A robust choice among the caller's own models, by a [`Tournament`](super::Tournament) on all rows of `data`.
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
                    (Origin::Entered, scaling.convert(Coefficients { slopes, intercept }))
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
