//! The default fit.

use crate::rows::product;
use crate::tuning::Search;
use crate::{Error, Estimate, Estimator, Profile, Scaling, Task};

/// The default fit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Auto;

impl Estimator for Auto {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        let weights = product(task.weights, &Profile::new(task)?.leverage_weights(3.0));
        let task = Task { weights: &weights, ..*task };
        let (scaling, variances) = Scaling::standard(&task)?;
        let design = scaling.apply(task.design);
        let task = Task { design: &*design, ..task };
        Ok(Search::run(&task, Some(&variances))?.finish(&task, 1.0)?.unscale(&scaling))
    }
}
