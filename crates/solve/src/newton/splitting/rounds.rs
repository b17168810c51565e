//! The augmented Lagrangian, and its rounds: Newton steps, and then a new multiplier.

use momfit_norm::{Norm, Vectors};

use super::Manner;
use crate::linalg::{Cholesky, Square, add_scaled, dot, fold};
use crate::newton::hessian::MAX_COLUMNS;
use crate::newton::subproblem::Subproblem;
use crate::{Control, Progress, SolveError};

/// The coupling starts at about the norm's own curvature. It grows by this factor for so many
/// rounds, and for longer while a round leaves over `SLOW` of the squared distance of `x` from `z`.
/// A stiffer one would drown that curvature in rounding.
const GROWTH: f64 = 10.0;
const GROWING_ROUNDS: usize = 5;
const SLOW_GROWING_ROUNDS: usize = 9;
const SLOW: f64 = 0.01;

/// The step of the differences as a share of the prox's step, and at least of the point.
const DIFFERENCE: f64 = 1e-5;
const LEAST_DIFFERENCE: f64 = 1e-13;

/// The shares of the coupling that are added to the diagonal, in turn, until the Hessian factors.
/// The large ones serve where the differences straddle a kink of the prox.
const JITTERS: [f64; 5] = [1e-8, 1e-5, 1e-2, 1.0, 1e2];

/// A round that leaves this share of the squared distance of `x` from `z` is stuck.
const STUCK: f64 = 0.25;

/// Minimizes the model over `x` and the norm over `z`, with a multiplier `y` on `x = z`.
/// Both are offsets from the subproblem's point `t`, and so can be finer than its rounding.
pub(super) struct Splitting<'a> {
    pub manner: Manner,
    norm: &'a dyn Norm,
    lambda: f64,
    pub t: Vec<f64>,
    hessian: Square,
    /// The model's gradient at `t`.
    gradient: Vec<f64>,
    coupling: f64,
    pub x: Vec<f64>,
    y: Vec<f64>,
    /// `t + z`, with the exact zeros and ties of the prox.
    pub point: Vec<f64>,
    /// The squared distance of `x` from `z` after the last round.
    apart: f64,
}

impl<'a> Splitting<'a> {
    pub fn new(
        subproblem: &Subproblem<'a, '_>,
        manner: Manner,
        control: &Control<'_>,
    ) -> Result<Option<Self>, SolveError> {
        let (norm, lambda, t) = (subproblem.norm, subproblem.lambda, subproblem.t.to_vec());
        if t.len() > MAX_COLUMNS {
            return Ok(None);
        }
        let mut hessian = subproblem.model.reduce(&Vectors::units(0..t.len()), control)?;
        hessian.mirror(0);
        let coupling = Some(lambda * norm.value(&t) / dot(&t, &t)).filter(|c| c.is_normal());
        let (gradient, x) = (subproblem.model.gradient(), vec![0.0; t.len()]);
        // The multiplier ends in the dual ball, so it starts at the nearest point of that.
        let mut excess: Vec<f64> = gradient.iter().map(|g| -g).collect();
        norm.prox(&mut excess, lambda);
        let y = gradient.iter().zip(excess).map(|(g, excess)| -g - excess).collect();
        let coupling = coupling.unwrap_or(1.0) * GROWTH.powi(manner.skipped as i32);
        let point = t.clone();
        Ok(Some(Self {
            manner,
            norm,
            lambda,
            t,
            hessian,
            gradient,
            coupling,
            x,
            y,
            point,
            apart: f64::INFINITY,
        }))
    }

    /// What the prox is taken of, for `x` plus `length` times `way`.
    fn aim(&self, way: &[f64], length: f64) -> Vec<f64> {
        let aim = |j: usize| self.t[j] + (self.x[j] + length * way[j] + self.y[j] / self.coupling);
        (0..way.len()).map(aim).collect()
    }

    /// The best `t + z` there, and the multiplier that this calls for.
    fn pull(&self, way: &[f64], length: f64) -> (Vec<f64>, Vec<f64>) {
        let mut pull = self.aim(way, length);
        let mut point = pull.clone();
        self.norm.prox(&mut point, self.lambda / self.coupling);
        pull.iter_mut().zip(&point).for_each(|(aim, point)| *aim = self.coupling * (*aim - point));
        (point, pull)
    }

    /// The factor of the model's Hessian plus the derivative of the `pull` at `x`.
    fn factor(&self, pull: &[f64], control: &Control<'_>) -> Result<Option<Cholesky>, SolveError> {
        let (m, mut matrix) = (pull.len(), self.hessian.clone());
        control.report(Progress::Working)?;
        match self.norm.prox_derivative(&self.aim(&self.x, 0.0), self.lambda / self.coupling) {
            Some(derivative) => {
                for (j, column) in derivative.chunks_exact(m).enumerate() {
                    let out = &mut matrix.column_mut(j)[j..];
                    let own = out[0] + self.coupling * (1.0 - column[j]);
                    add_scaled(out, -self.coupling, &column[j..]);
                    out[0] = own;
                }
            }
            None => self.add_differences(pull, &mut matrix, control)?,
        }
        Ok(JITTERS.into_iter().find_map(|jitter| {
            (0..m).for_each(|j| matrix.column_mut(j)[j] += jitter * self.coupling);
            Cholesky::new(&matrix)
        }))
    }

