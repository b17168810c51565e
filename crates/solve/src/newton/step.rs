//! One Newton step: which model to build, and how well to minimize it.

use super::gap::Gap;
use super::hessian::{Blocks, ByColumns, ByGram, Hessian, MAX_COLUMNS, Packed, cost};
use super::model::Model;
use super::scope::Scope;
use super::state::State;
use super::subproblem::{Effort, Subproblem};
use crate::{SolveError, Status};

/// A model that is not exact is minimized only this far, by a Gram matrix and by columns.
const GRAM_REDUCTION: f64 = 0.05;
const COLUMN_REDUCTION: f64 = 0.2;

/// A Gram matrix lasts beyond one step if under this share of the rows changed in the last.
const LASTING: f64 = 0.25;

/// How often a lasting one is expected to serve along a path, and any other.
const PATH_USES: f64 = 2.0;
const LONE_USES: f64 = 0.7;

/// The share of the coefficients that a sweep moves.
const GRAM_MOVES: f64 = 0.6;

/// The fewest sweeps that a digit is expected to take.
const LEAST_PACE: f64 = 1.5;

/// How fast work on columns is forgotten, as the set that it was done on changes.
const RENT_DECAY: f64 = 0.9;

impl State<'_> {
    /// Looks for a better dual point at a stall. Where some columns or rows are huge, the nearest
    /// floats to the optimum have a gradient that is too far off to prove anything.
    pub fn polish(
        &mut self,
        scope: &mut Scope<'_>,
        gap: Gap,
        tolerance: f64,
    ) -> Result<(Gap, Status), SolveError> {
        let (problem, mut t) = (self.problem, scope.gather(&self.point.slopes));
        let hessian =
            ByColumns::new(scope, &self.tangent, problem.intercept, &mut self.memory.blocks)?;
        let mut model = Model::new(Box::new(hessian), &scope.gradient, problem.ridge, &t);
        let subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t: &mut t };
        let Some(step) = subproblem.exact_move(0.01 * tolerance, self.control)? else {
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

    /// One step that aims to cut the gap by `reduction`. Returns whether the objective fell.
    pub fn step(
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
    fn minimize_model(
        &mut self,
        scope: &Scope<'_>,
        t: &mut [f64],
        reduction: f64,
        setbacks: usize,
    ) -> Result<(), SolveError> {
        let exact = self.problem.loss.is_quadratic() && !self.tangent.stale;
        let pack = setbacks == 0 && Packed::suits(&scope.columns, self.tangent.curvatures.len());
        let offer = self.gram_offer(scope, pack, exact, reduction);
        let (problem, memory, tangent) = (self.problem, &mut *self.memory, &self.tangent);
        if setbacks > 0 {
            memory.blocks = Blocks::default();
        }
        let mut effort = Effort { reduction, budget: f64::INFINITY, setbacks };
        let hessian: Box<dyn Hessian> = if offer.pays {
            memory.gram.update(
                &scope.ids,
                &scope.columns,
                &tangent.curvatures,
                problem.intercept,
                self.control,
            )?;
            effort.reduction = reduction.max(if exact { 0.0 } else { GRAM_REDUCTION });
            Box::new(ByGram::new(memory.gram.matrix()))
        } else {
            let finest = if !exact {
                COLUMN_REDUCTION
            } else if pack {
                Packed::LEAST_REDUCTION
            } else {
                0.0
            };
            (effort.reduction, effort.budget) = (reduction.max(finest), offer.price);
            let (centred, blocks) = (problem.intercept, &mut memory.blocks);
            match pack {
                true => Box::new(Packed::new(scope, tangent, centred, blocks, &mut memory.packed)?),
                false => Box::new(ByColumns::new(scope, tangent, centred, blocks)?),
            }
        };
        let mut model = Model::new(hessian, &scope.gradient, problem.ridge, t);
        let sweep_cost = model.sweep_cost();
        let mut subproblem =
            Subproblem { model: &mut model, norm: scope.norm(), lambda: problem.lambda, t };
        let passes = subproblem.solve(effort, self.control)? / sweep_cost;

        memory.pace = (passes - 2.0) / -effort.reduction.log10();
        let upkeep = if exact {
            0.0
        } else {
            cost::products(tangent.changed, scope.ids.len(), scope.ids.len())
        };
        let rent = RENT_DECAY * memory.rent + offer.setup + passes * offer.saving - upkeep;
        memory.rent = if offer.pays { 0.0 } else { rent.max(0.0) };
        Ok(())
    }

    /// A Gram matrix pays once it is cheaper than the work on columns so far and the work to come.
    /// As in renting or buying, that is never much worse than the best choice.
    fn gram_offer(&self, scope: &Scope<'_>, pack: bool, exact: bool, reduction: f64) -> Offer {
        let (memory, tangent, m) = (&*self.memory, &self.tangent, scope.ids.len());
        let pass = cost::pass(&scope.columns);
        let (setup, sweep) = if pack {
            (Packed::SETUP_PASSES, Packed::SWEEP_PASSES)
        } else {
            (1.0, ByColumns::SWEEP_PASSES)
        };
        let (setup, saving) = (setup * pass, sweep * pass - (m * m) as f64 * GRAM_MOVES);
        if m > MAX_COLUMNS || saving < 0.0 {
            return Offer { pays: false, price: f64::INFINITY, setup, saving };
        }
        let price = memory.gram.cost(
            &scope.ids,
            &scope.columns,
            &tangent.curvatures,
            self.problem.intercept,
        );
        // A matrix that many rows will outdate serves for this step alone.
        let lasts = exact || (tangent.changed as f64) < LASTING * tangent.curvatures.len() as f64;
        let digits = -reduction.max(if lasts { 0.0 } else { COLUMN_REDUCTION }).log10();
        let uses = if lasts && !memory.trail.is_empty() { PATH_USES } else { LONE_USES };
        let to_come = uses * (setup + saving * (2.0 + memory.pace.max(LEAST_PACE) * digits));
        Offer { pays: price <= memory.rent + to_come, price, setup, saving }
    }
}

/// The terms on which a Gram matrix can be had.
struct Offer {
    pays: bool,
    price: f64,
    /// What it saves before the first sweep, and on each.
    setup: f64,
    saving: f64,
}
