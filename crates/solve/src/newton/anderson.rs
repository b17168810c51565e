//! Anderson extrapolation: the combination of the last sweeps whose move would be the shortest.

use std::collections::VecDeque;

use momfit_norm::Quadratic;

use super::subproblem::{Subproblem, stops_at_zero};
use crate::linalg::{Cholesky, Square, add_difference, add_scaled, dot};

/// The sweeps that one extrapolation combines.
const HISTORY: usize = 5;

/// What is added to the diagonal of their products, which keeps the shares from growing until they
/// magnify rounding.
const REGULARIZATION: f64 = 1e-6;

struct Sweep {
    /// The move, in a measure that no column's scale changes.
    step: Vec<f64>,
    /// Its product with itself, and with each earlier one from the latest back.
    products: Vec<f64>,
    /// Where it ended, and the Hessian's image of that if it is cheap to keep.
    point: Vec<f64>,
    image: Option<Vec<f64>>,
}

/// Images make an extrapolation nearly free, so it then follows every sweep. Without them it costs
/// as much as a sweep, and waits for a full history.
pub(super) struct Anderson {
    /// The latest first.
    sweeps: VecDeque<Sweep>,
    lengths: Vec<f64>,
    /// Whether the norm has a kink where any one coefficient changes sign, once that is known.
    stops_at_zero: Option<bool>,
}

impl Anderson {
    pub fn new(subproblem: &Subproblem<'_, '_>) -> Self {
        let lengths =
            (0..subproblem.t.len()).map(|j| subproblem.model.curvature(j).sqrt()).collect();
        Self { sweeps: VecDeque::new(), lengths, stops_at_zero: None }
    }

    pub fn forget(&mut self) {
        self.sweeps.clear();
    }

    /// Notes the sweep from `before`, and may move on from where it ended.
    pub fn record(&mut self, subproblem: &mut Subproblem<'_, '_>, before: &[f64]) {
        let moves = subproblem.t.iter().zip(before).zip(&self.lengths);
        let step: Vec<f64> = moves.map(|((t, before), length)| (t - before) * length).collect();
        self.sweeps.truncate(HISTORY - 1);
        let steps = [&step].into_iter().chain(self.sweeps.iter().map(|sweep| &sweep.step));
        let products = steps.map(|other| dot(&step, other)).collect();
        let image = subproblem.model.cheap_image();
        let is_due = self.sweeps.len() + 1 >= if image.is_some() { 2 } else { HISTORY };
        self.sweeps.push_front(Sweep { step, products, point: subproblem.t.to_vec(), image });
        if is_due {
            self.extrapolate(subproblem);
            if self.sweeps[0].image.is_none() {
                self.forget();
            }
        }
    }

    fn shares(&self) -> Option<Vec<f64>> {
        let count = self.sweeps.len();
        let mut products = Square::zeros(count);
        for (j, sweep) in self.sweeps.iter().enumerate() {
            products.column_mut(j)[j..].copy_from_slice(&sweep.products[..count - j]);
            products.column_mut(j)[j] *= 1.0 + REGULARIZATION;
        }
        let mut shares = vec![1.0; count];
        Cholesky::new(&products)?.solve(&mut shares);
        let total: f64 = shares.iter().sum();
        Some(shares.iter().map(|share| share / total).collect())
    }

    fn extrapolate(&mut self, subproblem: &mut Subproblem<'_, '_>) {
        let Some(shares) = self.shares() else { return };
        // The way from the latest of these to their combination.
        let blend = |part: fn(&Sweep) -> &[f64]| {
            let latest = part(&self.sweeps[0]);
            let mut way = vec![0.0; latest.len()];
            for (sweep, &share) in self.sweeps.iter().zip(&shares).skip(1) {
                add_difference(&mut way, share, part(sweep), latest);
            }
            way
        };
        let blended = blend(|sweep| &sweep.point);
        let t = &*subproblem.t;
        let crosses = t.iter().zip(&blended).any(|(t, d)| (t + d) * t < 0.0);
        let stops =
            crosses && *self.stops_at_zero.get_or_insert_with(|| stops_at_zero(subproblem.norm, t));
        let kept =
            |(&t, &d): (&f64, &f64)| if t == 0.0 || (stops && (t + d) * t < 0.0) { -t } else { d };
        let direction: Vec<f64> = t.iter().zip(&blended).map(kept).collect();
        match &self.sweeps[0].image {
            None => subproblem.try_move(&direction, 0),
            Some(now) => {
                let mut image = blend(|sweep| sweep.image.as_deref().unwrap_or_default());
                add_scaled(&mut image, 1.0, now);
                let along = subproblem.model.jump(now, &image, &blended, &direction);
                let next = subproblem.better_point(along, &direction, 1.0);
                match &next {
                    Some(next) => subproblem.model.land(subproblem.t, next),
                    None => subproblem.model.fall_back(now),
                }
                next.is_some()
            }
        };
    }
}
