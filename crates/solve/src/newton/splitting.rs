//! The last resort on a subproblem: alternating directions (ADMM).
//!
//! First-order passes crawl when one direction is far stiffer than the rest, as after one huge
//! row. Solving with the Hessian does not mind that, and needs nothing of the norm but its prox.

use momfit_norm::Vectors;

use super::hessian::MAX_COLUMNS;
use super::subproblem::Subproblem;
use crate::linalg::{Cholesky, Square, dot, fold};
use crate::{Control, Progress, SolveError};

const MAX_ROUNDS: usize = 1500;

/// The rounds between two looks at the residuals.
const CHECK_EVERY: usize = 15;

/// The usual over-relaxation.
const RELAXATION: f64 = 1.6;

/// The ratio of the two residuals at which the coupling is changed, and its largest change.
const IMBALANCE: f64 = 25.0;
const LARGEST_CHANGE: f64 = 100.0;

/// Minimizes the model over `x` and the norm over `z`, with a multiplier `y` on `x = z`.
/// Both are offsets from the subproblem's point, and so can be finer than its rounding.
struct Splitting {
    hessian: Square,
    gradient: Vec<f64>,
    coupling: f64,
    factor: Cholesky,
    x: Vec<f64>,
    z: Vec<f64>,
    y: Vec<f64>,
}

fn shifted_factor(hessian: &Square, coupling: f64) -> Option<Cholesky> {
    let mut shifted = hessian.clone();
    (0..shifted.size()).for_each(|j| shifted.column_mut(j)[j] += coupling);
    Cholesky::new(&shifted)
}

impl Splitting {
    fn new(
        subproblem: &Subproblem<'_, '_>,
        control: &Control<'_>,
    ) -> Result<Option<Self>, SolveError> {
        let (t, gradient) = (&*subproblem.t, subproblem.model.gradient());
        if t.len() > MAX_COLUMNS {
            return Ok(None);
        }
        let hessian = subproblem.model.reduce(&Vectors::units(0..t.len()), control)?;
        // About the curvature of the norm, which is what the coupling stands in for.
        let coupling = subproblem.lambda * subproblem.norm.value(t) / dot(t, t);
        let coupling = if coupling.is_normal() { coupling } else { 1.0 };
        let (x, y) = (vec![0.0; t.len()], gradient.iter().map(|g| -g).collect());
        let factor = shifted_factor(&hessian, coupling);
        Ok(factor.map(|factor| Self { hessian, gradient, coupling, factor, z: x.clone(), x, y }))
    }

    /// Runs some rounds, balances the coupling, and returns the larger relative residual.
    fn run(&mut self, subproblem: &Subproblem<'_, '_>) -> f64 {
        let (t, coupling) = (&*subproblem.t, self.coupling);
        let (mut point, mut last) = (t.to_vec(), Vec::new());
        for _ in 0..CHECK_EVERY {
            let relaxed = |j: usize| RELAXATION * self.x[j] + (1.0 - RELAXATION) * self.z[j];
            let aims: Vec<f64> = (0..t.len()).map(|j| relaxed(j) + self.y[j] / coupling).collect();
            (0..t.len()).for_each(|j| point[j] = t[j] + aims[j]);
            subproblem.norm.prox(&mut point, subproblem.lambda / coupling);
            last.clone_from(&self.z);
            for j in 0..t.len() {
                self.z[j] = point[j] - t[j];
                self.y[j] = coupling * (aims[j] - self.z[j]);
                self.x[j] = coupling * self.z[j] - self.y[j] - self.gradient[j];
            }
            self.factor.solve(&mut self.x);
        }
        let distance = |a: &[f64], b: &[f64]| fold([a, b], |[a, b]| (a - b) * (a - b)).sqrt();
        let primal = distance(&self.x, &self.z) / dot(&point, &point).max(dot(t, t)).sqrt();
        let dual = coupling * distance(&self.z, &last) / dot(&self.y, &self.y).sqrt();
        if primal.max(dual) > IMBALANCE * primal.min(dual)
            && primal.max(dual) > 100.0 * f64::EPSILON
        {
            let next =
                coupling * (primal / dual).sqrt().clamp(1.0 / LARGEST_CHANGE, LARGEST_CHANGE);
            if let Some(factor) = shifted_factor(&self.hessian, next) {
                (self.coupling, self.factor) = (next, factor);
            }
        }
        primal.max(dual)
    }
}

impl Subproblem<'_, '_> {
    /// Moves the point until the residuals have fallen by `reduction` and the objective is lower.
    pub fn split(&mut self, reduction: f64, control: &Control<'_>) -> Result<(), SolveError> {
        let Some(mut splitting) = Splitting::new(self, control)? else { return Ok(()) };
        let goal = reduction * splitting.run(self);
        for _ in 0..MAX_ROUNDS / CHECK_EVERY {
            control.report(Progress::Working)?;
            if splitting.run(self) <= goal.max(10.0 * f64::EPSILON)
                && self.try_move(&splitting.z, 0)
            {
                return Ok(());
            }
        }
        self.try_move(&splitting.z, 0);
        Ok(())
    }

    /// The move after which the model's gradient is a subgradient of the penalty, to within
    /// `tolerance`. It may be too fine to be added to the point.
    pub fn exact_move(
        &self,
        tolerance: f64,
        control: &Control<'_>,
    ) -> Result<Option<Vec<f64>>, SolveError> {
        let Some(mut splitting) = Splitting::new(self, control)? else { return Ok(None) };
        for _ in 0..MAX_ROUNDS / CHECK_EVERY {
            control.report(Progress::Working)?;
            if splitting.run(self) <= tolerance.max(10.0 * f64::EPSILON) {
                break;
            }
        }
        Ok(Some(splitting.x).filter(|x| dot(x, x).is_finite()))
    }
}
