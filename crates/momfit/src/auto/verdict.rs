//! Which rows a fit trusts.

use momfit_loss::Huber;

use super::influence::LeftOut;
use super::label_noise::{LabelNoise, Labelled};
use super::tails::{WIDE_DELTA, best_delta};
use super::weights::{FAR, REACH, UNVERIFIABLE};
use super::{fade, strays};
use crate::residuals::label_score;
use crate::rows::{finite, gather, mean, present, product, thin};
use crate::{Error, OUTLIER_SCORE, Ruler, Task};

/// A residual may be excused by the uncertainty of its prediction up to this factor. Without a
/// limit, a row far enough out would be excused whatever its target.
const MAX_EXCUSE: f64 = 2.0;

/// A margin beyond this leaves a label a chance of one in a hundred million.
const CERTAIN: f64 = 18.0;

/// Over the root of the number of rows, the error in the logarithm of a scale that chance explains.
const CHANCE: f64 = 1.5;

/// Two verdicts agree if the trust in a row differs by less than this on average, and their scales
/// by less than the factor [`SAME_SCALE`].
const SAME_TRUST: f64 = 0.03;

/// The same for labels, each refit of which moves the trust only part of the way.
const SAME_LABEL_TRUST: f64 = 0.01;

/// See [`SAME_TRUST`].
const SAME_SCALE: f64 = 1.3;

/// The rows that the noise of the labels, or the tails of the residuals, is estimated from.
const SAMPLE: usize = 20_000;

/// The scale of `n` residuals is sometimes far too small by chance. As Student's quantiles do, the
/// flags allow for that by a factor, `1 + (FEW_ROWS / n)^2`. A choice among `p` columns, if they
/// rival the rows in number, costs about `ln(p)` rows more.
const FEW_ROWS: f64 = 7.0;

/// Judges the rows of one task by their out-of-sample predictions.
#[derive(Clone)]
pub(super) struct Judge<'a> {
    pub task: Task<'a>,
    pub leverages: &'a [f64],
    pub ruler: Ruler,
    /// The residual up to which a row is trusted whatever its score.
    pub tail: f64,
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
    /// Whether some bad rows reach into the bulk's residuals.
    pub has_strays: bool,
}

impl Verdict {
    pub fn is_distrusted(&self, row: usize) -> bool {
        self.trust[row] < 0.5
    }
}

impl<'a> Judge<'a> {
    pub fn new(task: &Task<'a>, leverages: &'a [f64], tail: f64) -> Self {
        Self { task: *task, leverages, ruler: Ruler::new(task), tail }
    }

    /// The scale of the residuals of predictions for which `fitted` parameters were fitted.
    pub fn scale(&self, predictions: &[f64], fitted: usize) -> Result<f64, Error> {
        match self.task.classifies() {
            true => Ok(1.0),
            false => self.ruler.scale(&self.task.residuals(predictions), fitted),
        }
    }

    /// Judges each row by its prediction from the other rows.
    ///
    /// A scale that is `held` moves only by as much as the new estimate differs from it beyond
    /// chance. Otherwise, on few rows, each refit would let in a little more than the last.
    pub fn verdict(&self, left_out: &LeftOut, held: Option<f64>) -> Result<Verdict, Error> {
        if self.task.classifies() {
            return Ok(self.of_labels(&left_out.predictions));
        }
        let residuals = self.task.residuals(&left_out.predictions);
        let misfits: Vec<f64> = residuals.iter().map(|residual| residual.abs()).collect();
        let excuse =
            |(misfit, variance): (&f64, &f64)| misfit / (1.0 + variance).sqrt().min(MAX_EXCUSE);
        let excused: Vec<f64> = misfits.iter().zip(&left_out.variances).map(excuse).collect();
        let mut scale = self.ruler.scale(&excused, 0)?;
        if let Some(held) = held {
            let chance = (CHANCE / (self.task.rows() as f64).sqrt()).exp();
            scale = held.clamp(scale / chance, finite(scale * chance));
        }
        let scores: Vec<f64> = excused.into_iter().map(|misfit| finite(misfit / scale)).collect();
        let chances = strays::chances(self, &left_out.predictions, scale)?;
        let trust = |(i, &score): (usize, &f64)| {
            if misfits[i] < self.tail {
                return 1.0;
            }
            // The excuse is all or nothing: a far row with a little weight already bends the fit.
            let faded = if score <= fade::START { 1.0 } else { fade::trust(misfits[i] / scale) };
            chances.as_ref().map_or(faded, |chances| faded * chances[i])
        };
        let trust = scores.iter().enumerate().map(trust).collect();
        Ok(Verdict { scale, scores, trust, misfits, has_strays: chances.is_some() })
    }

