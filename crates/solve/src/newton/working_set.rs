//! Which columns to work on.
//!
//! The columns that should enter are the support of `prox(gradient, lambda)`. That holds for every
//! norm, and keeps groups whole. A higher threshold admits fewer and a lower one more.

use super::gap::Gap;
use super::gram::pass_cost;
use super::scope::Scope;
use super::state::State;
use crate::solution::support;
use crate::{SolveError, Status};

/// Columns enter at this share of lambda, which admits those that soon would,
const ENTRY: f64 = 0.9;
/// and stay, though their coefficient is 0, down to this share.
const STAY: f64 = 0.7;

/// The columns that may enter at once: this many, or as many as the support has.
const LEAST_ENTRANTS: usize = 40;

/// On wide data, a shortlist of this share of the columns is cleared before each pass over all.
const SHORTLIST: f64 = 0.08;

/// The tolerance of the first round from a cold start, which only fits the free coefficients.
const FIRST_TOLERANCE: f64 = 0.03;

/// The next working set.
struct Choice {
    ids: Vec<usize>,
    /// How many columns outside the last set break the optimality condition.
    violators: usize,
}

impl<'a> State<'a> {
    /// Solves the whole problem. `warm` says that the point comes from the caller.
    pub fn solve(&mut self, warm: bool) -> Result<(Gap, Status), SolveError> {
        let mut all = Scope::all(self.problem.design, self.norm);
        let (mut ids, mut tolerance) = (self.required(), self.control.tolerance);
        let last = std::mem::take(&mut self.memory.gradient);
        if warm && !last.is_empty() && self.norm.restrict(&[]).is_some() {
            // The gradient is expected to move about as far as lambda has.
            let lambda = self.problem.lambda;
            let expected = (2.0 * lambda - self.memory.lambda).clamp(0.5 * lambda, lambda);
            all.gradient = last;
            let room = self.room();
            ids = union(
                &ids,
                &entrants(&all, &ids, ENTRY * expected, self.norm.dual(&all.gradient), room),
            );
        } else {
            tolerance = tolerance.max(FIRST_TOLERANCE);
        }
        let mut working = all.part(ids);
        let mut shortlist: Option<Scope<'_>> = None;
        let ended = loop {
            if working.is_all() {
                let ended = self.descend(&mut working, self.control.tolerance)?;
                all.gradient = working.gradient;
                break ended;
            }
            let (_, status) = self.descend(&mut working, tolerance)?;
            if let Some(shortlist) = shortlist.as_mut().filter(|_| status == Status::Converged) {
                let gap = self.gap(shortlist)?;
                let choice = self.choose(shortlist, &working, &gap);
                if choice.violators > 0 && gap.relative > tolerance {
                    tolerance = self.next_tolerance(&gap, &choice, false);
                    working = shortlist.part(choice.ids);
                    continue;
                }
            }
            let gap = self.gap(&mut all)?;
            if gap.meets(self.control.tolerance) {
                break (gap, Status::Converged);
            }
            let mut choice = self.choose(&all, &working, &gap);
            let was_final = tolerance <= self.control.tolerance;
            if status == Status::IterationLimit
                || (status == Status::Stalled && choice.violators == 0)
            {
                break (gap, status);
            }
            if choice.violators == 0 && was_final {
                // The set is solved and the whole is not, yet the prox blames no column.
                let more = entrants(
                    &all,
                    &working.ids,
                    0.0,
                    gap.dual_norm,
                    working.ids.len() + LEAST_ENTRANTS,
                );
                choice.ids =
                    if more.is_empty() { all.ids.clone() } else { union(&working.ids, &more) };
            }
            tolerance = self.next_tolerance(&gap, &choice, true);
            working = all.part(choice.ids);
            shortlist = self.shortlist(&all, &working, &gap).filter(|_| choice.violators > 0);
        };
        (self.memory.gradient, self.memory.lambda) = (all.gradient, self.problem.lambda);
        Ok(ended)
    }

    /// The support, and the columns of the free directions.
    fn required(&self) -> Vec<usize> {
        union(&support(&self.point.slopes), self.free.basis.indices())
    }

    fn room(&self) -> usize {
        LEAST_ENTRANTS.max(self.point.slopes.iter().filter(|&&t| t != 0.0).count())
    }

    fn choose(&self, among: &Scope<'_>, working: &Scope<'_>, gap: &Gap) -> Choice {
        let lambda = self.problem.lambda;
        let violators = admitted(among, lambda).filter(|&j| working.place(j).is_none()).count();
        // Without a violator, new columns would only cost their share of a Gram matrix.
        if violators == 0 {
            return Choice { ids: working.ids.clone(), violators };
        }
        let entering = entrants(among, &working.ids, ENTRY * lambda, gap.dual_norm, self.room());
        // Near the end nothing leaves, so that the rounds cannot cycle.
        let staying = if gap.relative > 1e-3 && self.iterations < 100 {
            admitted(working, STAY * lambda).collect()
        } else {
            working.ids.clone()
        };
        Choice { ids: union(&union(&self.required(), &staying), &entering), violators }
    }

    /// A set that is still growing fast is not worth solving well.
    fn next_tolerance(&self, gap: &Gap, choice: &Choice, _whole: bool) -> f64 {
        let share = if self.risk.is_smoothed() || choice.violators > self.room() {
            0.05
        } else if 10 * choice.violators > choice.ids.len() {
            0.005
        } else {
            0.0
        };
        self.control.tolerance.max(share * gap.relative)
    }

    /// The likeliest columns, if passes over all would cost far more than the working set does.
    fn shortlist(&self, all: &Scope<'a>, working: &Scope<'_>, gap: &Gap) -> Option<Scope<'a>> {
        let size = (SHORTLIST * all.ids.len() as f64) as usize;
        let pays = size > 2 * working.ids.len()
            && pass_cost(&working.columns) > 100.0 * working.ids.len() as f64;
        pays.then(|| {
            all.part(union(&working.ids, &entrants(all, &working.ids, 0.0, gap.dual_norm, size)))
        })
    }
}

/// The columns of `scope` that the prox of its gradient keeps at this threshold.
fn admitted<'s>(scope: &'s Scope<'_>, threshold: f64) -> impl Iterator<Item = usize> + 's {
    let mut kept = scope.gradient.clone();
    scope.norm().prox(&mut kept, threshold);
    kept.into_iter().zip(&scope.ids).filter(|&(x, _)| x != 0.0).map(|(_, &id)| id)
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
    let outside =
        |threshold| admitted(among, threshold).filter(|j| held.binary_search(j).is_err()).collect();
    let mut found: Vec<usize> = outside(low);
    for _ in 0..20 {
        if 2 * found.len() <= 3 * room {
            break;
        }
        let middle = 0.5 * (low + high);
        let fewer: Vec<usize> = outside(middle);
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
