//! The record of a cross-validation.

use crate::rows::finite;
use crate::units::Units;

/// Scores within this share of each other are of one fit, and differ by rounding.
pub(crate) const TIE: f64 = 1e-10;

/// The held-out scores of the settings that were tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    /// The settings, in the order in which they were tried.
    pub candidates: Vec<Candidate>,
    /// The position of the one that was taken.
    pub chosen: usize,
}

/// One setting, and its held-out loss. Lower is better.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Its lambda.
    pub lambda: f64,
    /// The share of the penalty that it keeps; 1 on the plain lambda path.
    pub relaxation: f64,
    /// Its number of blocks.
    pub blocks: usize,
    /// Its score on each fold.
    pub fold_scores: Vec<f64>,
    /// Those scores in one: their mean, or under the median of means their median.
    pub score: f64,
    /// The standard error of that score.
    pub standard_error: f64,
}

impl Candidate {
    /// An unrelaxed setting with one block, scored by the mean over the folds.
    pub fn new(lambda: f64, mut fold_scores: Vec<f64>) -> Self {
        fold_scores.iter_mut().for_each(|score| *score = finite(*score));
        let (score, standard_error) = mean_and_error(&fold_scores);
        Self { lambda, relaxation: 1.0, blocks: 1, fold_scores, score, standard_error }
    }
}

/// The mean of independent values, and its standard error.
pub(crate) fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = finite(values.iter().map(|value| value / count).sum());
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, finite((squares / (count * (count - 1.0)).max(1.0)).sqrt()))
}

impl Validation {
    /// Takes the first candidate with the lowest score or, under the `one_standard_error` rule, the one
    /// with the largest lambda among those within a standard error of it.
    ///
    /// # Panics
    /// If there is no candidate.
    pub fn choose(candidates: Vec<Candidate>, one_standard_error: bool) -> Self {
        let lower = |a: &usize, b: &usize| candidates[*a].score.total_cmp(&candidates[*b].score);
        let best = (0..candidates.len()).min_by(lower).expect("there is a candidate");
        let tied = candidates[best].score + TIE * candidates[best].score.abs();
        let mut chosen = (0..best).find(|&k| candidates[k].score <= tied).unwrap_or(best);
        if one_standard_error {
            let limit = candidates[chosen].score + candidates[chosen].standard_error;
            let simpler = |a: &usize, b: &usize| {
                candidates[*b].lambda.total_cmp(&candidates[*a].lambda).then(lower(a, b))
            };
            let close = (0..candidates.len()).filter(|&k| candidates[k].score <= limit);
            chosen = close.min_by(simpler).unwrap_or(chosen);
        }
        Self { candidates, chosen }
    }

    pub(crate) fn restore(&mut self, units: &Units) {
        for candidate in &mut self.candidates {
            candidate.lambda = finite(candidate.lambda * units.slope);
            let overall = [&mut candidate.score, &mut candidate.standard_error];
            for score in candidate.fold_scores.iter_mut().chain(overall) {
                *score = units.restore_loss(*score);
            }
        }
    }
}
