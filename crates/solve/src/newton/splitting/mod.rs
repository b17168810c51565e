//! Newton steps on an augmented Lagrangian of the norm, for a subproblem that passes cannot solve.
//!
//! First-order passes crawl when one direction is far stiffer than the rest, as after one huge
//! row. Here the model's variable `x` is split from the norm's `z`, and `z` is minimized out by the
//! prox. What is left is smooth in `x`, with a Hessian that the derivative of the prox gives, or
//! its differences. So this minds no conditioning and needs nothing else of the norm.

mod rounds;

use super::line_search::NOISE;
use super::subproblem::Subproblem;
use crate::linalg::dot;
use crate::{Control, SolveError};
use rounds::Splitting;

/// The most updates of the multiplier.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy)]
struct Manner {
    /// The first rounds, of the softest couplings, that are left out.
    skipped: usize,
    /// The share of the split's own cost down to which Newton steps go before a new multiplier.
    settled: f64,
    /// The distance of `x` from `z`, as a share of the error that is asked for, at which `z` is tried,
    close: f64,
    /// and whether the minimum on its face is.
    uses_face: bool,
    /// The share of the penalty by which `z` may seem worse than the start, as rounding can make it.
    lenience: f64,
    /// The most Newton steps for each multiplier, and trial lengths for each of those.
    steps: usize,
    trials: usize,
}

const CAREFUL: Manner = Manner {
    skipped: 0,
    settled: 1e-3,
    close: 0.1,
    uses_face: true,
    lenience: 0.0,
    steps: 12,
    trials: 40,
};
const BRISK: Manner = Manner {
    skipped: 2,
    settled: 1.0,
    close: 1.0,
    uses_face: false,
    lenience: NOISE,
    steps: 4,
    trials: 8,
};

impl Subproblem<'_, '_> {
    /// Moves the point to within about `reduction` of the way to the minimum.
    pub fn split(&mut self, reduction: f64, control: &Control<'_>) -> Result<(), SolveError> {
        self.split_in(CAREFUL, reduction, control).map(drop)
    }

    /// The same, sooner, from a point that passes have brought near. Returns whether it got there.
    pub fn split_near(
        &mut self,
        reduction: f64,
        control: &Control<'_>,
    ) -> Result<bool, SolveError> {
        self.split_in(BRISK, reduction, control)
    }

    fn split_in(
        &mut self,
        manner: Manner,
        reduction: f64,
        control: &Control<'_>,
    ) -> Result<bool, SolveError> {
        let Some(mut splitting) = Splitting::new(self, manner, control)? else { return Ok(false) };
        for round in manner.skipped..MAX_ROUNDS {
            let apart = splitting.round(round, control)?;
            let is_last = apart == 0.0 || round + 1 == MAX_ROUNDS;
            if (apart <= manner.close * reduction || is_last) && self.adopt(&splitting, control)? {
                return Ok(true);
            }
            if is_last {
                // `x` lacks the zeros and ties of `z`, but is exact in the stiffest direction.
                self.try_move(&splitting.x, 0);
                break;
            }
        }
        Ok(false)
    }

    /// Moves to the point that `splitting` has found, or to the minimum on its face, if that is
    /// better. In a stiff direction the face is right long before the point is.
    fn adopt(
        &mut self,
        splitting: &Splitting<'_>,
        control: &Control<'_>,
    ) -> Result<bool, SolveError> {
        if !dot(&splitting.point, &splitting.point).is_finite() {
            return Ok(false);
        }
        self.model.move_to(self.t, &splitting.point);
        if let Some(face) = self.norm.face(self.t).filter(|_| splitting.manner.uses_face) {
            self.step_on(&face, control)?;
        }
        let back: Vec<f64> = splitting.t.iter().zip(&*self.t).map(|(start, t)| start - t).collect();
        let mut along = self.model.along(&back);
        along.0 += splitting.manner.lenience * self.lambda * self.norm.value(self.t);
        let is_worse = !along.0.is_finite() || self.better_point(along, &back, 1.0).is_some();
        if is_worse {
            self.model.move_to(self.t, &splitting.t);
        }
        Ok(!is_worse)
    }

    /// The move after which the model's gradient is a subgradient of the penalty. It may be too
    /// fine to be added to the point.
    pub fn exact_move(&self, control: &Control<'_>) -> Result<Option<Vec<f64>>, SolveError> {
        let Some(mut splitting) = Splitting::new(self, CAREFUL, control)? else { return Ok(None) };
        for round in 0..MAX_ROUNDS {
            if splitting.round(round, control)? == 0.0 {
                break;
            }
        }
        Ok(Some(splitting.x).filter(|x| dot(x, x).is_finite()))
    }
}
