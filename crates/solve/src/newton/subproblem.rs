//! Minimizes a quadratic model plus the norm.
//!
//! Cheap first-order passes find the structure of the minimizer. When the passes still to come
//! would cost more than a Newton step on that structure, the Newton step is taken.

use momfit_norm::{Norm, Quadratic};

use super::anderson::Anderson;
use super::model::Model;
use super::momentum::Momentum;
use crate::{Control, Progress, SolveError};

/// The most passes before the model is renewed and the gap checked.
const MAX_PASSES: usize = 1000;

/// After this many sweeps the coefficients that are 0 are skipped, but for one sweep in this many.
const FIRST_AWAKE: usize = 2;
const WAKE_EVERY: usize = 4;

/// The passes over which the rate of convergence is judged.
const RATE_WINDOW: usize = 3;

/// The share of a Newton step's cost that passes get first, to let the face settle.
const SETTLING: f64 = 0.5;

/// After this many setbacks a Newton step is tried at any rate, and after this many, splitting.
const NEWTON_SETBACKS: usize = 1;
pub(super) const SPLITTING_SETBACKS: usize = 3;

/// Splitting also takes over after this many passes, if they have cost more than its usual steps.
const SPLITTING_PASSES: usize = 100;
const SPLITTING_STEPS: f64 = 20.0;

/// Where the norm knows the derivative of its prox, splitting takes the place of a Newton step on
/// the face, at the cost of this many.
const CURVED_STEPS: f64 = 2.0;

/// It goes first, for a norm without sweeps, if the curvatures of two columns differ by this factor.
const LOPSIDED: f64 = 1e8;

/// The work between two chances to cancel: a few milliseconds.
const REPORT_COST: f64 = 1e7;

pub(super) struct Subproblem<'a, 'm> {
    pub model: &'a mut Model<'m>,
    pub norm: &'a dyn Norm,
    pub lambda: f64,
    /// The model's current point.
    pub t: &'a mut [f64],
}

/// What a subproblem is asked for.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The factor by which the size of a pass should fall.
    pub reduction: f64,
    /// The work after which to stop anyway.
    pub budget: f64,
    /// The steps in a row that gained little, though their passes may have seemed to do.
    pub setbacks: usize,
    /// The most columns of a matrix that may be factored.
    pub most_columns: usize,
}

impl Subproblem<'_, '_> {
    /// Returns the work done.
    pub fn solve(&mut self, effort: Effort, control: &Control<'_>) -> Result<f64, SolveError> {
        let pass_cost = self.model.sweep_cost();
        let (mut anderson, mut momentum) = (Anderson::new(self), None::<Momentum>);
        let can_sleep = self.norm.restrict(&[]).is_some();
        let (mut goal, mut work, mut reported) = (0.0, 0.0, 0.0);
        let (mut sizes, mut face_cost, mut insist) =
            (Vec::new(), 0.0, effort.setbacks >= NEWTON_SETBACKS);
        let (is_curved, mut has_split) = (self.is_curved(effort), false);

        if effort.setbacks >= SPLITTING_SETBACKS {
            self.split(effort.reduction, control)?;
        }
        for pass in 0..MAX_PASSES {
            let before = self.t.to_vec();
            let rests = can_sleep
                && momentum.is_none()
                && pass >= FIRST_AWAKE
                && !pass.is_multiple_of(WAKE_EVERY);
            let awake = if rests { self.model.sleep(self.t) } else { 1.0 };
            let swept = momentum.is_none() && self.norm.sweep(self.model, self.t, self.lambda);
            self.model.wake();
            if !swept
                && pass == 0
                && effort.setbacks < SPLITTING_SETBACKS
                && effort.budget > 0.0
                && self.t.len() <= effort.most_columns
                && self.is_lopsided()
            {
                self.split(effort.reduction, control)?;
                insist = true;
            }
            let size = match swept {
                true => self.distance(&before),
                false => {
                    momentum.get_or_insert_with(|| Momentum::new(self.model, self.t)).step(self)
                }
            };
            work += awake * pass_cost;
            if pass == 0 {
                goal = effort.reduction * size;
            }
            let at_rounding = self
                .t
                .iter()
                .zip(&before)
                .all(|(a, b)| (a - b).abs() <= 4.0 * f64::EPSILON * b.abs());
            let reached = size <= goal || at_rounding || size.is_nan();
            if (reached && !insist) || work >= effort.budget {
                return Ok(work);
            }
            if pass >= SPLITTING_PASSES
                && self.t.len() <= effort.most_columns
                && work >= self.splitting_cost()
            {
                self.split(effort.reduction, control)?;
                // One more pass restores the exact zeros and ties of the prox.
                return Ok(2.0 * work
                    + self.solve(Effort { budget: 0.0, setbacks: 0, ..effort }, control)?);
            }
            if work >= reported + REPORT_COST {
                control.report(Progress::Working)?;
                reported = work;
            }

            sizes.push(size);
            let worthwhile = |cost: f64| {
                let spent = sizes.len() as f64 * pass_cost;
                spent >= SETTLING * cost && passes_left(&sizes, goal) * pass_cost >= cost
            };
            let forced = std::mem::take(&mut insist);
            if is_curved {
                let cost = CURVED_STEPS * self.face_cost(self.t.len());
                let pays = passes_left(&sizes, goal) * pass_cost >= cost;
                let is_due = (forced || pays) && !std::mem::replace(&mut has_split, true);
                if is_due && self.split_near(effort.reduction, control)? {
                    return Ok(work + cost);
                }
                continue;
            }
            if forced || worthwhile(face_cost) {
                let face =
                    self.norm.face(self.t).filter(|face| face.basis.len() <= effort.most_columns);
                face_cost =
                    face.as_ref().map_or(f64::INFINITY, |face| self.face_cost(face.basis.len()));
                if let Some(face) = face.filter(|_| forced || worthwhile(face_cost)) {
                    work += face_cost;
                    if self.step_on(&face, control)? {
                        anderson.forget();
                        momentum
                            .iter_mut()
                            .for_each(|momentum| momentum.restart(self.model, self.t));
                    }
                    sizes.clear();
                    continue;
                }
            }
            if swept && pass + 1 < MAX_PASSES {
                anderson.record(self, &before);
            }
        }
        Ok(work)
    }

