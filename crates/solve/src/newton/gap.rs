//! The duality gap.
//!
//! Let `s` be the slopes of the tangent, without their weights, and `g = X'(w s)`. They are
//! orthogonal to the free columns, and are shrunk until `dual(g) <= lambda`. The objective is then
//! above the optimum by at most
//!
//! ```text
//! sum_i w_i (loss(u_i) + conjugate(s_i) - s_i u_i)  +  penalty(t) + <g, t>
//! ```
//!
//! With a ridge term nothing is shrunk, and `|prox(g, lambda)|^2 / (2 ridge)` is added.

use super::line_search::NOISE;
use super::scope::Scope;
use super::state::State;
use crate::linalg::{all_finite, dot, fold, update};
use crate::{SolveError, Status};

/// The share of the null model's objective below which an objective counts as 0.
const NEGLIGIBLE: f64 = 1e-8;

/// A row's loss counts in steering for at most this many typical ones. One wild target can make
/// the objective so large that any fit is within a relative tolerance of the best.
const LOSS_CAP: f64 = 1e4;

/// An objective of under this many typical losses hides nothing, and needs no cap.
const INFLATED: f64 = 10.0;

/// A dual point that keeps less than this share shows that the smoothed problem is far from solved.
const MUCH_SHRUNK: f64 = 0.7;

/// A tolerance below this asks for more than rounding allows, and gets no allowance for it.
const LEAST_TOLERANCE: f64 = 1e-14;

pub(super) struct Gap {
    pub objective: f64,
    /// The proven bound.
    pub bound: f64,
    /// That over the size of the objective.
    pub proven: f64,
    /// The relative gap to steer by. It stays informative where the dual point proves nothing.
    pub relative: f64,
    /// The part of the gap that is due to smoothing, as a share.
    pub smoothing: f64,
    /// The dual norm of the gradient.
    pub dual_norm: f64,
}

impl Gap {
    pub fn meets(&self, tolerance: f64) -> bool {
        self.proven <= tolerance && self.relative <= tolerance
    }
}

