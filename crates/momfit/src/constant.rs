//! The fit of a target that does not vary.

use crate::rows::present;
use crate::{Error, Estimate, Task};

/// The answer of every method where all targets are equal and an intercept can fit them.
pub(crate) fn constant_fit(task: &Task<'_>) -> Result<Option<Estimate>, Error> {
    let rows = present(task.weights);
    let level = task.targets[rows[0]];
    let is_constant = rows.iter().all(|&row| task.targets[row] == level);
    if !(is_constant && task.has_plain_residuals() && (task.settings.intercept || level == 0.0)) {
        return Ok(None);
    }
    if task.losses(task.targets)[rows[0]] > 0.0 {
        return Ok(None);
    }
    task.design.check_finite()?;
    let mut estimate = Estimate::constant(task, level);
    estimate.blocks = task.settings.blocks.unwrap_or(1);
    Ok(Some(estimate))
}
