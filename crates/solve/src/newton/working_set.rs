//! Which columns to work on.
//!
//! The columns that should enter are the support of `prox(gradient, lambda)`. That holds for every
//! norm, and keeps groups whole. A higher threshold admits fewer and a lower one more.

use super::gap::Gap;
use super::hessian::cost;
use super::scope::Scope;
use super::state::State;
use crate::linalg::non_zeros;
use crate::solution::support;
use crate::{SolveError, Status};

/// Columns enter at this share of lambda, which admits those that soon would,
const ENTRY: f64 = 0.9;
/// and stay, though their coefficient is 0, down to this share.
const STAY: f64 = 0.85;

/// The columns that may enter at once: this many, or as many as the support has.
const LEAST_ENTRANTS: usize = 30;

/// Groups seldom leave again. So once that room is one column in this many, a set of groups is
/// likely to end as most of the columns, and grows this many times as fast.
const FEW_GROUPS: usize = 16;
const GROUP_GROWTH: usize = 3;

/// After this many rounds no column leaves, so that the rounds cannot cycle.
const PRUNING_ROUNDS: usize = 20;

/// On wide data, a shortlist of this share of the columns is cleared before each pass over all.
const SHORTLIST: f64 = 0.035;

/// That pays if reading a column costs more than this.
const SHORTLIST_COLUMN: f64 = 40.0;

/// The tolerance of the first round from a cold start, which only fits the free coefficients.
const FIRST_TOLERANCE: f64 = 0.3;

/// The share of the gap to which a round is solved while more columns want to enter than may,
/// while over a tenth of the set is new, and otherwise under a loss with kinks.
const GROWING_FAST: f64 = 0.3;
const GROWING: f64 = 0.01;
const SMOOTHED: f64 = 0.1;

/// Along a path, the shares of the next threshold that admit the columns needed now, and soon.
const NEEDED: f64 = 0.97;
const AHEAD: f64 = 0.8;

/// The next threshold as a share of lambda, where the gradient at the start is known.
const KNOWN: f64 = 0.99;

/// From this share of the columns on, checking a set costs nearly as much as checking them all.
const LARGE_SET: f64 = 0.2;

/// A search for a threshold goes on among fewer columns once they are this many times fewer.
const NARROWING: usize = 8;

/// The next working set, and how well to solve it.
struct Round {
    ids: Vec<usize>,
    tolerance: f64,
}

