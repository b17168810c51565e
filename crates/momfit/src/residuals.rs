//! Residuals, their scale, and how suspect they make a row.

use std::f64::consts::LN_2;

use momfit_loss::{Logistic, Loss};
use momfit_median::{median, median_in_place, residual_scale};

use crate::rows::{finite, gather, mean, present, thin};
use crate::units::typical_deviation;
use crate::{Error, Task};

/// A row is flagged when its outlier score passes this. Of Gaussian rows, 0.3% do.
pub const OUTLIER_SCORE: f64 = 3.0;

/// The rows from which a scale is estimated, which give it to about 2%.
const SAMPLE: usize = 4096;

/// The smallest residual scale, as a share of the target's spread. Below it lies the rounding of
/// an exact fit, which says nothing about a row.
pub(crate) const EXACT_FIT: f64 = 1e-6;

/// A value of the target that this share of the rows have, and more than two, is an atom.
const ATOM_SHARE: f64 = 0.15;

/// The median residual is at most this many scales, so that most rows are never flagged.
const MEDIAN_SCALES: f64 = 1.5;

/// Estimates the scale of the residuals of fits to one task.
///
/// Where many targets are one value, such as 0, a constant fits those rows exactly and makes every
/// other row look like an outlier. So the rows at such an *atom* have no say in the scale.
#[derive(Clone, Debug)]
pub struct Ruler {
    rows: Vec<usize>,
    weights: Vec<f64>,
    /// The number of rows that `rows` stands for.
    population: usize,
    floor: f64,
    has_majority_atom: bool,
}

impl Ruler {
    /// Reads the targets and weights of `task`.
    pub fn new(task: &Task<'_>) -> Self {
        let mut rows = present(task.weights);
        let population = rows.len();
        let mut sample = gather(task.targets, &thin(&rows, SAMPLE));
        let centre = median_in_place(&mut sample);
        if let Some(atom) = atom(&sample).filter(|&a| rows.iter().any(|&i| task.targets[i] != a)) {
            rows.retain(|&row| task.targets[row] != atom);
        }
        let spread = typical_deviation(sample, centre).unwrap_or(centre.abs().max(1.0));
        let has_majority_atom = 2 * rows.len() < population;
        let rows = thin(&rows, SAMPLE);
        let floor = (EXACT_FIT * spread).max(f64::MIN_POSITIVE);
        Self { weights: gather(task.weights, &rows), rows, population, floor, has_majority_atom }
    }

    /// Whether most targets are one value, so that the others are all that there is to predict.
    pub(crate) fn has_majority_atom(&self) -> bool {
        self.has_majority_atom
    }

    /// The standard deviation of the bulk of `residuals`, which gross ones do not inflate.
    /// `fitted` parameters were fitted to these same rows; it is 0 for held-out residuals.
    pub fn scale(&self, residuals: &[f64], fitted: usize) -> Result<f64, Error> {
        let sample = gather(residuals, &self.rows);
        let fitted = fitted * sample.len() / self.population;
        let bulk = residual_scale(&sample, Some(&self.weights), fitted)?;
        let sizes: Vec<f64> = sample.into_iter().map(f64::abs).collect();
        let least = median(&sizes, Some(&self.weights))? / MEDIAN_SCALES;
        Ok(finite(bulk.max(least).max(self.floor)))
    }
}

/// The commonest value, if it is common enough to be an atom.
pub(crate) fn atom(values: &[f64]) -> Option<f64> {
    // A value that common is all but sure to show up repeatedly among a few dozen.
    const PROBES: usize = 64;
    let mut probes = gather(values, &thin(&(0..values.len()).collect::<Vec<_>>(), PROBES));
    probes.sort_unstable_by(f64::total_cmp);
    let count = |run: &[f64]| (run[0], values.iter().filter(|&&value| value == run[0]).count());
    let repeated = probes.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
    let (value, count) = repeated.map(count).max_by_key(|&(_, count)| count)?;
    (count > 2 && count as f64 >= ATOM_SHARE * values.len() as f64).then_some(value)
}

impl Task<'_> {
    /// How far each target is above its prediction.
    ///
    /// That is `y - u` for a loss that depends on nothing else. For labels and any other loss it
    /// is the deviance residual, the signed root of twice the loss.
    pub fn residuals(&self, predictions: &[f64]) -> Vec<f64> {
        if self.has_plain_residuals() {
            return self.targets.iter().zip(predictions).map(|(y, u)| finite(y - u)).collect();
        }
        let rows = self.losses(predictions).into_iter().zip(self.derivatives(predictions));
        rows.map(|(loss, slope)| finite(2.0 * loss).max(0.0).sqrt().copysign(-slope)).collect()
    }

    /// Whether the loss is a function of `y - u`, as far as a few trials can tell.
    pub(crate) fn has_plain_residuals(&self) -> bool {
        let targets = [1.0, 3.0, 1.0, 3.0];
        if self.classifies() || self.loss.first_bad_target(&targets).is_some() {
            return false;
        }
        let mut losses = [0.0; 4];
        self.loss.values(&[0.5, 2.5, 2.5, 4.5], &targets, &mut losses);
        losses.chunks(2).all(|pair| (pair[0] - pair[1]).abs() <= 1e-9 * pair[0].abs())
    }

    /// How much more each label surprises a fit than it surprises the class shares, in nats.
    ///
    /// Measured against the shares, a row of a rare class is not suspect for being rare.
    pub(crate) fn surprises(&self, predictions: &[f64]) -> Vec<f64> {
        let positive = self.positive_share();
        let mut losses = vec![0.0; predictions.len()];
        Logistic.values(predictions, self.targets, &mut losses);
        let nulls = [(1.0 - positive).ln(), positive.ln()];
        let excess = |(loss, y): (f64, &f64)| finite(loss + nulls[usize::from(*y > 0.0)]);
        losses.into_iter().zip(self.targets).map(excess).collect()
    }

    /// The weighted share of the label 1.
    pub(crate) fn positive_share(&self) -> f64 {
        mean(self.targets.iter().map(|&y| f64::from(y > 0.0)), self.weights)
    }
}

/// The outlier score of a label: its deviance residual, were the classes balanced.
pub(crate) fn label_score(surprise: f64) -> f64 {
    finite(2.0 * (surprise + LN_2)).max(0.0).sqrt()
}
