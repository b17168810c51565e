//! Which form of the Hessian a step uses, by counted costs.

use super::hessian::{
    Blocks, ByColumns, ByGram, Copies, Gram, Hessian, Packed, Precision, Request, cost,
    most_columns,
};
use super::sample::Thinning;
use super::scope::Scope;
use super::subproblem::Effort;
use super::tangent::Tangent;
use crate::{Control, Design, Problem, SolveError};

/// A model that is not exact is minimized only this far, by a Gram matrix and by columns.
const GRAM_REDUCTION: f64 = 0.05;
const COLUMN_REDUCTION: f64 = 0.2;

/// The first shrinks, to at least this share, once a step costs more than this many digits of sweeps.
const FINEST_SHARE: f64 = 0.1;
const STEP_WORTH: f64 = 4.0;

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

/// Under a quadratic loss, one step on a rounded Gram matrix reaches this tolerance and no finer.
const ROUNDED_TOLERANCE: f64 = 1e-5;

/// Columns that cost less than this to read gain too little from single precision to give up digits.
const LEAST_ROUNDED: f64 = 5e3;

/// A frugal series copies at most one entry of the design in this many, or else this many entries.
const COPIED_ONE_IN: usize = 2;
const LEAST_COPIED: usize = 1 << 19;

/// Its matrices have at most one entry for this many of the design's.
const SQUARED_ONE_IN: usize = 24;

/// The forms of the Hessian that last from step to step, and what they have cost.
#[derive(Default)]
pub(super) struct Hessians {
    pub gram: Gram,
    pub blocks: Blocks,
    pub thinning: Thinning,
    copies: Copies,
    /// Whether to keep to a share of the memory, as other series may run beside this one. Under a
    /// loss with kinks that would cost too much time.
    pub is_frugal: bool,
    /// Whether single precision has let a step down.
    needs_digits: bool,
    /// The passes that a digit took in the last subproblem.
    pace: f64,
    /// The work on columns since the Gram matrix was last used, which would have paid for one.
    pub rent: f64,
}

/// The step that a Hessian is for.
pub(super) struct Occasion<'a> {
    pub problem: &'a Problem<'a>,
    pub control: &'a Control<'a>,
    pub scope: &'a Scope<'a>,
    pub tangent: &'a Tangent,
    /// The relative gap now.
    pub gap: f64,
    /// Whether the solve follows another.
    pub in_series: bool,
}

/// The terms on which a Gram matrix could be had.
pub(super) struct Offer {
    pub pays: bool,
    price: f64,
    /// What it saves before the first sweep, and on each.
    setup: f64,
    saving: f64,
    /// What it would cost to keep up in each step.
    upkeep: f64,
    /// Whether the model is the risk itself.
    pub exact: bool,
}

