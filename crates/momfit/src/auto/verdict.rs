//! Which rows a fit trusts.

use momfit_loss::Huber;
use momfit_median::quantile;

use super::influence::LeftOut;
use super::knob;
use super::label_noise::{LabelNoise, Labelled};
use super::tails::best_delta;
use crate::residuals::label_score;
use crate::rows::{finite, gather, mean, present, product, thin};
use crate::scaling::leverage_weight;
use crate::{Error, OUTLIER_SCORE, Ruler, Task};

/// Trust falls from 1 to 0 between these scores. A hard cut would cost efficiency, since rows near
/// it would stay on whichever side the last fit put them.
const FADE: [f64; 2] = [2.75, 4.5];

/// A residual may be excused by the uncertainty of its prediction up to this factor. Without a
/// limit, a row far enough out would be excused whatever its target.
const MAX_EXCUSE: f64 = 2.0;

/// Rows keep their full weight up to this leverage, or as far as the trusted rows reach.
const REACH: f64 = 3.0;

/// Under a loss that trimming would bias, a row is dropped only if it is flagged and has this
/// leverage, or has a score of [`ABSURD`].
const FAR: f64 = 2.0;

/// No noise that a quantile is meant to describe reaches this many scales.
const ABSURD: f64 = 1e3;

/// A label says nothing that could clear a row with this leverage.
const UNVERIFIABLE: f64 = 100.0;

/// The rows that the noise of the labels is estimated from.
const SAMPLE: usize = 20_000;

/// Judges the rows of one task by their out-of-sample predictions.
#[derive(Clone)]
pub(super) struct Judge<'a> {
    pub task: Task<'a>,
    pub leverages: &'a [f64],
    pub ruler: Ruler,
    /// The rows that are trusted whatever their score; empty if there are none.
    pub cleared: Vec<bool>,
}

/// What a fit makes of the rows.
#[derive(Clone)]
pub(super) struct Verdict {
    /// The residual scale; 1 for labels.
    pub scale: f64,
    /// The outlier score of each row.
    pub scores: Vec<f64>,
    /// How far each row is believed, from 0 to 1.
    pub trust: Vec<f64>,
    /// How badly each row is predicted: the size of its residual, or the root of twice its loss
    /// under the model of noisy labels.
    pub misfits: Vec<f64>,
}

fn fade(score: f64) -> f64 {
    let (low, high) = (knob("FADE0", FADE[0]), knob("FADE1", FADE[1]));
    ((high - score) / (high - low)).clamp(0.0, 1.0)
}

impl<'a> Judge<'a> {
    pub fn new(task: &Task<'a>, leverages: &'a [f64]) -> Self {
        Self { task: *task, leverages, ruler: Ruler::new(task), cleared: Vec::new() }
    }

    /// A scale that is `held` moves only by as much as the new estimate differs from it beyond
    /// chance. Otherwise, on few rows, each refit would let in a little more than the last.
    pub fn verdict(&self, left_out: &LeftOut, held: Option<f64>) -> Result<Verdict, Error> {
        if self.task.classifies() {
            return Ok(self.of_labels(&left_out.predictions));
        }
        let misfits: Vec<f64> =
            self.task.residuals(&left_out.predictions).into_iter().map(f64::abs).collect();
        let excuse = |(misfit, variance): (&f64, &f64)| {
            misfit / (1.0 + variance).sqrt().min(knob("EXCUSE", MAX_EXCUSE))
        };
        let excused: Vec<f64> = misfits.iter().zip(&left_out.variances).map(excuse).collect();
        let mut scale = self.ruler.scale(&excused, 0)?;
        if let Some(held) = held {
            let chance = (knob("CHANCE", 1.5) / (self.task.rows() as f64).sqrt()).exp();
            scale = held.clamp(scale / chance, finite(scale * chance));
        }
        let scores: Vec<f64> = excused.into_iter().map(|misfit| finite(misfit / scale)).collect();
        let trust = |(i, &score): (usize, &f64)| {
            // The excuse is all or nothing: a far row with a little weight already bends the fit.
            let is_believed = score <= knob("FADE0", FADE[0]) || self.cleared.get(i) == Some(&true);
            if is_believed { 1.0 } else { fade(misfits[i] / scale) }
        };
        Ok(Verdict {
            scale,
            trust: scores.iter().enumerate().map(trust).collect(),
            scores,
            misfits,
        })
    }

