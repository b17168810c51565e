//! The weighted loss as a smooth function of the predictions.
//!
//! A loss with kinks is replaced by its Moreau envelope, shifted by a multiplier `m` a row:
//!
//! ```text
//! min over z of  loss(z) + (u + width * m - z)^2 / (2 width)
//! ```
//!
//! Its derivative is a subgradient of the loss at `z`, so it is a valid dual point. Taking that as
//! the next multiplier is the augmented Lagrangian method, which reaches the true optimum without
//! the width going to 0.

use std::borrow::Cow;

use momfit_loss::{Loss, Target};

use crate::Problem;
use crate::linalg::{dot, mask, non_zeros};

/// The rows that show what is typical of the data.
const SAMPLE: usize = 63;

/// The first width, as a multiple of the one that would smooth a typical row.
const FIRST_WIDTH: f64 = 2.0;

/// At a given start it is this multiple for the rows there, but at least this share of the first.
const WARM_WIDTH: f64 = 1.0;
const LEAST_WARM_WIDTH: f64 = 1e-3;

/// Where classes are all but separated, the objective is over this many times below the typical
/// loss. The multipliers are smaller by as much, and the width makes up for it, up to a limit.
const EASY: f64 = 5.0;
const MOST_WIDENING: f64 = 1e4;

/// The factor on the width at each new multiplier.
const NARROWING: f64 = 0.5;

/// The least width, as a share of the first. Below it, rounding spoils the derivative.
const LEAST_WIDTH: f64 = 1e-7;

/// The smooth loss of each row at some predictions.
#[derive(Clone)]
pub(super) struct Rows {
    pub predictions: Vec<f64>,
    pub values: Vec<f64>,
    pub slopes: Vec<f64>,
    /// The minimizers `z` of a smoothed loss.
    pub anchors: Vec<f64>,
    /// Whether each of them is at a kink.
    at_kink: Vec<bool>,
}

impl Rows {
    pub fn new(n: usize) -> Self {
        let zeros = || vec![0.0; n];
        Self {
            predictions: zeros(),
            values: zeros(),
            slopes: zeros(),
            anchors: Vec::new(),
            at_kink: Vec::new(),
        }
    }
}

struct Smoothing {
    multipliers: Vec<f64>,
    width: f64,
    least_width: f64,
    /// The first width, until it has been gone back to.
    widest: Option<f64>,
    /// Rows that are held at their kinks however hard they are pulled, and those kinks.
    held: Vec<(usize, f64)>,
}

pub(super) struct Risk<'a> {
    pub loss: &'a dyn Loss,
    /// Rows of weight 0 hold the target of another row, so that their loss is finite.
    pub targets: Cow<'a, [f64]>,
    /// They sum to 1.
    pub weights: Vec<f64>,
    /// A constant prediction near the best one.
    pub centre: f64,
    /// The median positive loss of that prediction.
    pub typical_loss: f64,
    intercept: bool,
    smoothing: Option<Smoothing>,
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The target of one in `stride` of the rows that have a weight, from the first.
fn sample(targets: &[f64], weights: &[f64], stride: usize) -> Vec<f64> {
    let (mut sample, mut seen) = (Vec::new(), 0);
    for (&y, &w) in targets.iter().zip(weights) {
        seen += usize::from(w > 0.0);
        if seen > sample.len() * stride {
            sample.push(y);
        }
    }
    sample
}

impl<'a> Risk<'a> {
    pub fn new(problem: &Problem<'a>) -> Self {
        let (loss, weights) = (problem.loss, problem.shares());
        let (n, count) = (weights.len(), non_zeros(&weights));
        let sample = sample(problem.targets, &weights, count.div_ceil(SAMPLE));
        let mut targets = Cow::Borrowed(problem.targets);
        if count < n {
            mask(targets.to_mut(), &weights, sample[0]);
        }

        let has_level = problem.intercept && loss.target() == Target::Real;
        let centre = median(sample.clone()).filter(|_| has_level).unwrap_or(0.0);
        let mut risk = Self {
            loss,
            targets,
            weights,
            centre,
            typical_loss: 0.0,
            intercept: problem.intercept,
            smoothing: None,
        };
        // Where nearly all targets are equal, only the whole data shows the size of the rest.
        let at_centre = |targets: &[f64]| risk.typical(&vec![centre; targets.len()], targets);
        let typical = at_centre(&sample).or_else(|| at_centre(&risk.targets));
        let (typical_loss, typical_width) = typical.unwrap_or((1.0, 1.0));
        risk.typical_loss = typical_loss;
        if !loss.is_smooth() {
            let (multipliers, width) = (vec![0.0; risk.weights.len()], FIRST_WIDTH * typical_width);
            risk.smoothing = Some(Smoothing {
                multipliers,
                width,
                least_width: LEAST_WIDTH * width,
                widest: Some(width),
                held: Vec::new(),
            });
        }
        risk
    }