impl<'a> State<'a> {
    /// Solves the whole problem. `warm` says that the point comes from the caller.
    pub fn solve(&mut self, warm: bool) -> Result<(Gap, Status), SolveError> {
        let (design, mut last) = (self.problem.design, std::mem::take(&mut self.memory.gradient));
        let is_guessed = warm && !last.is_empty();
        last.resize(design.ncols(), 0.0);
        let mut all = Scope::all(design, self.norm, last, self.remembered);
        let Round { ids, mut tolerance } = self.first_round(&all, is_guessed);
        let (mut working, mut shortlist, mut rounds) = (all.part(ids), None::<Scope<'_>>, 0);
        let mut hope = true;
        if self.is_foreseen && !outside(&working, &self.required(), self.problem.lambda).is_empty()
        {
            self.admit(&working)?;
        }
        let ended = loop {
            if working.is_all() {
                tolerance = self.control.tolerance;
            }
            // A check of the set alone is wasted when one of all columns costs little more.
            let hopeful = hope
                && !working.is_all()
                && !self.risk.is_smoothed()
                && (self.problem.loss.is_quadratic()
                    || working.ids.len() as f64 >= LARGE_SET * all.ids.len() as f64);
            let ended = self.descend(&mut working, tolerance, hopeful)?;
            let status = ended.as_ref().map(|&(_, status)| status);
            if let Some(ended) = ended.filter(|_| working.is_all()) {
                all = working;
                break ended;
            }
            rounds += 1;
            let prune = rounds <= PRUNING_ROUNDS;
            if let Some(shortlist) =
                shortlist.as_mut().filter(|_| matches!(status, None | Some(Status::Converged)))
            {
                let gap = self.gap(shortlist)?;
                let round = (gap.relative > tolerance)
                    .then(|| self.widen(shortlist, &working, &gap, prune));
                if let Some(round) = round.flatten() {
                    (working, tolerance) = (shortlist.part(round.ids), round.tolerance);
                    continue;
                }
            }
            let gap = self.whole_gap(&mut all, &working)?;
            if gap.meets(self.control.tolerance) {
                break (gap, Status::Converged);
            }
            match (self.widen(&all, &working, &gap, prune), status) {
                (_, Some(status @ Status::IterationLimit))
                | (None, Some(status @ Status::Stalled)) => break (gap, status),
                (Some(round), _) => {
                    (working, tolerance) = (all.part(round.ids), round.tolerance);
                    shortlist = self.shortlist(&all, &working, &gap);
                }
                (None, _) if status.is_none() || tolerance > self.control.tolerance => {
                    let share = if self.risk.is_smoothed() { SMOOTHED } else { 0.0 };
                    hope = tolerance > self.control.tolerance;
                    tolerance = self.control.tolerance.max(share * tolerance.min(gap.relative));
                    working = all.part(working.ids);
                }
                (None, _) => {
                    // The set is solved and the whole is not, yet the prox blames no column.
                    let more = entrants(&all, &working.ids, 0.0, gap.dual_norm, self.room());
                    working = all.part(if more.is_empty() {
                        all.ids.clone()
                    } else {
                        union(&working.ids, &more)
                    });
                }
            }
        };
        self.remembered = all.is_current(self.version).then_some(self.version);
        (self.memory.gradient, self.memory.lambda) = (all.gradient, self.problem.lambda);
        Ok(ended)
    }

    /// After an earlier solve, its gradient is a good guess of the set and saves a pass.
    fn first_round(&self, all: &Scope<'_>, is_guessed: bool) -> Round {
        let (ids, tolerance) = (self.required(), self.control.tolerance);
        if !is_guessed {
            return Round { ids, tolerance: tolerance.max(FIRST_TOLERANCE) };
        }
        if self.norm.restrict(&[]).is_none() {
            return Round { ids, tolerance };
        }
        // An old gradient is expected to move about as far as lambda has.
        let lambda = self.problem.lambda;
        let expected = match self.remembered.is_some() || self.is_foreseen {
            true => KNOWN * lambda,
            false => (2.0 * lambda - self.memory.lambda).clamp(0.5 * lambda, lambda),
        };
        let guess = |margin: f64| {
            let high = self.memory.lambda.max(lambda);
            union(&ids, &entrants(all, &ids, margin * expected, high, self.room()))
        };
        if self.memory.trail.is_empty() {
            // The gradient is that of a sample, and so too rough to solve its set well.
            return Round { ids: guess(AHEAD), tolerance: tolerance.max(GROWING) };
        }
        // A Gram matrix is cheapest to use as it is, and next cheapest to grow in large steps.
        let (needed, held) = (guess(NEEDED), union(self.memory.hessians.gram.held(), &[]));
        let reusable =
            self.memory.hessians.rent == 0.0 && held.len() <= 2 * needed.len() + LEAST_ENTRANTS;
        let ids = match reusable {
            true if union(&held, &needed).len() == held.len() => held,
            true => union(&held, &guess(AHEAD)),
            false => needed,
        };
        Round { ids, tolerance }
    }

    /// The support, and the columns of the free directions.
    fn required(&self) -> Vec<usize> {
        union(&support(&self.point.slopes), self.free.basis.indices())
    }

    fn room(&self) -> usize {
        let t = &self.point.slopes;
        let room = LEAST_ENTRANTS.max(non_zeros(t));
        let is_coarse =
            || self.norm.face(&vec![1.0; t.len()]).is_some_and(|face| !face.bends.is_empty());
        if !self.memory.trail.on_path && FEW_GROUPS * room >= t.len() && is_coarse() {
            GROUP_GROWTH * room
        } else {
            room
        }
    }

    /// The next round, if a column of `among` outside `working` should enter.
    fn widen(
        &self,
        among: &Scope<'_>,
        working: &Scope<'_>,
        gap: &Gap,
        prune: bool,
    ) -> Option<Round> {
        let (lambda, room) = (self.problem.lambda, self.room());
        let violators = outside(among, &working.ids, lambda);
        if violators.is_empty() {
            return None;
        }
        let mut entering = entrants(among, &working.ids, ENTRY * lambda, gap.dual_norm, room);
        if entering.is_empty() {
            entering.clone_from(&violators);
        }
        let staying =
            if prune { outside(working, &[], STAY * lambda) } else { working.ids.clone() };
        let ids = union(&union(&self.required(), &staying), &entering);
        // A set that is still growing fast is not worth solving well.
        let share = if violators.len() > room {
            GROWING_FAST
        } else if 10 * violators.len() > ids.len() {
            GROWING
        } else if self.risk.is_smoothed() {
            SMOOTHED
        } else {
            0.0
        };
        Some(Round { ids, tolerance: self.control.tolerance.max(share * gap.relative) })
    }

    /// The likeliest columns, if passes over all would cost far more than the working set does.
    fn shortlist(&self, all: &Scope<'a>, working: &Scope<'_>, gap: &Gap) -> Option<Scope<'a>> {
        let size = (SHORTLIST * all.ids.len() as f64) as usize;
        let pays = size > 2 * working.ids.len()
            && cost::pass(&working.columns) > SHORTLIST_COLUMN * working.ids.len() as f64;
        pays.then(|| {
            all.part(union(&working.ids, &entrants(all, &working.ids, 0.0, gap.dual_norm, size)))
        })
    }
}

/// The columns of `scope`, apart from `held`, that the prox of its gradient keeps at `threshold`.
fn outside(scope: &Scope<'_>, held: &[usize], threshold: f64) -> Vec<usize> {
    let mut kept = scope.gradient.clone();
    scope.norm().prox(&mut kept, threshold);
    held.iter().filter_map(|&id| scope.place(id)).for_each(|k| kept[k] = 0.0);
    support(&kept).into_iter().map(|k| scope.ids[k]).collect()
}

/// The columns outside `held` that the threshold `low` admits or, if they are well over `room`,
/// about that many at a higher one. None is admitted at `high`.
fn entrants(
    among: &Scope<'_>,
    held: &[usize],
    mut low: f64,
    mut high: f64,
    room: usize,
) -> Vec<usize> {
    let (mut found, mut narrowed) = (outside(among, held, low), None);
    for _ in 0..20 {
        if 2 * found.len() <= 3 * room {
            break;
        }
        // A higher threshold admits no column that this one does not.
        if NARROWING * (held.len() + found.len()) < narrowed.as_ref().unwrap_or(among).ids.len() {
            narrowed = Some(among.narrow(union(held, &found)));
        }
        let middle = 0.5 * (low + high);
        let fewer = outside(narrowed.as_ref().unwrap_or(among), held, middle);
        if 3 * fewer.len() < 2 * room { high = middle } else { (low, found) = (middle, fewer) }
    }
    found
}

fn union(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut both = [a, b].concat();
    both.sort();
    both.dedup();
    both
}