    fn add_differences(
        &self,
        pull: &[f64],
        matrix: &mut Square,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let m = pull.len();
        let (mut unit, step) = (vec![0.0; m], DIFFERENCE * self.lambda / self.coupling);
        let step = step.max(LEAST_DIFFERENCE * dot(&self.t, &self.t).sqrt());
        for j in (0..m).filter(|_| step > 0.0) {
            control.report(Progress::Working)?;
            unit[j] = 1.0;
            for (i, (moved, pull)) in self.pull(&unit, step).1.into_iter().zip(pull).enumerate() {
                let share = if i == j { 1.0 } else { 0.5 };
                matrix.column_mut(i.min(j))[i.max(j)] += share * (moved - pull) / step;
            }
            unit[j] = 0.0;
        }
        Ok(())
    }

    /// Moves `x` along `way`, to about where the slope, which is `first` at this `pull`, turns.
    /// Returns the point and the pull there.
    fn advance(&mut self, way: &[f64], first: f64, pull: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let curvature: f64 =
            (0..way.len()).map(|j| way[j] * dot(self.hessian.column(j), way)).sum();
        let slope = first - dot(pull, way);
        let (mut low, mut high, mut length) = (0.0, 1.0, 1.0);
        let mut there = self.pull(way, length);
        for _ in 0..self.manner.trials {
            let met = slope + length * curvature + dot(&there.1, way);
            if met.abs() <= -0.1 * first || (length == 1.0 && met < 0.0) {
                break;
            }
            *(if met < 0.0 { &mut low } else { &mut high }) = length;
            length = if low == 0.0 { 0.2 * high } else { 0.5 * (low + high) };
            there = self.pull(way, length);
        }
        add_scaled(&mut self.x, length, way);
        there
    }

    /// Where a stiff direction holds `x` and a kink holds `z`, the multiplier drifts by the same
    /// tiny amount in each round. This takes it at once to where `z` starts to give way.
    fn leap(&mut self, drift: &[f64], apart: f64) {
        let holds = |length: f64| {
            let aim = |j: usize| self.point[j] + (self.y[j] + length * drift[j]) / self.coupling;
            let mut point: Vec<f64> = (0..drift.len()).map(aim).collect();
            self.norm.prox(&mut point, self.lambda / self.coupling);
            fold([&point, &self.point], |[a, b]| (a - b) * (a - b)) <= STUCK * apart
        };
        let (mut low, mut high) = (0.0, 1.0 / f64::EPSILON);
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = 0.5 * (low + high);
            *(if holds(middle) { &mut low } else { &mut high }) = middle;
        }
        add_scaled(&mut self.y, low, drift);
    }

    /// Minimizes over `x`, renews the multiplier, and returns the distance of `x` from `z` over its
    /// length. That is 0 once it is lost in the rounding of the point.
    pub fn round(&mut self, round: usize, control: &Control<'_>) -> Result<f64, SolveError> {
        let rounding = (4.0 * f64::EPSILON).powi(2) * dot(&self.t, &self.t);
        let (coupling, y) = (self.coupling, self.y.clone());
        let apart = |pull: &[f64]| fold([pull, &y], |[new, old]| ((new - old) / coupling).powi(2));
        let (mut point, mut pull) = self.pull(&self.x, 0.0);
        for _ in 0..self.manner.steps {
            let Some(factor) = self.factor(&pull, control)? else { break };
            let slope =
                |j: usize| self.gradient[j] + dot(self.hessian.column(j), &self.x) + pull[j];
            let descent: Vec<f64> = (0..pull.len()).map(|j| -slope(j)).collect();
            let mut way = descent.clone();
            factor.solve(&mut way);
            // The differences must not stir a constant column that nothing pulls at.
            let is_idle = |j: &usize| {
                self.hessian.diagonal(*j) == 0.0 && point[*j] == 0.0 && descent[*j] == 0.0
            };
            (0..way.len()).filter(is_idle).for_each(|j| way[j] = 0.0);
            let gain = dot(&descent, &way);
            if !(gain > 0.0 && gain.is_finite()) {
                break;
            }
            (point, pull) = self.advance(&way, -gain, &pull);
            if gain <= self.manner.settled * coupling * (apart(&pull) + rounding) {
                break;
            }
        }
        let apart = apart(&pull);
        let drift: Vec<f64> = pull.iter().zip(&y).map(|(new, old)| new - old).collect();
        (self.point, self.y) = (point, pull);
        let left = apart / std::mem::replace(&mut self.apart, apart);
        if apart > rounding && left > STUCK {
            self.leap(&drift, apart);
        }
        if round < if left > SLOW { SLOW_GROWING_ROUNDS } else { GROWING_ROUNDS } {
            self.coupling *= GROWTH;
        }
        Ok(if apart > rounding { (apart / dot(&self.x, &self.x)).sqrt() } else { 0.0 })
    }
}