    /// The medians of the loss, and of the loss over its squared slope, where `predictions` are wrong.
    fn typical(&self, predictions: &[f64], targets: &[f64]) -> Option<(f64, f64)> {
        let (mut values, mut slopes) = (predictions.to_vec(), predictions.to_vec());
        self.loss.values(predictions, targets, &mut values);
        self.loss.derivatives(predictions, targets, &mut slopes);
        let wrong =
            values.into_iter().zip(slopes).filter(|&(value, slope)| value > 0.0 && slope != 0.0);
        let (values, widths) = wrong.map(|(value, slope)| (value, value / slope / slope)).unzip();
        median(values).zip(median(widths))
    }

    /// Fits the smoothing to a start with these `predictions` and this `penalty`, which a wide one
    /// would throw away. `multipliers` are those of the last solve, or are empty.
    pub fn resume(&mut self, predictions: &[f64], multipliers: Vec<f64>, penalty: f64) {
        let losses = self.values_at(predictions);
        let ease = self.typical_loss / (penalty + dot(&self.weights, &losses));
        let typical = self.typical(predictions, &self.targets).map_or(0.0, |(_, width)| width);
        if let Some(smoothing) = &mut self.smoothing {
            if multipliers.len() == predictions.len() {
                smoothing.multipliers = multipliers;
            }
            let least = LEAST_WARM_WIDTH * smoothing.width;
            smoothing.width = match self.loss.target() == Target::Label && ease > EASY {
                true => ease.min(MOST_WIDENING) * smoothing.width,
                false => (WARM_WIDTH * typical).max(least).min(smoothing.width),
            };
        }
    }

    /// The multipliers at `rows`, or none if the loss is smooth.
    pub fn multipliers(&self, rows: &Rows) -> Vec<f64> {
        if self.is_smoothed() { rows.slopes.clone() } else { Vec::new() }
    }

    /// The rows of positive weight that are at a kink.
    pub fn count_kinks(&self, rows: &Rows) -> usize {
        rows.at_kink.iter().zip(&self.weights).filter(|&(&at_kink, &w)| at_kink && w > 0.0).count()
    }

    /// The width of the smoothing, or 0.
    pub fn width(&self) -> f64 {
        self.smoothing.as_ref().map_or(0.0, |smoothing| smoothing.width)
    }

    pub fn is_smoothed(&self) -> bool {
        self.smoothing.is_some()
    }

    /// Fills in `rows` from its predictions. Those of rows of weight 0 are reset first.
    pub fn evaluate(&self, rows: &mut Rows) {
        if let Cow::Owned(_) = self.targets {
            mask(&mut rows.predictions, &self.weights, self.centre);
        }
        let Some(Smoothing { multipliers, width, held, .. }) = &self.smoothing else {
            self.loss.values(&rows.predictions, &self.targets, &mut rows.values);
            return self.loss.derivatives(&rows.predictions, &self.targets, &mut rows.slopes);
        };
        let points: Vec<f64> =
            rows.predictions.iter().zip(multipliers).map(|(u, m)| u + width * m).collect();
        rows.anchors.resize(points.len(), 0.0);
        rows.at_kink.resize(points.len(), false);
        self.loss.prox(&points, &self.targets, *width, &mut rows.anchors);
        held.iter().for_each(|&(i, kink)| rows.anchors[i] = kink);
        self.loss.values(&rows.anchors, &self.targets, &mut rows.values);
        self.loss.derivatives(&rows.anchors, &self.targets, &mut rows.slopes);
        for (i, point) in points.into_iter().enumerate() {
            // Away from a kink the loss's own derivative is the same number, without the rounding.
            let pulled = point - rows.anchors[i];
            let rounding = 16.0 * f64::EPSILON * (point.abs() + rows.anchors[i].abs());
            rows.at_kink[i] = (pulled - width * rows.slopes[i]).abs() > rounding;
            rows.slopes[i] = if rows.at_kink[i] { pulled / width } else { rows.slopes[i] };
            rows.values[i] += 0.5 * pulled * rows.slopes[i];
        }
    }

