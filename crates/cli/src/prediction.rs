//! A row's prediction as CSV cells. `fit --scores` and `predict` both write it, to the same digit.

use std::io::{self, Write};

use momfit::Model;

use crate::text::cell;

/// The value of each of a model's predictors at a row's entries.
pub fn decisions(model: &Model, entries: impl Iterator<Item = (usize, f64)> + Clone) -> Vec<f64> {
    model.predictors.iter().map(|predictor| predictor.predict_entries(entries.clone())).collect()
}

/// The columns that hold a model's predictions.
pub struct Predictions<'a> {
    model: &'a Model,
    /// Each class as a cell.
    labels: Vec<String>,
    names: Vec<String>,
}

impl<'a> Predictions<'a> {
    pub fn new(model: &'a Model) -> Self {
        let labels =
            model.classes.iter().map(|class| cell(&class.to_string()).into_owned()).collect();
        let per_class = |prefix: &str, skipped: usize| -> Vec<String> {
            model
                .classes
                .iter()
                .skip(skipped)
                .map(|class| cell(&format!("{prefix}_{class}")).into_owned())
                .collect()
        };
        let extra = match model.probabilities(&vec![0.0; model.predictors.len()]) {
            Some(_) => per_class("probability", 0),
            None => per_class("margin", model.classes.len().saturating_sub(model.predictors.len())),
        };
        Self { model, labels, names: ["prediction".to_owned()].into_iter().chain(extra).collect() }
    }

    /// The names of the columns, joined by commas.
    pub fn header(&self) -> String {
        self.names.join(",")
    }

    /// Writes a row's cells, each after a comma. They are empty for a row without `decisions`.
    pub fn write(&self, sink: &mut dyn Write, decisions: Option<&[f64]>) -> io::Result<()> {
        let Some(decisions) = decisions else {
            return write!(sink, "{}", ",".repeat(self.names.len()));
        };
        if !self.labels.is_empty() {
            write!(sink, ",{}", self.labels[self.model.class(decisions)])?;
        }
        let probabilities = self.model.probabilities(decisions);
        // Debug formatting gives the shortest digits that read back to the same bits.
        probabilities
            .as_deref()
            .unwrap_or(decisions)
            .iter()
            .try_for_each(|value| write!(sink, ",{value:?}"))
    }
}