    /// Each step of splitting takes a factor, and a prox for each column. A prox may cost as much as
    /// a pass.
    fn splitting_cost(&self) -> f64 {
        let m = self.t.len();
        SPLITTING_STEPS * (self.face_cost(m) + m as f64 * self.model.sweep_cost())
    }

    /// Whether the norm knows the derivative of its prox, and there is room to use it.
    fn is_curved(&self, effort: Effort) -> bool {
        let m = self.t.len();
        m <= effort.most_columns && self.norm.prox_derivative(&vec![0.0; m], 1.0).is_some()
    }

    /// Whether one step length cannot serve all columns.
    fn is_lopsided(&self) -> bool {
        let curvatures = (0..self.t.len()).map(|j| self.model.curvature(j)).filter(|&c| c > 0.0);
        let (least, most) =
            curvatures.fold((f64::INFINITY, 0.0), |(least, most), c| (c.min(least), c.max(most)));
        most > LOPSIDED * least
    }

    /// The length of the move from `before`, in a measure that no column's scale changes.
    fn distance(&self, before: &[f64]) -> f64 {
        let square =
            |j: usize| self.model.curvature(j) * (self.t[j] - before[j]) * (self.t[j] - before[j]);
        (0..before.len()).map(square).sum::<f64>().sqrt()
    }

    /// Moves along `direction`, halved up to `halvings` times until that lowers the objective.
    pub fn try_move(&mut self, direction: &[f64], halvings: i32) -> bool {
        let along = self.model.along(direction);
        let next =
            (0..=halvings).find_map(|k| self.better_point(along, direction, 0.5_f64.powi(k)));
        next.map(|next| self.model.move_to(self.t, &next)).is_some()
    }

    /// The point at this `length` along `direction`, if its objective is lower. The model has this
    /// slope and curvature that way.
    pub fn better_point(
        &self,
        (slope, curvature): (f64, f64),
        direction: &[f64],
        length: f64,
    ) -> Option<Vec<f64>> {
        let next: Vec<f64> = self.t.iter().zip(direction).map(|(t, d)| t + length * d).collect();
        let penalty = self.lambda * self.norm.value(self.t);
        let change = length * (slope + 0.5 * length * curvature)
            + self.lambda * self.norm.value(&next)
            - penalty;
        // Near the minimum the gain is below the rounding of the penalty, but the move is sound.
        (change <= 8.0 * f64::EPSILON * penalty).then_some(next)
    }
}

/// Whether, around `t`, the norm is made of flat pieces that end where a coefficient changes sign.
pub(super) fn stops_at_zero(norm: &dyn Norm, t: &[f64]) -> bool {
    norm.ignores_signs() && norm.face(t).is_some_and(|face| face.bends.is_empty())
}

/// The passes that it would take to reach `goal` at the rate of the last few.
fn passes_left(sizes: &[f64], goal: f64) -> f64 {
    let [.., earlier, _, last] = *sizes else { return -1.0 };
    let rate = (last / earlier).ln() / (RATE_WINDOW - 1) as f64;
    if rate < 0.0 { (goal / last).ln() / rate } else { f64::MAX.sqrt() }
}
