//! Whether the loss would fall for ever along free directions.

use momfit_loss::Target;

use super::hessian::{Gram, MAX_COLUMNS};
use super::scope::Scope;
use super::state::State;
use crate::design::{add_columns, column_dots};
use crate::linalg::{Cholesky, dot, sum};
use crate::{Coefficients, SolveError};

/// A margin at which a loss that reaches 0 has long done so.
const WIDE_MARGIN: f64 = 30.0;

/// Beyond this margin a row's loss may be under the tolerance, so that no step need raise it.
const SETTLED_MARGIN: f64 = 10.0;

/// A Newton step raises the margin of a separated row by about 1, and clearly by this much.
const CLEAR: f64 = 0.5;

/// What it may cost the other margins and the penalty, which have all but settled.
const SLIGHT: f64 = 1e-5;

/// The most corrections of a direction. The first nearly always decides.
const MAX_CORRECTIONS: usize = 8;

impl State<'_> {
    /// The free part of a step, in the free basis, if the step seems to recede: it clearly raises a
    /// margin, at next to no cost. It changes the predictions by `change`.
    pub fn recession(
        &self,
        scope: &Scope<'_>,
        (from, to): (&[f64], &[f64]),
        shift: f64,
        change: &[f64],
    ) -> Option<Coefficients> {
        if self.risk.loss.target() != Target::Label || self.free.basis.is_empty() {
            return None;
        }
        let (least, most) = self
            .gains(change)
            .fold((0.0, 0.0), |(least, most), (_, gain)| (gain.min(least), gain.max(most)));
        let step: Vec<f64> = to.iter().zip(from).map(|(to, from)| to - from).collect();
        let is_free = || scope.norm().value(&step) <= SLIGHT * scope.norm().value(to);
        (least > -SLIGHT && most > CLEAR && is_free()).then(|| {
            let mut whole = vec![0.0; self.point.slopes.len()];
            scope.ids.iter().zip(&step).for_each(|(&j, &step)| whole[j] = step);
            Coefficients { slopes: self.free.basis.dots(&whole), intercept: shift }
        })
    }

    pub fn is_separated(&self) -> Result<bool, SolveError> {
        if self.risk.loss.target() != Target::Label {
            return Ok(false);
        }
        let mut far = [0.0];
        self.risk.loss.values(&[WIDE_MARGIN], &[1.0], &mut far);
        let all_right = || self.gains(&self.rows.predictions).all(|(_, margin)| margin > 0.0);
        Ok(far[0] > 0.0
            && ((all_right() && self.penalty(self.norm, &self.point.slopes) == 0.0)
                || self.step_recedes()?
                || self.point_recedes()?))
    }

    fn step_recedes(&self) -> Result<bool, SolveError> {
        let Some(way) = &self.receding else { return Ok(false) };
        if self.free.basis.len() > MAX_COLUMNS {
            return Ok(true);
        }
        // Any tiny step raises the margin of a huge row, but then nothing is left of it.
        let left = self.corrected(self.change(way), vec![0.0; self.risk.weights.len()])?;
        Ok(self.gains(&left).any(|(_, gain)| gain > 0.5 * CLEAR))
    }

    /// A warm start may be so far out that no step goes further. Its own free part shows the way.
    fn point_recedes(&self) -> Result<bool, SolveError> {
        let is_settled = |&(_, margin): &(usize, f64)| margin > SETTLED_MARGIN;
        let margins = || self.gains(&self.rows.predictions);
        if !(1..=MAX_COLUMNS).contains(&self.free.basis.len()) || !margins().any(|m| is_settled(&m))
        {
            return Ok(false);
        }
        let slopes = self.free.basis.dots(&self.point.slopes);
        let change = self.change(&Coefficients { slopes, intercept: self.point.intercept });
        let mut held = vec![0.0; change.len()];
        margins().filter(|margin| !is_settled(margin)).for_each(|(i, _)| held[i] = 1.0);
        let left = self.corrected(change.clone(), held)?;
        Ok(self.gains(&left).any(|(i, gain)| gain > 0.5 * CLEAR * change[i].abs().max(1.0)))
    }

    /// What a `way` in the free basis adds to the predictions.
    fn change(&self, way: &Coefficients) -> Vec<f64> {
        let mut change = vec![way.intercept; self.risk.weights.len()];
        add_columns(&mut change, &way.slopes, self.free.columns());
        change
    }

    /// A free `change`, corrected to lower no margin at all, and to leave those whose `held` is 1.
    fn corrected(&self, mut change: Vec<f64>, mut held: Vec<f64>) -> Result<Vec<f64>, SolveError> {
        let (columns, intercept, mut count) = (self.free.columns(), self.problem.intercept, 0.0);
        for _ in 0..MAX_CORRECTIONS {
            self.gains(&change).filter(|&(_, gain)| gain < 0.0).for_each(|(i, _)| held[i] = 1.0);
            if std::mem::replace(&mut count, sum(&held)) == count {
                break;
            }
            // Take away the least squares fit of their change.
            let gram = Gram::of(&columns, &held, intercept, self.control)?;
            let Some(factor) = Cholesky::new(&gram.matrix()) else { break };
            let mut errors: Vec<f64> =
                held.iter().zip(&change).map(|(&h, d)| if h > 0.0 { -d } else { 0.0 }).collect();
            let mean = if intercept { sum(&errors) / sum(&held) } else { 0.0 };
            errors.iter_mut().zip(&held).for_each(|(error, held)| *error -= held * mean);
            let mut correction = vec![0.0; columns.len()];
            column_dots(&columns, &errors, &mut correction);
            factor.solve(&mut correction);
            add_columns(&mut change, &correction, &columns);
            let shift = mean - dot(&gram.means(), &correction);
            change.iter_mut().for_each(|d| *d += shift);
        }
        Ok(change)
    }

    /// Each row that has a weight, and what this `change` of the predictions adds to its margin.
    fn gains(&self, change: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        let rows = (0..change.len()).filter(|&i| self.risk.weights[i] > 0.0);
        rows.map(move |i| (i, change[i] * self.risk.targets[i]))
    }
}
