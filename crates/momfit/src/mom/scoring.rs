//! Scores on held-out rows that outliers among them cannot move.

use momfit_median::{Blocks, blocks_for_outliers, median_in_place};
use momfit_solve::Coefficients;

use super::Arena;
use crate::rows::{finite, gather};
use crate::validation::{TIE, mean_and_error};
use crate::{Candidate, Error, Split, Task};

/// A median of means is averaged over this many partitions, which removes most of their noise.
const PARTITIONS: u64 = 12;

/// The fewest blocks of a score, for outliers that went unnoticed.
const LEAST_BLOCKS: usize = 5;

/// The standard error of a Gaussian sample's median over that of its mean.
const MEDIAN_ERROR: f64 = 1.253;

/// The MOM cross-validation of Lecué and Lerasle: on each fold the median of means of the held-out
/// loss, and then the median over folds.
pub(crate) struct Scoring<'a> {
    /// Its loss is the one that scores.
    task: Task<'a>,
    folds: Vec<Fold<'a>>,
}

struct Fold<'a> {
    test: &'a [usize],
    /// All candidates meet the same blocks.
    partitions: Vec<Blocks>,
}

impl<'a> Scoring<'a> {
    /// Scores by the loss of `arena`, on as few blocks as survive the `flags` of each fold. More
    /// would favour a fit that is good on most rows over one that is good on average.
    pub fn new(arena: &Arena<'a>, splits: &'a [Split], flags: &[bool]) -> Result<Self, Error> {
        let task = arena.task;
        let fold = |split: &'a Split| {
            let test = &split.test[..];
            let weight =
                |&row: &usize| (task.weights[row] * arena.leverage[row]).max(f64::MIN_POSITIVE);
            let weights: Vec<f64> = test.iter().map(weight).collect();
            let outliers = test.iter().filter(|&&row| flags[row]).count();
            let count =
                blocks_for_outliers(outliers).max(LEAST_BLOCKS).min(arena.most_blocks(test));
            let draw = |k| Blocks::weighted(&weights, count, task.settings.seed.wrapping_add(k));
            Ok(Fold { test, partitions: (0..PARTITIONS).map(draw).collect::<Result<_, _>>()? })
        };
        Ok(Self { task, folds: splits.iter().map(fold).collect::<Result<_, Error>>()? })
    }

    /// The predictions of `fit` on the held-out rows of a fold.
    pub fn predict(&self, fold: usize, fit: &Coefficients) -> Vec<f64> {
        gather(&fit.predict(self.task.design), self.folds[fold].test)
    }

    /// The median of means of the loss at `predictions`, less that at `reference`.
    pub fn excess(
        &self,
        fold: usize,
        predictions: &[f64],
        reference: Option<&[f64]>,
    ) -> Result<f64, Error> {
        let Fold { test, partitions } = &self.folds[fold];
        let held_out = Task { targets: &gather(self.task.targets, test), ..self.task };
        let mut losses = held_out.losses(predictions);
        let others =
            reference.map_or(vec![0.0; test.len()], |reference| held_out.losses(reference));
        for (loss, other) in losses.iter_mut().zip(others) {
            let excess = finite(*loss) - finite(other);
            *loss = if excess.abs() <= TIE * finite(other) { 0.0 } else { excess };
        }
        let share = |blocks: &Blocks| Ok(blocks.median_of_means(&losses)? / PARTITIONS as f64);
        partitions.iter().map(share).sum()
    }

    /// Scores settings, each given as its lambda and its held-out predictions on every fold.
    ///
    /// Differences are far less noisy than losses. So the setting with the lowest loss is the
    /// reference, and a fold's score is the reference's overall loss plus the difference there.
    pub fn candidates(&self, settings: &[(f64, Vec<Vec<f64>>)]) -> Result<Vec<Candidate>, Error> {
        let on_folds = |predictions: &[Vec<f64>], reference: Option<&[Vec<f64>]>| {
            let excess = |k: usize| self.excess(k, &predictions[k], reference.map(|r| &r[k][..]));
            (0..self.folds.len()).map(excess).collect::<Result<Vec<f64>, Error>>()
        };
        let level = |(_, predictions): &(f64, Vec<Vec<f64>>)| {
            Ok(median_in_place(&mut on_folds(predictions, None)?))
        };
        let levels = self.task.map(settings, level)?;
        let best = (0..levels.len()).min_by(|&a, &b| levels[a].total_cmp(&levels[b])).unwrap_or(0);
        self.task.map(settings, |(lambda, predictions)| {
            let excess = on_folds(predictions, Some(&settings[best].1))?;
            let mut candidate =
                Candidate::new(*lambda, excess.iter().map(|e| levels[best] + e).collect());
            candidate.score = median_in_place(&mut candidate.fold_scores.clone());
            let own_error = mean_and_error(&on_folds(predictions, None)?).1;
            candidate.standard_error = finite(MEDIAN_ERROR * own_error);
            Ok(candidate)
        })
    }
}
