//! Splitting rows for cross-validation.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::SettingError;

/// Five folds and the fit on all rows make six equal tasks, which two or three threads share evenly.
const DEFAULT_FOLDS: usize = 5;

/// Random folds are drawn again until about this many rows have been held out in all, so that the
/// choice on a small table does not turn on one draw.
const WANTED_SCORES: usize = 150;

/// The most draws of random folds.
const MAX_REPEATS: usize = 3;

/// The folds of cross-validation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Folds {
    /// This many random folds, stratified for labels; fewer if there are fewer rows. On a table of
    /// under 150 rows they are drawn up to three times.
    Count(usize),
    /// One fold label a row. Each label is held out in turn.
    Labels(Vec<usize>),
    /// Any splits, such as those of a time series.
    Splits(Vec<Split>),
}

impl Default for Folds {
    fn default() -> Self {
        Self::Count(DEFAULT_FOLDS)
    }
}

/// Rows to fit, and rows on which to score that fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The rows to fit, counted from 0.
    pub train: Vec<usize>,
    /// The rows to score.
    pub test: Vec<usize>,
}

impl Split {
    /// `weights`, with 0 for every row that is not to be fitted.
    pub fn train_weights(&self, weights: &[f64]) -> Vec<f64> {
        let mut kept = vec![0.0; weights.len()];
        self.train.iter().for_each(|&row| kept[row] = weights[row]);
        kept
    }
}

impl Folds {
    /// Checks that a user's folds describe `rows` rows.
    pub(crate) fn check(&self, rows: usize) -> Result<(), SettingError> {
        let refuse = |cause: String| Err(SettingError::Folds { cause });
        match self {
            Self::Labels(labels) if labels.len() != rows => {
                refuse(format!("there are {} fold labels for {rows} rows", labels.len()))
            }
            Self::Labels(labels) if labels.iter().all(|&label| label == labels[0]) => {
                refuse("every row has the same fold label".to_owned())
            }
            Self::Splits(splits) if splits.is_empty() => refuse("there are none".to_owned()),
            Self::Splits(splits) => splits.iter().enumerate().try_for_each(|(fold, split)| {
                match split.train.iter().chain(&split.test).find(|&&row| row >= rows) {
                    Some(row) => refuse(format!("fold {fold} names row {row} of {rows} rows")),
                    None if split.train.is_empty() || split.test.is_empty() => {
                        refuse(format!("fold {fold} has no rows to fit, or none to score"))
                    }
                    None => Ok(()),
                }
            }),
            _ => Ok(()),
        }
    }

    /// The splits of the rows of positive weight, without any that leaves a side empty or a class
    /// of `labels` unseen.
    pub(crate) fn splits(&self, weights: &[f64], labels: Option<&[f64]>, seed: u64) -> Vec<Split> {
        let rows: Vec<usize> = (0..weights.len()).filter(|&row| weights[row] > 0.0).collect();
        let mut splits = match self {
            Self::Count(count) => random_splits(&rows, weights.len(), *count, labels, seed),
            Self::Labels(folds) => hold_out_each(&rows, folds),
            Self::Splits(splits) => splits.clone(),
        };
        splits.retain_mut(|split| {
            split.train.retain(|&row| weights[row] > 0.0);
            split.test.retain(|&row| weights[row] > 0.0);
            let Some(&first) = split.train.first() else { return false };
            let sees_both = |y: &[f64]| split.train.iter().any(|&row| y[row] != y[first]);
            !split.test.is_empty() && labels.is_none_or(sees_both)
        });
        splits
    }
}

/// Deals the shuffled rows to the folds in turn, one class after the other.
fn random_splits(
    rows: &[usize],
    all_rows: usize,
    count: usize,
    labels: Option<&[f64]>,
    seed: u64,
) -> Vec<Split> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let repeats = if count < rows.len() { WANTED_SCORES.div_ceil(rows.len()) } else { 1 };
    let (mut order, mut folds) = (rows.to_vec(), vec![0; all_rows]);
    let mut splits = Vec::new();
    for _ in 0..repeats.min(MAX_REPEATS) {
        order.shuffle(&mut rng);
        if let Some(labels) = labels {
            order.sort_by_key(|&row| labels[row] > 0.0);
        }
        order.iter().enumerate().for_each(|(turn, &row)| folds[row] = turn % count);
        splits.extend(hold_out_each(rows, &folds));
    }
    splits
}

fn hold_out_each(rows: &[usize], folds: &[usize]) -> Vec<Split> {
    let distinct: std::collections::BTreeSet<usize> = rows.iter().map(|&row| folds[row]).collect();
    let hold_out = |fold| {
        let (test, train) = rows.iter().partition(|&&row| folds[row] == fold);
        Split { train, test }
    };
    distinct.into_iter().map(hold_out).collect()
}
