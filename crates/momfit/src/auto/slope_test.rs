//! How much likelier a slope makes the rows of one column, with the rest of a fit held.
//!
//! Outliers do not line up with a column, so this Bayes factor stays small on them: chance takes
//! it above `t` at most about once in `t` times.

use std::f64::consts::TAU;

use momfit_solve::Coefficients;

use super::label_noise::LabelNoise;
use super::verdict::{Judge, Verdict};
use crate::OUTLIER_SCORE;
use crate::rows::{finite, gather, mean, present};

/// Besides the present slope, this many are tried. Each fits one row, from the largest entry down,
/// and the rows near that one.
const CANDIDATES: usize = 6;

/// Two rows of one slope differ by less than this many scales, all but once in 200 times.
const NEAR: f64 = 4.0;

/// For labels they move the margin of the column's median entry by these.
const MARGINS: [f64; 6] = [2.5, -2.5, 6.0, -6.0, 15.0, -15.0];

/// A slope of `z` standard errors is one of about this many times `z` that might have been: those
/// of either sign, spread evenly in the logarithm over three decades.
const RIVALS: f64 = 5.0;

/// The least and the largest share of a column's rows that its slope need not explain.
const STRAYS: [f64; 2] = [0.05, 0.5];

/// A row, and a column's value in it.
pub(super) type Entry = (usize, f64);

pub(super) struct SlopeTest<'a> {
    targets: &'a [f64],
    predictions: Vec<f64>,
    noise: Noise,
    /// The share of the rows that follow no slope.
    strays: f64,
    /// The most evidence that each row could give for a column that is not in the fit.
    ceilings: Vec<f64>,
}

enum Noise {
    /// A row that a slope explains has a Gaussian residual of this scale. Any other is a draw from
    /// all these sorted residuals, so that outliers which resemble each other count for little.
    Residuals {
        scale: f64,
        sorted: Vec<f64>,
    },
    Labels(LabelNoise),
}

/// A row of the column under test, predicted without that column.
struct Row {
    x: f64,
    target: f64,
    prediction: f64,
    /// How likely its target is if the column has no effect.
    usual: f64,
}

impl<'a> SlopeTest<'a> {
    pub fn new(judge: &Judge<'a>, fit: &Coefficients, verdict: &Verdict) -> Self {
        let task = judge.task;
        let predictions: Vec<f64> = fit.predict(task.design).into_iter().map(finite).collect();
        let noise = if task.classifies() {
            Noise::Labels(judge.label_noise(&predictions))
        } else {
            let mut sorted = gather(&task.residuals(&predictions), &present(task.weights));
            sorted.sort_unstable_by(f64::total_cmp);
            Noise::Residuals { scale: verdict.scale, sorted }
        };
        let strays = 1.0 - mean(verdict.trust.iter().copied(), task.weights);
        let strays = strays.clamp(STRAYS[0], STRAYS[1]);
        let mut test = Self { targets: task.targets, predictions, noise, strays, ceilings: vec![] };
        let ceiling = |(row, &u)| {
            test.evidence(test.noise.peak() / test.noise.usual(test.targets[row], u, &[]))
        };
        test.ceilings = test.predictions.iter().enumerate().map(ceiling).collect();
        test
    }

    /// The residual scale; 1 for labels.
    pub fn scale(&self) -> f64 {
        if let Noise::Residuals { scale, .. } = self.noise { scale } else { 1.0 }
    }

    /// A quick bound on the evidence for a slope that matters, on a column that is not in the fit.
    pub fn ceiling(&self, entries: &[Entry]) -> f64 {
        entries.iter().map(|&(i, _)| self.ceilings[i]).sum::<f64>() - (RIVALS * OUTLIER_SCORE).ln()
    }

