//! From trust in the rows, and their leverage, to the weights of a fit.

use std::collections::BTreeMap;

use momfit_median::quantile;

use super::verdict::{Judge, Verdict};
use crate::rows::{present, product};
use crate::scaling::leverage_weight;
use crate::{OUTLIER_SCORE, Task};

/// Rows keep their full weight up to this leverage, or as far as the trusted rows reach.
pub(super) const REACH: f64 = 3.0;

/// Under a loss that trimming would bias, a row is dropped only if it is flagged and has this
/// leverage, or has a score of [`ABSURD`].
pub(super) const FAR: f64 = 2.0;

/// No noise that a quantile is meant to describe reaches this many scales.
const ABSURD: f64 = 1e3;

/// The fewest rows of like leverage that say anything about each other.
const COMPANY: f64 = 8.0;

/// A label says nothing that could clear a row with this leverage.
pub(super) const UNVERIFIABLE: f64 = 100.0;

/// The trusted rows reach this multiple of the leverage that all but a twentieth of them stay under.
const TRUSTED_REACH: f64 = 2.0;

/// A row is cut off from the rows nearer in if its leverage is this many times theirs.
const GAP: f64 = 3.5;

/// A class with less than this share of the weight is as good as lost.
const LOST_CLASS: f64 = 1e-9;

impl Judge<'_> {
    /// The user's weights, times leverage weights of this reach.
    pub fn bounded(&self, reach: f64) -> Vec<f64> {
        let rows = self.task.weights.iter().zip(self.leverages);
        rows.map(|(weight, &leverage)| weight * leverage_weight(leverage, reach)).collect()
    }

    /// The weights of an efficient refit.
    pub fn weights(&self, verdict: &Verdict) -> Vec<f64> {
        let trust = self.without_bad_company(&verdict.trust);
        let mut reach = REACH;
        if !self.task.classifies() {
            let believed = product(&trust, &self.bounded(self.verified(&trust)));
            let usual = quantile(self.leverages, Some(&believed), 0.95).unwrap_or(0.0);
            reach = reach.max(TRUSTED_REACH * usual);
        }
        let bounded = self.bounded(reach);
        let weights = match self.task.loss.allows_trimming() || self.task.classifies() {
            true => product(&bounded, &trust),
            false => {
                let limit = |i: usize| if self.leverages[i] > FAR { OUTLIER_SCORE } else { ABSURD };
                (0..bounded.len())
                    .map(|i| if verdict.scores[i] > limit(i) { 0.0 } else { bounded[i] })
                    .collect()
            }
        };
        self.usable(weights, &bounded)
    }

    /// The leverage up to which trusted rows vouch for each other. Past [`UNVERIFIABLE`] they do so
    /// only until the first gap, as along a column that grows over many decades.
    fn verified(&self, trust: &[f64]) -> f64 {
        let is_beyond = |&i: &usize| trust[i] == 1.0 && self.leverages[i] > UNVERIFIABLE;
        let rows = (0..trust.len()).filter(|&i| self.task.weights[i] > 0.0).filter(is_beyond);
        let joined = self.joined(rows.collect(), UNVERIFIABLE);
        joined.last().map_or(UNVERIFIABLE, |&row| self.leverages[row])
    }

    /// Those of `rows` that no gap cuts off from the leverage `reach`, from the nearest on.
    pub fn joined(&self, mut rows: Vec<usize>, mut reach: f64) -> Vec<usize> {
        rows.sort_by(|&a, &b| self.leverages[a].total_cmp(&self.leverages[b]));
        let is_joined = |&row: &usize| {
            let before = reach;
            reach = reach.max(self.leverages[row]);
            self.leverages[row] <= GAP * before
        };
        rows.into_iter().take_while(is_joined).collect()
    }

    /// `trust`, less that of the far rows in whose octave of leverage most rows are distrusted.
    /// Those are the bad rows that fit by chance, and being far out they would do much harm.
    fn without_bad_company(&self, trust: &[f64]) -> Vec<f64> {
        let octave = |i: usize| (self.leverages[i] > FAR).then(|| self.leverages[i].log2() as u32);
        let mut companies = BTreeMap::new();
        for i in present(self.task.weights).into_iter().filter(|&i| octave(i).is_some()) {
            let (rows, trusted) = companies.entry(octave(i)).or_insert((0.0, 0.0));
            (*rows, *trusted) = (*rows + 1.0, *trusted + trust[i]);
        }
        let is_bad = |&(rows, trusted): &(f64, f64)| rows >= COMPANY && trusted < rows / 2.0;
        let kept =
            |i: usize| if companies.get(&octave(i)).is_some_and(is_bad) { 0.0 } else { trust[i] };
        (0..trust.len()).map(kept).collect()
    }

    /// `weights`, unless they leave nothing to fit or lose a class.
    pub fn usable(&self, weights: Vec<f64>, otherwise: &[f64]) -> Vec<f64> {
        let is_usable = |weights: &[f64]| {
            let share = Task { weights, ..self.task }.positive_share();
            share.is_finite() && (!self.task.classifies() || share.min(1.0 - share) > LOST_CLASS)
        };
        match is_usable(&weights) {
            true => weights,
            false if is_usable(otherwise) => otherwise.to_vec(),
            false => self.task.weights.to_vec(),
        }
    }
}