    /// Writes the second derivative of each row.
    pub fn curvatures(&self, rows: &Rows, out: &mut [f64]) {
        let Some(Smoothing { width, .. }) = self.smoothing else {
            return self.loss.curvatures(&rows.predictions, &self.targets, out);
        };
        self.loss.curvatures(&rows.anchors, &self.targets, out);
        for (curvature, &at_kink) in out.iter_mut().zip(&rows.at_kink) {
            *curvature =
                if at_kink { 1.0 / width } else { *curvature / (1.0 + width * *curvature) };
        }
    }

    /// The loss of each row, without smoothing.
    pub fn true_values<'r>(&self, rows: &'r Rows) -> Cow<'r, [f64]> {
        match self.smoothing {
            None => Cow::Borrowed(&rows.values),
            Some(_) => Cow::Owned(self.values_at(&rows.predictions)),
        }
    }

    pub fn values_at(&self, predictions: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; predictions.len()];
        self.loss.values(predictions, &self.targets, &mut values);
        values
    }

    /// Goes back to the first width, where slopes have the most digits. Returns whether it could,
    /// which is once.
    pub fn widen(&mut self) -> bool {
        let Some(smoothing) = &mut self.smoothing else { return false };
        let widest = smoothing.widest.take().filter(|&widest| widest > smoothing.width);
        widest.inspect(|&widest| smoothing.width = widest).is_some()
    }

    pub fn can_narrow(&self) -> bool {
        self.smoothing.as_ref().is_some_and(|smoothing| smoothing.width > smoothing.least_width)
    }

    /// Holds the rows that are at their kinks there, until they are [released](Self::release).
    /// A new multiplier pushes some off for a moment, and a step without them would run wild.
    pub fn hold(&mut self, rows: &Rows) {
        if let Some(smoothing) = &mut self.smoothing {
            let at_kinks = (0..rows.at_kink.len()).filter(|&i| rows.at_kink[i]);
            smoothing.held = at_kinks.map(|i| (i, rows.anchors[i])).collect();
        }
    }

    /// Returns whether any row was held.
    pub fn release(&mut self, rows: &mut Rows) -> bool {
        let held = self.smoothing.as_mut().map(|smoothing| std::mem::take(&mut smoothing.held));
        let was_held = held.is_some_and(|held| !held.is_empty());
        if was_held {
            self.evaluate(rows);
        }
        was_held
    }

    /// Takes the weighted `slopes` as the next multipliers, and perhaps narrows the smoothing.
    pub fn tighten(&mut self, slopes: &[f64], narrow: bool, rows: &mut Rows) {
        if let Some(smoothing) = &mut self.smoothing {
            for ((multiplier, slope), &w) in
                smoothing.multipliers.iter_mut().zip(slopes).zip(&self.weights)
            {
                *multiplier = if w > 0.0 { slope / w } else { 0.0 };
            }
            if narrow {
                smoothing.width = (NARROWING * smoothing.width).max(smoothing.least_width);
            }
        }
        self.evaluate(rows);
    }

    /// The risk of the best constant, by bisection over the floats in their order.
    pub fn of_null_model(&self) -> f64 {
        let constant = |rank: i64| {
            vec![f64::from_bits(rank.unsigned_abs()).copysign(rank as f64); self.weights.len()]
        };
        let reach = if self.intercept { f64::MAX.to_bits() as i64 } else { 0 };
        let (mut low, mut high) = (-reach, reach);
        let mut slopes = vec![0.0; self.weights.len()];
        while low + 1 < high {
            let middle = low.midpoint(high);
            self.loss.derivatives(&constant(middle), &self.targets, &mut slopes);
            *(if dot(&self.weights, &slopes) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        dot(&self.weights, &self.values_at(&constant(high)))
    }
}
