//! The rows on which a huge table is screened and tuned.

use momfit_solve::Design;

use crate::rows::{gather, present, thin};
use crate::{Folds, Profile, Task};

/// The fewest rows of a sample. More would sharpen no choice that is made on it.
const ROWS: usize = 20_000;

/// A sample has at least this many rows a column, so that it calls for the same kind of fit.
const ROWS_A_COLUMN: usize = 50;

/// A copy of some rows of a task.
pub(super) struct Sample {
    rows: Vec<usize>,
    design: Box<dyn Design>,
    targets: Vec<f64>,
    weights: Vec<f64>,
    pub leverages: Vec<f64>,
}

impl Sample {
    /// A sample, if it would have at most half of the rows and the user has not given folds.
    ///
    /// It holds enough rows of each class, and of each rare column, to show their effect.
    pub fn new(task: &Task<'_>, profile: &Profile) -> Option<Self> {
        let all = present(task.weights);
        let mut size = ROWS.max(ROWS_A_COLUMN * task.design.ncols());
        if task.classifies() {
            let positives = all.iter().filter(|&&row| task.targets[row] > 0.0).count();
            size = size.saturating_mul(
                all.len().div_ceil(10 * positives.min(all.len() - positives).max(1)),
            );
        }
        if size > all.len() / 2 || !matches!(task.settings.folds, Folds::Count(_)) {
            return None;
        }
        let mut rows = [thin(&all, size), profile.witnesses().to_vec()].concat();
        rows.sort_unstable();
        rows.dedup();
        Some(Self {
            design: task.design.select_rows(&rows),
            targets: gather(task.targets, &rows),
            weights: gather(task.weights, &rows),
            leverages: gather(profile.leverages(), &rows),
            rows,
        })
    }

    /// `task` on these rows.
    pub fn task<'a>(&'a self, task: &Task<'a>) -> Task<'a> {
        Task { design: &*self.design, targets: &self.targets, weights: &self.weights, ..*task }
    }

    /// The position in the whole table of a row of the sample.
    pub fn origin(&self, row: usize) -> usize {
        self.rows[row]
    }
}