impl State<'_> {
    /// The gap of the problem on the columns of `scope`, which hold the support.
    pub fn gap(&self, scope: &mut Scope<'_>) -> Result<Gap, SolveError> {
        scope.refresh(&self.tangent.slopes, self.version)?;
        let (lambda, ridge, t) =
            (self.problem.lambda, self.problem.ridge, scope.gather(&self.point.slopes));
        let dual_norm = scope.norm().dual(&scope.gradient);
        let mut shrink = if ridge > 0.0 || dual_norm <= lambda { 1.0 } else { lambda / dual_norm };
        let (slopes, conjugates, feasible) = self.dual_point(&mut shrink);

        let penalty = self.penalty(scope.norm(), &t);
        let mut norm_gap = penalty + shrink * dot(&scope.gradient, &t);
        if ridge > 0.0 {
            let mut excess: Vec<f64> = scope.gradient.iter().map(|g| -g).collect();
            scope.norm().prox(&mut excess, lambda);
            norm_gap += 0.5 * dot(&excess, &excess) / ridge;
        }

        let (weights, u) = (&self.risk.weights, &self.rows.predictions);
        let losses = self.risk.true_values(&self.rows);
        let objective = dot(weights, &losses) + penalty;
        if !objective.is_finite() {
            return Err(SolveError::Overflow);
        }
        let row_gaps = |weights: &[f64]| {
            fold([weights, &losses, &conjugates, &slopes, u], |[w, l, c, s, u]| w * (l + c - s * u))
        };
        let whole = (row_gaps(weights) + norm_gap).max(0.0);
        // Losses are not negative, so the objective itself is a bound.
        let bound = if feasible && self.free.balanced && whole.is_finite() {
            whole.min(objective)
        } else {
            objective
        };

        let cap = LOSS_CAP * self.risk.typical_loss;
        let floor = self.floor(objective);
        let mut relative = ratio(whole.min(objective), objective.max(floor));
        // The gap is of second order in the free coefficients, and just under the largest useful
        // lambda in all of them. Steering by first-order terms makes them as exact as the objective.
        let moved = fold(
            [&self.tangent.slopes, weights, &self.rows.slopes, &self.tangent.curvatures],
            |[balanced, w, s, h]| {
                if h > 0.0 { (balanced - w * s) / h * (balanced - w * s) } else { 0.0 }
            },
        );
        let first_order = 0.5
            * (1.0 - shrink)
                .max(ratio(norm_gap, penalty).min(1.0))
                .max(ratio(moved, objective.max(floor)).sqrt());
        relative = relative.max(first_order.min(relative.sqrt()));
        let (mut tamed, mut tamed_gap) = (None, whole);
        if objective > INFLATED * self.risk.typical_loss {
            let mut weights = weights.clone();
            update(&mut weights, [&losses], move |w, [l]| w * (cap / l).min(1.0));
            tamed_gap = row_gaps(&weights) + norm_gap;
            relative = relative.max(ratio(tamed_gap, dot(&weights, &losses) + penalty).min(1.0));
            tamed = Some(weights);
        }
        let smoothing =
            ratio(self.smoothing_gap(tamed.as_ref().unwrap_or(weights), &losses), tamed_gap);
        // The gap of a dual point that is shrunk to next to nothing understates what is left to do.
        let smoothing = smoothing * (shrink / MUCH_SHRUNK).min(1.0);
        Ok(Gap {
            objective,
            bound,
            proven: ratio(bound, objective.max(floor)),
            relative,
            smoothing,
            dual_norm,
        })
    }

    /// The shrunk slopes, their conjugates, and whether those are all finite as they stand.
    fn dual_point(&self, shrink: &mut f64) -> (Vec<f64>, Vec<f64>, bool) {
        let (risk, own) = (&self.risk, &self.rows.slopes);
        let mut slopes = self.tangent.slopes.clone();
        let share = *shrink;
        update(
            &mut slopes,
            [&risk.weights],
            move |s, [w]| if w > 0.0 { share * s / w } else { 0.0 },
        );
        let mut conjugates = vec![0.0; slopes.len()];
        risk.loss.conjugates(&slopes, &risk.targets, &mut conjugates);
        if all_finite(&conjugates) {
            return (slopes, conjugates, true);
        }
        // Balancing moved some slopes out of range. All between 0 and a row's own is in range.
        let (mut factor, mut feasible) = (1.0_f64, true);
        for i in (0..slopes.len()).filter(|&i| !conjugates[i].is_finite()) {
            match own[i] / slopes[i] {
                share if share > 0.0 => factor = factor.min(share),
                _ => (slopes[i], feasible) = (0.0, false),
            }
        }
        *shrink *= factor;
        slopes.iter_mut().for_each(|s| *s *= factor);
        risk.loss.conjugates(&slopes, &risk.targets, &mut conjugates);
        for i in 0..slopes.len() {
            if !conjugates[i].is_finite() {
                (slopes[i], conjugates[i], feasible) = (0.0, 0.0, false);
            }
        }
        (slopes, conjugates, feasible)
    }

    /// What would be left of the gap at the exact minimum of the smoothed risk.
    fn smoothing_gap(&self, weights: &[f64], losses: &[f64]) -> f64 {
        if !self.risk.is_smoothed() {
            return 0.0;
        }
        let (rows, at_anchors) = (&self.rows, self.risk.values_at(&self.rows.anchors));
        let terms = [weights, losses, &at_anchors, &rows.slopes, &rows.predictions, &rows.anchors];
        fold(terms, |[w, loss, at_anchor, s, u, z]| w * (loss - at_anchor - s * (u - z)))
    }

    /// The least size that an objective is taken to have. It is worked out only if it may matter.
    fn floor(&self, objective: f64) -> f64 {
        if objective > LOSS_CAP * NEGLIGIBLE * self.risk.typical_loss {
            return 0.0;
        }
        NEGLIGIBLE * self.null_objective.get_or_init(|| self.risk.of_null_model())
    }

    /// Whether a solve that `ended` so is within the tolerance, allowing for rounding.
    pub fn accepts(&self, gap: &Gap, ended: Status) -> bool {
        let tolerance = self.control.tolerance;
        let rounding = || {
            let terms = [&self.risk.weights[..], &self.rows.slopes, &self.rows.predictions];
            let lipschitz =
                self.risk.loss.lipschitz().filter(|_| self.risk.is_smoothed()).unwrap_or(0.0);
            NOISE * fold(terms, |[w, s, u]| w * s.abs().max(lipschitz) * u.abs())
        };
        gap.proven <= tolerance
            || (ended == Status::Stalled && tolerance >= LEAST_TOLERANCE && gap.bound <= rounding())
    }
}

/// `part / whole`, where none of nothing is 0.
fn ratio(part: f64, whole: f64) -> f64 {
    if part <= 0.0 { 0.0 } else { part / whole }
}