impl Hessians {
    /// The Hessian for a step. `effort` is eased to what that Hessian is worth.
    pub fn choose<'a>(
        &'a mut self,
        occasion: &Occasion<'a>,
        effort: &mut Effort,
    ) -> Result<(Box<dyn Hessian + 'a>, Offer), SolveError> {
        let Occasion { problem, control, scope, tangent, .. } = *occasion;
        let is_quadratic = problem.loss.is_quadratic();
        if effort.setbacks > 0 {
            self.blocks = Blocks::default();
            self.thinning.give_up();
            self.needs_digits |= self.gram.is_rounded();
        }
        let is_large = cost::pass(&scope.columns) >= LEAST_ROUNDED;
        let rounds = is_large
            && effort.setbacks == 0
            && !self.needs_digits
            && problem.loss.is_smooth()
            && (!is_quadratic || control.tolerance >= ROUNDED_TOLERANCE || self.thinning.is_on());
        let whole = Request {
            ids: &scope.ids,
            columns: &scope.columns,
            weights: &tangent.curvatures,
            centred: problem.intercept,
            precision: if rounds { Precision::Single } else { Precision::Double },
        };
        if is_quadratic && occasion.in_series {
            // One exact matrix serves the whole series.
            self.thinning.give_up();
        } else if problem.loss.is_smooth() && effort.setbacks == 0 {
            self.thinning.choose(
                whole,
                (occasion.gap / control.tolerance.max(f64::EPSILON)).log10(),
                is_quadratic,
            );
        }
        let room = match self.is_frugal {
            true => LEAST_COPIED.max(problem.design.stored() / COPIED_ONE_IN),
            false => usize::MAX,
        };
        let packs = is_large && effort.setbacks == 0 && Copies::can_hold(whole.columns, room);
        let mut offer = self.offer(occasion, whole, packs, effort.reduction);
        if offer.pays {
            let weights = self.thinning.weights(whole.weights);
            self.gram.update(Request { weights, ..whole }, control)?;
            if self.thinning.is_on() && self.gram.has_constant_column() {
                // The sample may have missed all the rows on which a column varies.
                self.thinning.give_up();
                self.gram.update(whole, control)?;
            }
            offer.exact &= !self.thinning.is_on();
            // Where sweeps are cheap beside a step, it is worth more of them.
            let sweeps = self.pace.max(LEAST_PACE)
                * whole.ids.len() as f64
                * (whole.ids.len() as f64 + cost::CALL);
            let ease = (STEP_WORTH * sweeps / cost::step(whole.columns, whole.weights.len()))
                .clamp(FINEST_SHARE, 1.0);
            let finest = match (offer.exact, self.gram.is_rounded()) {
                (false, _) => GRAM_REDUCTION * ease,
                (true, true) => 0.1 * ROUNDED_TOLERANCE,
                (true, false) => 0.0,
            };
            effort.reduction = effort.reduction.max(finest);
            return Ok((Box::new(ByGram::new(&self.gram)), offer));
        }
        let packs = packs && self.copies.update(whole)?;
        let finest = match (offer.exact, packs) {
            (false, _) => COLUMN_REDUCTION,
            (true, true) => Packed::LEAST_REDUCTION,
            (true, false) => 0.0,
        };
        (effort.reduction, effort.budget) = (effort.reduction.max(finest), offer.price);
        let hessian: Box<dyn Hessian> = match packs {
            true => Box::new(Packed::new(whole, &self.copies, &mut self.blocks, &scope.gradient)),
            false => Box::new(ByColumns::new(whole, &mut self.blocks)?),
        };
        Ok((hessian, offer))
    }

    /// The most columns of a matrix that is formed for speed alone.
    pub fn most_columns(&self, design: &dyn Design) -> usize {
        most_columns(design.stored() / if self.is_frugal { SQUARED_ONE_IN } else { 1 })
    }

    /// Frees what grows with the rows.
    pub fn release(&mut self) {
        self.copies = Copies::default();
        self.thinning.release();
        self.gram.release();
    }

    /// Notes that the subproblem of an `offer` took so many `passes` for its `reduction`.
    pub fn account(&mut self, offer: &Offer, passes: f64, reduction: f64) {
        self.pace = (passes - 2.0) / -reduction.log10();
        let rent = RENT_DECAY * self.rent + offer.setup + passes * offer.saving - offer.upkeep;
        self.rent = if offer.pays { 0.0 } else { rent.max(0.0) };
    }

    /// A Gram matrix pays once it is cheaper than the work on columns so far and the work to come.
    /// As in renting or buying, that is never much worse than the best choice.
    fn offer(
        &mut self,
        occasion: &Occasion<'_>,
        whole: Request<'_>,
        packs: bool,
        reduction: f64,
    ) -> Offer {
        let (tangent, m, pass) = (occasion.tangent, whole.ids.len(), cost::pass(whole.columns));
        let exact = occasion.problem.loss.is_quadratic() && !tangent.stale;
        let sweep = if packs { Packed::SWEEP_PASSES } else { ByColumns::SWEEP_PASSES };
        let saving = sweep * pass - (m * m) as f64 * GRAM_MOVES;
        let is_possible = m <= self.most_columns(occasion.problem.design) && saving >= 0.0;
        let setup = match packs && is_possible {
            true => Packed::SETUP_PASSES * self.copies.missing_share(whole) * pass,
            false => pass,
        };
        let upkeep =
            if exact { 0.0 } else { cost::products(tangent.changed, m, m, whole.precision) };
        let refused = Offer { pays: false, price: f64::INFINITY, setup, saving, upkeep, exact };
        if !is_possible {
            return refused;
        }
        let price =
            self.gram.cost(Request { weights: self.thinning.weights(whole.weights), ..whole });
        // A matrix that many rows will outdate serves for this step alone.
        let lasts = exact || (tangent.changed as f64) < LASTING * tangent.curvatures.len() as f64;
        let digits = -reduction.max(if lasts { 0.0 } else { COLUMN_REDUCTION }).log10();
        let uses = if lasts && occasion.in_series { PATH_USES } else { LONE_USES };
        let to_come = uses * (setup + saving * (2.0 + self.pace.max(LEAST_PACE) * digits));
        Offer { pays: price <= self.rent + to_come, price, ..refused }
    }
}
