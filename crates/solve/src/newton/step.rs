//! One Newton step.

use super::choice::Occasion;
use super::gap::Gap;
use super::hessian::{ByColumns, MAX_COLUMNS, Precision, Request};
use super::model::Model;
use super::scope::Scope;
use super::state::State;
use super::subproblem::{Effort, SPLITTING_SETBACKS, Subproblem};
use crate::{SolveError, Status};

/// What a step came to.
pub(super) struct Stepped {
    /// Whether the objective fell.
    pub fell: bool,
    /// Whether its model was the risk itself.
    pub exact: bool,
}

impl State<'_> {
    /// Looks for a better dual point at a stall. Where some columns or rows are huge, the nearest
    /// floats to the optimum have a gradient that is too far off to prove anything.
    pub fn polish(
        &mut self,
        scope: &mut Scope<'_>,
        gap: Gap,
        tolerance: f64,
    ) -> Result<(Gap, Status), SolveError> {
        let (problem, mut t) = (self.problem, scope.gather(&self.point.slopes).into_owned());
        let request = Request {
            ids: &scope.ids,
            columns: &scope.columns,
            weights: &self.tangent.curvatures,
            centred: problem.intercept,
            precision: Precision::Double,
        };
        let hessian = ByColumns::new(request, &mut self.memory.hessians.blocks)?;
        let mut model = Model::new(Box::new(hessian), &scope.gradient, problem.ridge, &t);
        let subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t: &mut t };
        let Some(step) = subproblem.exact_move(self.control)? else {
            return Ok((gap, Status::Stalled));
        };
        drop(model);
        self.tangent.follow(&self.tangent.image(&scope.columns, &step, problem.intercept), 1.0);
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

    /// One step from a point of this relative `gap`, which aims to cut it by `reduction`.
    pub fn step(
        &mut self,
        scope: &Scope<'_>,
        gap: f64,
        reduction: f64,
        setbacks: usize,
    ) -> Result<Stepped, SolveError> {
        let from = scope.gather(&self.point.slopes).into_owned();
        self.free.basis.add_to(&mut self.point.slopes, &self.free.step);
        let mut to = scope.gather(&self.point.slopes).into_owned();
        let most_columns = if setbacks >= SPLITTING_SETBACKS {
            MAX_COLUMNS
        } else {
            self.memory.hessians.most_columns(self.problem.design)
        };
        let effort = Effort {
            reduction: reduction.max(1e-12),
            budget: f64::INFINITY,
            setbacks,
            most_columns,
        };
        let exact = match self.free.basis.len() < to.len() {
            true => self.minimize_model(scope, gap, &mut to, effort)?,
            false => self.problem.loss.is_quadratic(),
        };
        let fell = self.search(scope, &from, &to);
        self.linearize()?;
        Ok(Stepped { fell, exact })
    }

    /// Moves `t` to the minimum of the model. Returns whether that was exact.
    fn minimize_model(
        &mut self,
        scope: &Scope<'_>,
        gap: f64,
        t: &mut [f64],
        mut effort: Effort,
    ) -> Result<bool, SolveError> {
        let (problem, control, tangent) = (self.problem, self.control, &self.tangent);
        let in_series = !self.memory.trail.is_empty();
        let occasion = Occasion { problem, control, scope, tangent, gap, in_series };
        let (hessian, offer) = self.memory.hessians.choose(&occasion, &mut effort)?;
        let mut model = Model::new(hessian, &scope.gradient, problem.ridge, t);
        let sweep_cost = model.sweep_cost();
        let mut subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t };
        let passes = subproblem.solve(effort, control)? / sweep_cost;
        drop(model);
        self.memory.hessians.account(&offer, passes, effort.reduction);
        Ok(offer.exact)
    }
}
