//! Leaving out the rows of weight 0.
//!
//! The solver's route depends on the size of the design, as on its [storage](super::uniform). So
//! these rows must go, and not only weigh nothing.

use crate::rows::{gather, present};
use crate::{Error, Estimate, Folds, Settings, Split, Task};

/// What `work` estimates from the rows of positive weight alone, as an estimate for all rows.
pub(super) fn without_absent_rows(
    task: &Task<'_>,
    work: impl FnOnce(&Task<'_>) -> Result<Estimate, Error>,
) -> Result<Estimate, Error> {
    let (rows, n) = (present(task.weights), task.weights.len());
    if rows.len() == n {
        return work(task);
    }
    // Here, so that an error names the user's row.
    task.design.check_finite()?;
    let folds = folds_among(&task.settings.folds, &rows);
    let mut estimate = work(&Task {
        settings: &Settings { folds, ..task.settings.clone() },
        design: &*task.design.select_rows(&rows),
        targets: &gather(task.targets, &rows),
        weights: &gather(task.weights, &rows),
        ..*task
    })?;
    let spread = |values: &[f64], mut all: Vec<f64>| {
        rows.iter().zip(values).for_each(|(&row, &value)| all[row] = value);
        all
    };
    let predictions = estimate.solution.coefficients.predict(task.design);
    estimate.predictions = spread(&estimate.predictions, predictions);
    estimate.depths = estimate.depths.take().map(|depths| spread(&depths, vec![0.0; n]));
    estimate.scores =
        estimate.scores.take().map(|(scale, scores)| (scale, spread(&scores, vec![0.0; n])));
    estimate.held_out.iter_mut().for_each(|(row, _)| *row = rows[*row]);
    Ok(estimate)
}

/// The same folds for a design of these rising `rows` alone.
fn folds_among(folds: &Folds, rows: &[usize]) -> Folds {
    let among = |all: &[usize]| -> Vec<usize> {
        all.iter().filter_map(|row| rows.binary_search(row).ok()).collect()
    };
    let split = |split: &Split| Split { train: among(&split.train), test: among(&split.test) };
    match folds {
        Folds::Count(count) => Folds::Count(*count),
        Folds::Labels(labels) => Folds::Labels(rows.iter().map(|&row| labels[row]).collect()),
        Folds::Splits(splits) => Folds::Splits(splits.iter().map(split).collect()),
    }
}
