//! The last solutions of a series, and where a path through them is heading.
//!
//! Predictions are linear in the coefficients, and the gradient is linear in the slopes. So both
//! can be extrapolated with the point, which saves the passes over the data that would find them.

use momfit_norm::Norm;

use super::subproblem::stops_at_zero;
use crate::Coefficients;
use crate::linalg::{differences, update};

/// The longest step of lambda that is extrapolated, as a multiple of the step before.
const LONGEST_STEP: f64 = 1.5;

/// A point, and what is known there.
#[derive(Clone, Default)]
pub(super) struct Stop {
    pub point: Coefficients,
    /// NaN for the rows that had no weight. Empty if they are not known.
    pub predictions: Vec<f64>,
    /// Some slopes and their exact gradient on all columns, or a rough gradient alone, or neither.
    pub slopes: Vec<f64>,
    pub gradient: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Trail {
    /// The last two solutions with their lambdas, while each started from the one before.
    stops: Vec<(f64, Stop)>,
    /// Whether this solve and the last two are steps of one path.
    pub on_path: bool,
}

impl Trail {
    pub fn is_empty(&self) -> bool {
        self.stops.is_empty()
    }

    pub fn push(&mut self, lambda: f64, stop: Stop) {
        self.stops.push((lambda, stop));
    }

    /// Where to begin a solve at `lambda` that is asked to begin at `start`.
    pub fn begin(&mut self, start: &Coefficients, lambda: f64, norm: &dyn Norm) -> Stop {
        let is_start = |point: &Coefficients| {
            point.intercept == start.intercept && differences(&point.slopes, &start.slopes) == 0
        };
        let last = self.stops.pop().filter(|(_, last)| is_start(&last.point));
        let (earlier, on_path) = (self.stops.pop(), &mut self.on_path);
        *on_path = false;
        let Some((now, last)) = last else {
            return Stop { point: start.clone(), ..Stop::default() };
        };
        let ratio = earlier.as_ref().map_or(0.0, |(before, _)| (lambda - now) / (now - before));
        let next = match earlier.filter(|_| ratio > 0.0 && ratio <= LONGEST_STEP) {
            Some((_, earlier)) => {
                *on_path = true;
                extrapolate(earlier, &last, ratio, norm)
            }
            None => last.clone(),
        };
        self.stops.push((now, last));
        next
    }
}

fn extrapolate(earlier: Stop, last: &Stop, ratio: f64, norm: &dyn Norm) -> Stop {
    let ahead = |mut earlier: Vec<f64>, last: &[f64]| {
        if earlier.len() != last.len() {
            return Vec::new();
        }
        update(&mut earlier, [last], move |earlier, [last]| last + ratio * (last - earlier));
        earlier
    };
    let now = &last.point.slopes;
    let mut next = Stop {
        point: Coefficients {
            slopes: ahead(earlier.point.slopes, now),
            intercept: last.point.intercept
                + ratio * (last.point.intercept - earlier.point.intercept),
        },
        predictions: ahead(earlier.predictions, &last.predictions),
        slopes: ahead(earlier.slopes, &last.slopes),
        gradient: ahead(earlier.gradient, &last.gradient),
    };
    // A coefficient that reaches 0 is likely to stay there. But one sweep puts it back, which is
    // cheaper than the passes that a known gradient saves.
    let t = &mut next.point.slopes;
    if next.gradient.is_empty() && t.iter().zip(now).any(|(&t, &now)| t != 0.0 && t * now <= 0.0) {
        let stops = stops_at_zero(norm, now);
        for (t, &now) in t.iter_mut().zip(now) {
            if *t != 0.0 && (now == 0.0 || (stops && *t * now < 0.0)) {
                (*t, next.predictions) = (0.0, Vec::new());
            }
        }
    }
    next
}