    /// The likeliest model of noisy labels for these predictions.
    pub fn label_noise(&self, predictions: &[f64]) -> LabelNoise {
        let weights = self.bounded(REACH);
        let rows = thin(&present(&weights), SAMPLE);
        LabelNoise::fit(Labelled {
            predictions: &gather(predictions, &rows),
            labels: &gather(self.task.targets, &rows),
            weights: &gather(&weights, &rows),
        })
    }

    fn of_labels(&self, predictions: &[f64]) -> Verdict {
        let (task, noise) = (&self.task, self.label_noise(predictions));
        let judge = |(&u, &label): (&f64, &f64)| noise.judge(u, label);
        let (chances, mut trust): (Vec<f64>, Vec<f64>) =
            predictions.iter().zip(task.targets).map(judge).unzip();
        let margins: Vec<f64> = predictions.iter().map(|&u| noise.calibrate(u)).collect();
        // A label that is likelier noise than not is flagged, however mild its surprise.
        let doubt = |trust: f64| OUTLIER_SCORE * 2.0 * (1.0 - trust);
        let remoteness = |leverage: f64| OUTLIER_SCORE * (leverage / UNVERIFIABLE).sqrt();
        let score = |(i, surprise): (usize, f64)| {
            label_score(surprise).max(doubt(trust[i])).max(remoteness(self.leverages[i]))
        };
        let scores = task.surprises(&margins).into_iter().enumerate().map(score).collect();
        let misfits =
            chances.into_iter().map(|chance| (-2.0 * chance.ln()).max(0.0).sqrt()).collect();
        // A far row whose label is called with certainty is either gross or tells nothing. Its small
        // weight hides it from the model of noise, yet it would still set its columns' scales.
        for (i, trust) in trust.iter_mut().enumerate() {
            if self.leverages[i] > FAR && margins[i].abs() > CERTAIN {
                *trust = 0.0;
            }
        }
        Verdict { scale: 1.0, scores, trust, misfits, has_strays: false }
    }

    /// The outlier scores that the user sees.
    pub fn final_scores(&self, verdict: Verdict) -> Vec<f64> {
        let (rows, columns) = (self.task.rows() as f64, self.task.design.ncols() as f64);
        let few = FEW_ROWS + columns.ln_1p() * (columns / rows).min(1.0);
        let scarcity = if self.task.classifies() { 0.0 } else { few / rows };
        verdict.scores.into_iter().map(|score| score / (1.0 + scarcity.powi(2))).collect()
    }

    /// The scale to tune the loss of a refit to.
    pub fn loss_scale(&self, verdict: &Verdict) -> f64 {
        if !self.task.tunes_loss {
            return verdict.scale;
        }
        if self.ruler.has_majority_atom() {
            // A small delta would only fit the atom.
            return verdict.scale * WIDE_DELTA / Huber::EFFICIENT_DELTA;
        }
        let rows = thin(&present(self.task.weights), SAMPLE);
        let mut weights = gather(self.task.weights, &rows);
        if verdict.has_strays {
            // They would pass for a heavy tail of the noise.
            weights = product(&weights, &gather(&verdict.trust, &rows));
        }
        let delta = best_delta(&gather(&verdict.scores, &rows), &weights);
        verdict.scale * delta / Huber::EFFICIENT_DELTA
    }

    /// Whether a refit under `new` would be much the same as one under `old`.
    pub fn agree(&self, old: &Verdict, new: &Verdict) -> bool {
        let change =
            mean(old.trust.iter().zip(&new.trust).map(|(a, b)| (a - b).abs()), self.task.weights);
        let limit = if self.task.classifies() { SAME_LABEL_TRUST } else { SAME_TRUST };
        change < limit && (new.scale / old.scale).max(old.scale / new.scale) < SAME_SCALE
    }
}
