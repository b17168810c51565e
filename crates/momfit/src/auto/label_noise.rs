//! A model of labels that are sometimes wrong.

use crate::rows::mean;

/// The shares of noisy labels that are tried, in rising order.
const RATES: [f64; 9] = [0.003, 0.01, 0.03, 0.07, 0.12, 0.2, 0.3, 0.42, 0.55];

/// Noise is believed if it raises the log-likelihood by this much. Clean labels pass it about once
/// in a hundred times.
const EVIDENCE: f64 = 3.0;

/// Scoring steps at each rate, which starts from the answer at the rate before.
const STEPS: usize = 8;

/// Margins are capped here, where a label is as certain as a float can say.
const LARGEST_MARGIN: f64 = 36.0;

/// With probability `rate` a label is drawn from the class shares, whatever its row. Otherwise it
/// is 1 with probability `sigmoid(gain * prediction + offset)`.
///
/// Noise that follows the class shares cannot explain a rare class away.
#[derive(Clone, Copy, Debug)]
pub(super) struct LabelNoise {
    pub rate: f64,
    gain: f64,
    offset: f64,
    positive_share: f64,
}

/// Out-of-sample predictions, with their labels and weights.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'a> {
    pub predictions: &'a [f64],
    pub labels: &'a [f64],
    pub weights: &'a [f64],
}

impl LabelNoise {
    /// The likeliest model, which has no noise unless the labels call for it.
    pub fn fit(rows: Labelled<'_>) -> Self {
        let positive_share = mean(rows.labels.iter().map(|&y| f64::from(y > 0.0)), rows.weights);
        let total: f64 = rows.weights.iter().sum();
        let count = total * total / rows.weights.iter().map(|weight| weight * weight).sum::<f64>();
        let start = Self { rate: 0.0, gain: 1.0, offset: 0.0, positive_share };
        let (mut model, clean) = start.calibrated(rows);
        let (mut best, mut lowest, mut previous) = (model, clean - EVIDENCE / count, clean);
        for rate in RATES {
            // A few gross rows flatten the clean model, so that it is no start for the others.
            let gain = model.gain.max(start.gain);
            let loss;
            (model, loss) = Self { rate, gain, ..model }.calibrated(rows);
            if loss < lowest {
                (best, lowest) = (model, loss);
            } else if loss > previous + 1.0 / count {
                break;
            }
            previous = loss;
        }
        best
    }

    /// The margin of a label, were it clean.
    pub fn calibrate(&self, prediction: f64) -> f64 {
        (self.gain * prediction + self.offset).clamp(-LARGEST_MARGIN, LARGEST_MARGIN)
    }

    /// The probability of `label` if it is clean, and if it is noise.
    pub fn chances(&self, prediction: f64, label: f64) -> (f64, f64) {
        let share = if label > 0.0 { self.positive_share } else { 1.0 - self.positive_share };
        (1.0 / (1.0 + (-label * self.calibrate(prediction)).exp()), share)
    }

    /// The probability of `label`, and the probability that it is clean once it is seen.
    pub fn judge(&self, prediction: f64, label: f64) -> (f64, f64) {
        let (clean, noisy) = self.chances(prediction, label);
        let chance = (1.0 - self.rate) * clean + self.rate * noisy;
        (chance, (1.0 - self.rate) * clean / chance)
    }

    /// The likeliest gain and offset at this rate, by Fisher scoring, and the mean loss there.
    fn calibrated(mut self, rows: Labelled<'_>) -> (Self, f64) {
        let (mut loss, mut step) = self.score(rows);
        for _ in 0..STEPS {
            let moved = Self {
                gain: (self.gain + step[0]).max(0.0),
                offset: self.offset + step[1],
                ..self
            };
            let (next_loss, next_step) = moved.score(rows);
            match next_loss <= loss {
                true => (self, loss, step) = (moved, next_loss, next_step),
                false => step = step.map(|entry| entry / 3.0),
            }
            if step[0].abs() < 0.02 * self.gain && step[1].abs() < 0.02 {
                break;
            }
        }
        (self, loss)
    }

    /// The mean loss, and the scoring step in the gain and the offset.
    fn score(&self, rows: Labelled<'_>) -> (f64, [f64; 2]) {
        let (mut loss, mut total, mut gradient, mut information) = (0.0, 0.0, [0.0; 2], [0.0; 3]);
        for ((&u, &label), &weight) in rows.predictions.iter().zip(rows.labels).zip(rows.weights) {
            let (clean, noisy) = self.chances(u, label);
            let chance = (1.0 - self.rate) * clean + self.rate * noisy;
            let slope = (1.0 - self.rate) * clean * (1.0 - clean);
            let (pull, u) = (weight * label * slope / chance, u.clamp(-1e3, 1e3));
            let sharpness = weight * slope * slope / (chance * (1.0 - chance)).max(f64::EPSILON);
            (loss, total) = (loss - weight * chance.ln(), total + weight);
            gradient = [gradient[0] + pull * u, gradient[1] + pull];
            let [uu, u1, one] = information;
            information = [uu + sharpness * u * u, u1 + sharpness * u, one + sharpness];
        }
        // The damping settles the case in which all predictions are equal.
        let [uu, u1, one] =
            [information[0] + 1e-6 * total, information[1], information[2] + 1e-6 * total];
        let determinant = uu * one - u1 * u1;
        let step = [one * gradient[0] - u1 * gradient[1], uu * gradient[1] - u1 * gradient[0]];
        let step = step.map(|entry| entry / determinant);
        // Far from the answer the information is too small, and a full step would overshoot.
        let excess = (step[0].abs() / self.gain.max(1.0)).max(step[1].abs() / 2.0).max(1.0);
        (loss / total, step.map(|entry| entry / excess))
    }
}
