//! A model of targets that sometimes follow another relation.

use crate::rows::mean;

/// The most steps of expectation-maximization.
const MAX_STEPS: usize = 20;

/// They end when one moves the strays' share by less than this.
const SETTLED: f64 = 1e-3;

/// With a larger share of strays, it is not clear which line is the bulk's.
const MAX_SHARE: f64 = 0.4;

/// A line with more than this share of the bulk's slope is only a part of the bulk.
const MAX_SLOPE: f64 = 0.3;

/// A target is Gaussian about one of two lines in its prediction: the bulk's or the strays'.
///
/// The strays' line falls if signs are flipped, and is level if targets belong to other rows.
/// Everything is in residual scales, from the level of the targets.
#[derive(Clone, Copy)]
pub(super) struct Mixture {
    bulk: Line,
    strays: Line,
}

#[derive(Clone, Copy)]
struct Line {
    share: f64,
    slope: f64,
    offset: f64,
    spread: f64,
}

/// A row's prediction and its target.
pub(super) type Point = (f64, f64);

impl Mixture {
    /// The likeliest model near the one in which the rows have this `trust`, if it has strays.
    pub fn fit(points: &[Point], weights: &[f64], mut trust: Vec<f64>) -> Option<Self> {
        let mut model = Self::given(points, weights, &trust)?;
        for _ in 0..MAX_STEPS {
            trust.iter_mut().zip(points).for_each(|(trust, &point)| *trust = model.trust(point));
            let old = std::mem::replace(&mut model, Self::given(points, weights, &trust)?);
            if (old.strays.share - model.strays.share).abs() < SETTLED {
                break;
            }
        }
        let Self { bulk, strays } = model;
        (strays.share < MAX_SHARE && strays.slope < MAX_SLOPE * bulk.slope).then_some(model)
    }

    /// The probability that a row belongs to the bulk.
    pub fn trust(&self, point: Point) -> f64 {
        let odds = self.strays.share / self.bulk.share * self.bulk.spread / self.strays.spread;
        let excess = self.bulk.distance(point).powi(2) - self.strays.distance(point).powi(2);
        let trust = 1.0 / (1.0 + odds * (excess / 2.0).exp());
        if trust.is_nan() { 0.0 } else { trust }
    }

    fn given(points: &[Point], weights: &[f64], trust: &[f64]) -> Option<Self> {
        let bulk = Line::fit(points, weights, trust.iter().copied())?;
        let strays = Line::fit(points, weights, trust.iter().map(|trust| 1.0 - trust))?;
        Some(Self { bulk, strays: Line { spread: strays.spread.max(bulk.spread), ..strays } })
    }
}

impl Line {
    /// Least squares, on rows that each belong to the line with some probability.
    fn fit(points: &[Point], weights: &[f64], chances: impl Iterator<Item = f64>) -> Option<Self> {
        let own: Vec<f64> = chances.zip(weights).map(|(chance, weight)| chance * weight).collect();
        let moment =
            |of: &dyn Fn(f64, f64) -> f64| mean(points.iter().map(|&(u, y)| of(u, y)), &own);
        let (centre, level) = (moment(&|u, _| u), moment(&|_, y| y));
        let slope = moment(&|u, y| (u - centre) * y) / moment(&|u, _| (u - centre).powi(2));
        let offset = level - slope * centre;
        let spread = moment(&|u, y| (y - offset - slope * u).powi(2)).sqrt();
        let share = own.iter().sum::<f64>() / weights.iter().sum::<f64>();
        spread.is_normal().then_some(Self { share, slope, offset, spread })
    }

    fn distance(&self, (prediction, target): Point) -> f64 {
        (target - self.offset - self.slope * prediction) / self.spread
    }
}