    fn of_labels(&self, predictions: &[f64]) -> Verdict {
        let task = &self.task;
        let weights = self.bounded(REACH);
        let rows = thin(&present(&weights), SAMPLE);
        let noise = LabelNoise::fit(Labelled {
            predictions: &gather(predictions, &rows),
            labels: &gather(task.targets, &rows),
            weights: &gather(&weights, &rows),
        });
        let judge = |(&u, &label): (&f64, &f64)| noise.judge(u, label);
        let (chances, trust): (Vec<f64>, Vec<f64>) =
            predictions.iter().zip(task.targets).map(judge).unzip();
        let margins: Vec<f64> = predictions.iter().map(|&u| noise.calibrate(u)).collect();
        let score = |(i, surprise): (usize, f64)| {
            // A label that is likelier noise than not is flagged, however mild its surprise.
            let doubt =
                label_score(surprise + (noise.rate * OUTLIER_SCORE.powi(2) / 2.0 * 10.0).ln_1p());
            doubt.max(OUTLIER_SCORE * (self.leverages[i] / UNVERIFIABLE).sqrt())
        };
        let scores = task.surprises(&margins).into_iter().enumerate().map(score).collect();
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!("   {noise:?}");
        }
        let misfits =
            chances.into_iter().map(|chance| (-2.0 * chance.ln()).max(0.0).sqrt()).collect();
        Verdict { scale: 1.0, scores, trust, misfits }
    }

    /// The user's weights, times leverage weights of this reach.
    pub fn bounded(&self, reach: f64) -> Vec<f64> {
        let rows = self.task.weights.iter().zip(self.leverages);
        rows.map(|(weight, &leverage)| weight * leverage_weight(leverage, reach)).collect()
    }

    /// The weights of an efficient refit.
    pub fn weights(&self, verdict: &Verdict) -> Result<Vec<f64>, Error> {
        let mut reach = REACH;
        if !self.task.classifies() {
            let believed = product(&verdict.trust, &self.bounded(UNVERIFIABLE));
            reach = reach.max(
                knob("REACHX", 2.0)
                    * quantile(self.leverages, Some(&believed), knob("REACHQ", 0.95))
                        .unwrap_or(0.0),
            );
        }
        let bounded = self.bounded(reach);
        let weights = match self.task.loss.allows_trimming() || self.task.classifies() {
            true => product(&bounded, &verdict.trust),
            false => {
                let limit = |i: usize| if self.leverages[i] > FAR { OUTLIER_SCORE } else { ABSURD };
                (0..bounded.len())
                    .map(|i| if verdict.scores[i] > limit(i) { 0.0 } else { bounded[i] })
                    .collect()
            }
        };
        Ok(self.usable(weights, bounded))
    }

    /// `weights`, unless they leave nothing to fit or lose a class.
    pub fn usable(&self, weights: Vec<f64>, otherwise: Vec<f64>) -> Vec<f64> {
        let is_usable = |weights: &[f64]| {
            let share = Task { weights, ..self.task }.positive_share();
            share.is_finite() && (!self.task.classifies() || (share > 1e-9 && share < 1.0 - 1e-9))
        };
        [weights, otherwise]
            .into_iter()
            .find(|weights| is_usable(weights))
            .unwrap_or_else(|| self.task.weights.to_vec())
    }

    /// The scale to tune the loss of a refit to.
    pub fn loss_scale(&self, verdict: &Verdict) -> f64 {
        if !self.task.tunes_loss {
            return verdict.scale;
        }
        let rows = thin(&present(self.task.weights), SAMPLE);
        let delta =
            best_delta(&gather(&verdict.scores, &rows), &gather(self.task.weights, &rows), fade);
        let delta = knob("DELTA", delta);
        verdict.scale * delta / Huber::EFFICIENT_DELTA
    }

    /// Whether a refit under `new` would be much the same as one under `old`.
    pub fn agree(&self, old: &Verdict, new: &Verdict) -> bool {
        let change =
            mean(old.trust.iter().zip(&new.trust).map(|(a, b)| (a - b).abs()), self.task.weights);
        change < knob("AGREE", 0.03) && (new.scale / old.scale).ln().abs() < knob("AGREES", 0.25)
    }
}
