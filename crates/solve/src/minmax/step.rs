//! One proximal gradient step on a block of rows, and the choice of its length.

use std::collections::VecDeque;

use momfit_median::median_in_place;

use crate::linalg::{dot, sum};
use crate::{Coefficients, Problem};

/// A line search starts from twice the median of this many earlier steps. The last step alone
/// would not do: after one block with an outlier, it is too short ever to recover.
const MEMORY: usize = 9;

/// The most halvings of one line search, which span a factor of 1e18.
const MAX_HALVINGS: usize = 60;

/// A rise in the loss by this share is rounding. Taken for real, it would shorten the steps without
/// end once they have reached the optimum.
const ROUNDING: f64 = 1e-14;

/// The length of the steps of [`DescentAscent`](crate::DescentAscent).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Backtracking on each block, until its loss lies under the step's quadratic model.
    LineSearch,
    /// One length throughout, as in the paper.
    Constant(f64),
}

/// The weighted mean loss of a block, with its gradient, at one point.
struct Tangent<'a> {
    block: &'a Problem<'a>,
    shares: Vec<f64>,
    point: &'a Coefficients,
    loss: f64,
    gradient: Coefficients,
}

impl<'a> Tangent<'a> {
    fn new(block: &'a Problem<'a>, point: &'a Coefficients, predictions: &[f64]) -> Self {
        let shares = block.shares();
        let mut slopes = vec![0.0; shares.len()];
        block.loss.derivatives(predictions, block.targets, &mut slopes);
        slopes.iter_mut().zip(&shares).for_each(|(slope, share)| *slope *= share);
        let mut gradient = Coefficients::zeros(point.slopes.len());
        block.design.correlate(&slopes, &mut gradient.slopes);
        gradient.intercept = if block.intercept { sum(&slopes) } else { 0.0 };
        Self { loss: mean_loss(block, &shares, predictions), block, shares, point, gradient }
    }

    /// The prox of the whole penalty after a gradient step. It takes `length` times lambda.
    fn step(&self, length: f64) -> Coefficients {
        let shrink = 1.0 / (1.0 + length * self.block.ridge);
        let moved = self.point.slopes.iter().zip(&self.gradient.slopes);
        let mut slopes: Vec<f64> = moved.map(|(t, g)| shrink * (t - length * g)).collect();
        if slopes.iter().all(|t| t.is_finite()) {
            self.block.norm.prox(&mut slopes, shrink * length * self.block.lambda);
        }
        Coefficients { slopes, intercept: self.point.intercept - length * self.gradient.intercept }
    }

    /// No longer step can pass [`accepts`](Self::accepts) without the help of the penalty, because
    /// the loss cannot fall below 0.
    fn longest(&self) -> f64 {
        let Coefficients { slopes, intercept } = &self.gradient;
        2.0 * self.loss / (dot(slopes, slopes) + intercept * intercept)
    }

    fn accepts(&self, length: f64, slack: f64) -> bool {
        let next = self.step(length);
        let model = |to: f64, from: f64, g: f64| (to - from) * (g + (to - from) / (2.0 * length));
        let (from, gradient) = (self.point, &self.gradient);
        let slopes = (0..next.slopes.len())
            .map(|j| model(next.slopes[j], from.slopes[j], gradient.slopes[j]));
        let change =
            slopes.sum::<f64>() + model(next.intercept, from.intercept, gradient.intercept);
        let loss = mean_loss(self.block, &self.shares, &next.predict(self.block.design));
        loss <= (1.0 + slack) * self.loss + change
    }
}

fn mean_loss(block: &Problem<'_>, shares: &[f64], predictions: &[f64]) -> f64 {
    let mut losses = vec![0.0; shares.len()];
    block.loss.values(predictions, block.targets, &mut losses);
    dot(shares, &losses)
}

/// Takes one player's steps.
pub(super) struct Stepper {
    rule: Step,
    /// The length of each recent step, and the size of its block.
    recent: VecDeque<(f64, f64)>,
    taken: usize,
}

impl Stepper {
    pub fn new(rule: Step) -> Self {
        Self { rule, recent: VecDeque::new(), taken: 0 }
    }

    /// The median length that the rule gave of late.
    pub fn typical(&self) -> f64 {
        self.median(|length, _| length)
    }

    fn median(&self, of: impl Fn(f64, f64) -> f64) -> f64 {
        median_in_place(&mut Vec::from_iter(self.recent.iter().map(|&(a, b)| of(a, b))))
    }

    /// Steps from `point`, whose `predictions` on the block are given, by `share` of the length
    /// that the rule gives. `size` is the mean squared length of the block's rows.
    pub fn advance(
        &mut self,
        block: &Problem<'_>,
        size: f64,
        point: &Coefficients,
        predictions: &[f64],
        share: f64,
    ) -> Coefficients {
        let tangent = Tangent::new(block, point, predictions);
        self.taken += 1;
        let length = match self.rule {
            Step::Constant(length) => Some(length),
            Step::LineSearch => self.search(&tangent, size),
        };
        let Some(length) = length else { return point.clone() };
        if self.recent.len() == MEMORY {
            self.recent.pop_front();
        }
        self.recent.push_back((length, size));
        tangent.step(share * length)
    }

    fn search(&self, tangent: &Tangent<'_>, size: f64) -> Option<f64> {
        // A block's curvature grows with its size, but a far outlier, whose loss is linear, does
        // not show it. A full step towards one would throw the player far, and magnify rounding.
        let usual = match self.recent.len() {
            MEMORY => 2.0 * self.median(|length, size| length * size) / size,
            _ => f64::INFINITY,
        };
        let first = usual.min(tangent.longest());
        // At a kink no step fits under a quadratic, so the test is relaxed by a shrinking slack.
        let slack = if tangent.block.loss.is_smooth() { ROUNDING } else { 0.1 / self.taken as f64 };
        let lengths = std::iter::successors(Some(first), |length| Some(length / 2.0));
        lengths
            .take(MAX_HALVINGS)
            .take_while(|length| length.is_normal())
            .find(|&length| tangent.accepts(length, slack))
    }
}
