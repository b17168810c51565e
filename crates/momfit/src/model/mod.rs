//! A fitted model, with all that prediction needs and nothing about the rows it came from.

mod column;
mod file;
mod predictor;

use serde::{Deserialize, Serialize};

pub use column::Column;
pub use file::{FORMAT, ModelError};
pub use predictor::Predictor;

use crate::{Fit, Folds, Label, Loss, Settings};

/// A fitted model, as the command and the Python package save it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// What was asked for.
    pub settings: Settings,
    /// The name of the target.
    #[serde(default)]
    pub target: Option<String>,
    /// The name of each feature; empty if they are known by position alone.
    #[serde(default)]
    pub features: Vec<String>,
    /// The columns of a table that give those features, in order; empty if each feature is a
    /// column of numbers.
    #[serde(default)]
    pub columns: Vec<Column>,
    /// The classes; empty in regression.
    #[serde(default)]
    pub classes: Vec<Label>,
    /// The lambda of each predictor.
    pub lambdas: Vec<f64>,
    /// One for regression, one for the second of two classes, or one for each of more classes.
    pub predictors: Vec<Predictor>,
}

impl Model {
    /// The model of some fits, with no names yet. `classes` is empty in regression.
    pub fn new(settings: &Settings, fits: &[Fit], classes: &[Label]) -> Self {
        // A user's folds list rows, and threads describe a machine: neither belongs to a model.
        let folds = match settings.folds {
            Folds::Count(count) => Folds::Count(count),
            _ => Folds::default(),
        };
        Self {
            settings: Settings { folds, threads: None, ..settings.clone() },
            target: None,
            features: Vec::new(),
            columns: Vec::new(),
            classes: classes.to_vec(),
            lambdas: fits.iter().map(|fit| fit.lambda).collect(),
            predictors: fits.iter().map(|fit| fit.predictor.clone()).collect(),
        }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.predictors.first().map_or(0, |predictor| predictor.coefficients.len())
    }

    /// The value of each predictor at one row of features.
    pub fn decisions(&self, row: &[f64]) -> Vec<f64> {
        self.predictors.iter().map(|predictor| predictor.predict_row(row)).collect()
    }

    /// The likeliest class of a row with these [`decisions`](Self::decisions).
    pub fn class(&self, decisions: &[f64]) -> usize {
        match decisions {
            [decision] => usize::from(*decision > 0.0),
            _ => (0..decisions.len())
                .reduce(|best, class| if decisions[class] > decisions[best] { class } else { best })
                .unwrap_or(0),
        }
    }

    /// The probability of each class at a row with these [`decisions`](Self::decisions), if the
    /// loss models probabilities. Those of one class against the rest are scaled to sum to 1.
    pub fn probabilities(&self, decisions: &[f64]) -> Option<Vec<f64>> {
        Self::probabilities_under(&*self.settings.build_loss().ok()?, decisions)
    }

    /// The same under a `loss` of the caller's, which a model cannot hold.
    pub fn probabilities_under(loss: &dyn Loss, decisions: &[f64]) -> Option<Vec<f64>> {
        let mut shares: Vec<f64> =
            decisions.iter().map(|&u| loss.log_odds(u)).collect::<Option<_>>()?;
        if let [odds] = shares[..] {
            shares.insert(0, -odds);
        }
        // Logarithms keep the shares apart where every class is all but impossible.
        let log_probability = |u: f64| u.clamp(f64::MIN, 0.0) - (-u.abs()).exp().ln_1p();
        shares.iter_mut().for_each(|share| *share = log_probability(*share));
        let largest = shares.iter().copied().fold(f64::MIN, f64::max);
        shares.iter_mut().for_each(|share| *share = (*share - largest).exp());
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        Some(shares)
    }
}