    /// The log of the Bayes factor for a column that now has `slope`, and its likeliest slope.
    pub fn best_slope(&self, entries: &[Entry], slope: f64) -> (f64, f64) {
        let (mut rows, mut drawn) = (Vec::new(), Vec::new());
        for &(i, x) in entries {
            let (target, prediction) = (self.targets[i], finite(self.predictions[i] - slope * x));
            let usual = self.noise.usual(target, prediction, &drawn);
            drawn.push(target - self.predictions[i]);
            rows.push(Row { x, target, prediction, usual });
        }
        rows.sort_by(|a, b| b.x.abs().total_cmp(&a.x.abs()));
        let trial = |(slope, rivals): (f64, f64)| {
            let evidence = |row: &Row| {
                let moved = finite(row.prediction + slope * row.x);
                self.evidence(self.noise.explained(row.target, moved) / row.usual)
            };
            (rows.iter().map(evidence).sum::<f64>() - finite(rivals).ln(), slope)
        };
        let trials = self.noise.slopes(&rows, slope).into_iter().map(trial);
        trials.fold((f64::MIN, 0.0), |best, trial| if trial.0 > best.0 { trial } else { best })
    }

    /// Changes the slope of a column.
    pub fn add(&mut self, entries: &[Entry], change: f64) {
        for &(i, x) in entries {
            self.predictions[i] = finite(self.predictions[i] + change * x);
        }
    }

    /// What a row adds to the evidence, if a slope makes it `ratio` times as likely.
    fn evidence(&self, ratio: f64) -> f64 {
        ((1.0 - self.strays) * ratio + self.strays).ln()
    }
}

impl Noise {
    /// How likely the target is for a row that may be an outlier, once other rows have used up
    /// the residuals `drawn`. Densities are per scale.
    fn usual(&self, target: f64, prediction: f64, drawn: &[f64]) -> f64 {
        match self {
            Self::Residuals { scale, sorted } => {
                let residual = target - prediction;
                let near = sorted.partition_point(|&r| r <= residual + scale)
                    - sorted.partition_point(|&r| r < residual - scale);
                let is_near = |&&other: &&f64| (other - residual).abs() < *scale;
                let near = near.saturating_sub(drawn.iter().filter(is_near).count());
                // A window flattens the bulk's peak, which would favour any slope near 0.
                let counted = near.max(1) as f64 / (2 * sorted.len()) as f64;
                counted.max(self.explained(target, prediction))
            }
            Self::Labels(noise) => noise.judge(prediction, target).0,
        }
    }

    /// How likely the target is for a clean row.
    fn explained(&self, target: f64, prediction: f64) -> f64 {
        match self {
            Self::Residuals { scale, .. } => {
                self.peak() * (-0.5 * ((target - prediction) / scale).powi(2)).exp()
            }
            Self::Labels(noise) => noise.chances(prediction, target).0,
        }
    }

    /// The most that [`Self::explained`] can be.
    fn peak(&self) -> f64 {
        match self {
            Self::Residuals { .. } => TAU.sqrt().recip(),
            Self::Labels(_) => 1.0,
        }
    }

    /// The slopes to try on `rows`, whose largest entries come first, each with the number of
    /// slopes that were as likely beforehand.
    fn slopes(&self, rows: &[Row], present: f64) -> Vec<(f64, f64)> {
        match self {
            Self::Residuals { scale, .. } => {
                let length = rows.iter().map(|row| row.x * row.x).sum::<f64>().sqrt();
                let exact = |row: &Row| finite((row.target - row.prediction) / row.x);
                let rivals =
                    |slope: f64| RIVALS * (slope.abs() * length / scale).max(OUTLIER_SCORE);
                rows.iter()
                    .take(CANDIDATES)
                    .map(exact)
                    .map(|slope| refined(rows, slope, *scale))
                    .chain([present])
                    .map(|at| (at, rivals(at)))
                    .collect()
            }
            Self::Labels(_) => {
                let median = rows[rows.len() / 2].x.abs();
                MARGINS.map(|margin| (finite(margin / median), MARGINS.len() as f64)).to_vec()
            }
        }
    }
}

/// The least-squares slope of the rows that lie near this `slope`.
fn refined(rows: &[Row], slope: f64, scale: f64) -> f64 {
    let (mut pull, mut squares) = (0.0, 0.0);
    for row in rows {
        let residual = row.target - row.prediction - slope * row.x;
        if residual.abs() < NEAR * scale {
            (pull, squares) = (pull + residual * row.x, squares + row.x * row.x);
        }
    }
    if (pull / squares).is_finite() { finite(slope + pull / squares) } else { slope }
}
