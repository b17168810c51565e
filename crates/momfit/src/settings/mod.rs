//! Everything that a user can set.

mod build;
mod choices;

use momfit_solve::Control;
use serde::{Deserialize, Serialize};

pub use choices::{BlockRule, LossKind, Method, Penalty, SlopeSequence, Steps};

use crate::{Folds, SettingError};

/// More threads than any machine has cores; a larger number is a slip.
const MAX_THREADS: usize = 4096;

/// What to fit, and how. Whatever is `None` is chosen from the data.
///
/// The objective is
///
/// ```text
/// sum_i w_i loss(x_i . t + b, y_i) / sum_i w_i  +  lambda norm(t)  +  ridge / 2 |t|^2
/// ```
///
/// A setting that the chosen loss, penalty or method has no use for is ignored.
///
/// ```
/// use momfit::{Penalty, Settings};
///
/// let settings: Settings = serde_json::from_str(r#"{"penalty": "slope", "seed": 7}"#)?;
/// assert_eq!(settings, Settings { penalty: Penalty::Slope, seed: 7, ..Settings::default() });
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The estimator.
    pub method: Method,
    /// The loss.
    pub loss: LossKind,
    /// Where the Huber loss turns linear, in the target's units.
    pub delta: Option<f64>,
    /// The level of the quantile loss.
    pub quantile: f64,
    /// The norm.
    pub penalty: Penalty,
    /// One weight a column for `l1`, a rank for `slope`, or a group (by rising label) for `group`
    /// and `sparse-group`. A weight of 0 leaves its part unpenalized.
    pub penalty_weights: Option<Vec<f64>>,
    /// One group label a column, in any order.
    pub groups: Option<Vec<usize>>,
    /// The share of `l1` in `sparse-group` and `fused`.
    pub l1_ratio: f64,
    /// The rows and columns of the coefficient matrix of `nuclear`.
    pub shape: Option<(usize, usize)>,
    /// The weights of `slope`, where `penalty_weights` gives none.
    pub slope_sequence: SlopeSequence,
    /// The strength of the norm.
    pub lambda: Option<f64>,
    /// The share of the penalty that a second fit, on the structure that the first one found,
    /// keeps: 1 for no second fit. Unset, it is 1 unless `auto` also chooses lambda.
    pub relaxation: Option<f64>,
    /// The strength of the ridge term.
    pub ridge: f64,
    /// The number of blocks of the median of means.
    pub blocks: Option<usize>,
    /// How `mom` chooses the number of blocks.
    pub block_rule: BlockRule,
    /// The step sizes of `mom-gda`.
    pub steps: Steps,
    /// The folds of cross-validation.
    pub folds: Folds,
    /// Whether to take the simplest fit within one standard error of the best.
    pub one_standard_error: bool,
    /// Whether the penalty sees scaled columns. Coefficients come back in the user's units.
    pub standardize: bool,
    /// Whether to fit an intercept, which is never penalized.
    pub intercept: bool,
    /// The duality gap at which a solve has converged, as a share of its objective.
    pub tolerance: f64,
    /// The most iterations of one solve.
    pub max_iterations: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The number of threads; unset, those of rayon's current pool. It never changes the result.
    pub threads: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            loss: LossKind::default(),
            delta: None,
            quantile: 0.5,
            penalty: Penalty::default(),
            penalty_weights: None,
            groups: None,
            l1_ratio: 0.5,
            shape: None,
            slope_sequence: SlopeSequence::default(),
            lambda: None,
            relaxation: None,
            ridge: 0.0,
            blocks: None,
            block_rule: BlockRule::default(),
            steps: Steps::default(),
            folds: Folds::default(),
            one_standard_error: false,
            standardize: true,
            intercept: true,
            tolerance: Control::default().tolerance,
            max_iterations: None,
            seed: 0,
            threads: None,
        }
    }
}

impl Settings {
    /// Checks all that can be checked without the data. Every fit does so first.
    pub fn validate(&self) -> Result<(), SettingError> {
        let positive = |x: f64| x > 0.0 && x.is_finite();
        let count = |count: Option<usize>| count.map(|count| count as f64);
        let step = if let Steps::Constant(step) = self.steps { Some(step) } else { None };
        let folds = if let Folds::Count(folds) = self.folds { Some(folds) } else { None };

        check("delta", self.delta, positive, "a finite number above 0")?;
        check("quantile", Some(self.quantile), |q| q > 0.0 && q < 1.0, "above 0 and below 1")?;
        check("l1_ratio", Some(self.l1_ratio), |r| (0.0..=1.0).contains(&r), "from 0 to 1")?;
        check_size("lambda", self.lambda)?;
        check("relaxation", self.relaxation, |r| (0.0..=1.0).contains(&r), "from 0 to 1")?;
        check_size("ridge", Some(self.ridge))?;
        check("blocks", count(self.blocks), positive, "from 1 to the number of rows")?;
        check("steps", step, positive, "a finite number above 0")?;
        check("folds", count(folds), |folds| folds >= 2.0, "at least 2")?;
        check_size("tolerance", Some(self.tolerance))?;
        check("max_iterations", count(self.max_iterations), positive, "at least 1")?;
        let allowed = |threads: f64| (1.0..=MAX_THREADS as f64).contains(&threads);
        check("threads", count(self.threads), allowed, "from 1 to 4096")
    }
}

/// Checks a setting that may be any finite number from 0 up.
pub(crate) fn check_size(setting: &'static str, value: Option<f64>) -> Result<(), SettingError> {
    check(setting, value, |x| x >= 0.0 && x.is_finite(), "a finite number, at least 0")
}

pub(crate) fn check(
    setting: &'static str,
    value: Option<f64>,
    is_allowed: impl Fn(f64) -> bool,
    allowed: &'static str,
) -> Result<(), SettingError> {
    match value {
        Some(value) if !is_allowed(value) => Err(SettingError::Range { setting, value, allowed }),
        _ => Ok(()),
    }
}
