//! Newton steps on one working set.

use super::gap::Gap;
use super::gram::{MAX_COLUMNS, pass_cost};
use super::model::Model;
use super::scope::Scope;
use super::state::State;
use super::subproblem::{Effort, Subproblem};
use crate::{Progress, SolveError, Status};

/// The steps without a better gap after which a solve has stalled: when they do not lower the
/// objective either, and when they do.
const IDLE_STEPS: usize = 6;
const SLOW_STEPS: usize = 200;

/// The share of the gap that is due to smoothing, at which the smoothing is tightened.
const TIGHTEN_AT: f64 = 0.5;

/// A step that leaves more than this share of the gap suffers from stale curvatures.
const GOOD_STEP: f64 = 0.1;

/// A model that is not exact is solved only this far, by its Gram matrix and by columns.
const GRAM_REDUCTION: f64 = 0.01;
const COLUMN_REDUCTION: f64 = 0.1;

/// The sweeps that each digit of the gap is expected to take.
const SWEEPS_A_DIGIT: f64 = 3.0;

impl State<'_> {
    /// Steps until the gap on `scope` meets the `tolerance`, or cannot.
    pub fn descend(
        &mut self,
        scope: &mut Scope<'_>,
        tolerance: f64,
    ) -> Result<(Gap, Status), SolveError> {
        let (mut best, mut last, mut idle, mut slow) = (f64::INFINITY, f64::INFINITY, 0, 0);
        let mut polished = f64::INFINITY;
        loop {
            let gap = self.gap(scope)?;
            let is_final = tolerance <= self.control.tolerance;
            if gap.meets(tolerance) || (!is_final && gap.relative <= tolerance) {
                return Ok((gap, Status::Converged));
            }
            if gap.relative < 0.9 * best {
                (best, idle, slow) = (gap.relative, 0, 0);
            }
            if idle >= IDLE_STEPS || slow >= SLOW_STEPS {
                let (gap, status) = self.polish(scope, gap, tolerance)?;
                let promising = self.risk.is_smoothed() && gap.bound < 0.9 * polished;
                if status == Status::Converged || !promising {
                    return Ok((gap, status));
                }
                // The smoothed problem is solved as well as floats allow, so go on to the next.
                (polished, best, idle, slow) = (gap.bound, f64::INFINITY, 0, 0);
                self.risk.tighten(&self.tangent.slopes, false, &mut self.rows);
                self.linearize()?;
                continue;
            }
            if self.iterations >= self.control.max_iterations {
                return Ok((gap, Status::IterationLimit));
            }
            self.iterations += 1;
            self.control
                .report(Progress::Step { iteration: self.iterations, objective: gap.objective })?;

            let mut reduction = 0.3 * tolerance / gap.relative.max(tolerance);
            if gap.smoothing >= TIGHTEN_AT {
                self.risk.tighten(&self.tangent.slopes, true, &mut self.rows);
                self.linearize()?;
                scope.refresh(&self.tangent.slopes, self.version)?;
                reduction = reduction.min(GRAM_REDUCTION);
            } else if gap.relative > GOOD_STEP * last && gap.relative < GOOD_STEP {
                self.tangent.sharpen();
            }
            last = gap.relative;
            // Tightening raises the gap for a few steps, and those are no setbacks.
            let setbacks = idle.max(slow / if self.risk.is_smoothed() { 6 } else { 2 });
            let fell = self.step(scope, reduction, setbacks)?;
            idle = if fell { 0 } else { idle + 1 };
            slow += 1;
        }
    }

    /// Looks for a better dual point at a stall. Where some columns or rows are huge, the nearest
    /// floats to the optimum have a gradient that is too far off to prove anything.
    fn polish(
        &mut self,
        scope: &mut Scope<'_>,
        gap: Gap,
        tolerance: f64,
    ) -> Result<(Gap, Status), SolveError> {
        let (problem, mut t) = (self.problem, scope.gather(&self.point.slopes));
        let (columns, gradient) = (&scope.columns, &scope.gradient);
        let mut model = Model::by_columns(
            columns,
            &self.tangent,
            problem.intercept,
            gradient,
            problem.ridge,
            &t,
        )?;
        let subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t: &mut t };
        let Some(step) = subproblem.exact_move(0.01 * tolerance, self.control)? else {
            return Ok((gap, Status::Stalled));
        };
        self.tangent.follow(&self.tangent.image(columns, &step, problem.intercept), 1.0);
        self.balance()?;
        let polished = self.gap(scope)?;
        if polished.bound < gap.bound {
            let status =
                if polished.meets(tolerance) { Status::Converged } else { Status::Stalled };
            return Ok((polished, status));
        }
        self.linearize()?;
        Ok((gap, Status::Stalled))
    }

    /// One step that aims to cut the gap by `reduction`. Returns whether the objective fell.
    fn step(
        &mut self,
        scope: &Scope<'_>,
        reduction: f64,
        setbacks: usize,
    ) -> Result<bool, SolveError> {
        let from = scope.gather(&self.point.slopes);
        self.free.basis.add_to(&mut self.point.slopes, &self.free.step);
        let mut to = scope.gather(&self.point.slopes);
        if self.free.basis.len() < to.len() {
            self.minimize_model(scope, &mut to, reduction.max(1e-12), setbacks)?;
        }
        let fell = self.search(scope, &from, &to);
        self.linearize()?;
        Ok(fell)
    }

    /// Moves `t` to the minimum of the model.
    ///
    /// The model is a Gram matrix once that is cheaper than the work on columns so far and the
    /// work to come. As in renting or buying, that is never much worse than the best choice.
    fn minimize_model(
        &mut self,
        scope: &Scope<'_>,
        t: &mut [f64],
        reduction: f64,
        setbacks: usize,
    ) -> Result<(), SolveError> {
        let (problem, memory, tangent) = (self.problem, &mut *self.memory, &self.tangent);
        let (ids, columns, gradient) = (&scope.ids, &scope.columns, &scope.gradient);
        let saving = 2.0 * pass_cost(columns) - (t.len() * t.len()) as f64;
        let price = if t.len() <= MAX_COLUMNS && saving >= 0.0 {
            memory.gram.cost(ids, columns, &tangent.curvatures, problem.intercept)
        } else {
            f64::INFINITY
        };
        let by_gram = price <= memory.rent + saving * (2.0 - SWEEPS_A_DIGIT * reduction.log10());
        let (mut model, loosest, budget) = if by_gram {
            memory.gram.update(
                ids,
                columns,
                &tangent.curvatures,
                problem.intercept,
                self.control,
            )?;
            (
                Model::by_gram(&memory.gram, gradient, problem.ridge, t),
                GRAM_REDUCTION,
                f64::INFINITY,
            )
        } else {
            let model =
                Model::by_columns(columns, tangent, problem.intercept, gradient, problem.ridge, t)?;
            (model, COLUMN_REDUCTION, price)
        };
        let exact = problem.loss.is_quadratic() && !tangent.stale;
        let reduction = if exact {
            reduction
        } else if by_gram {
            loosest
        } else {
            reduction.max(loosest)
        };
        let mut subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t };
        let work = subproblem.solve(Effort { reduction, budget, setbacks }, self.control)?;
        memory.rent = if by_gram { 0.0 } else { memory.rent + work };
        self.tangent.lazy = by_gram;
        Ok(())
    }
}
