//! What a fit would have predicted for each row without it, from the hat matrix of its face.

use momfit_norm::Vectors;
use momfit_solve::{Coefficients, Column, Design, Span};

use crate::Task;
use crate::rows::{finite, mean, product};

/// The hat matrix is exact while rows times parameters squared stays under this. Beyond it, the
/// columns are taken to be orthogonal, which keeps its trace.
const EXACT_WORK: usize = 2_000_000;

/// The most that leaving a row out multiplies its pull by. A row that alone sets a parameter has
/// no prediction without it, and is neither trusted nor blamed for that.
const MAX_PULL: f64 = 4.0;

/// Entries are capped here, so that those of rows without weight cannot overflow.
const LARGEST_ENTRY: f64 = 1e100;

/// A column with this little left after the others are taken out adds no parameter.
const DEPENDENT: f64 = 1e-10;

/// With fewer rows a parameter than this, a fit has chosen its columns to suit its rows.
const ROWS_A_PARAMETER: usize = 2;

/// Whether only folds can tell what `fit` would have predicted for a row without it. The hat matrix
/// holds the choice of columns fixed, which a label near the boundary sways, and so does every row
/// of a fit that nearly interpolates.
pub(super) fn needs_folds(task: &Task<'_>, fit: &Coefficients) -> bool {
    task.classifies() || ROWS_A_PARAMETER * crate::mom::parameters(fit) > task.rows()
}

/// Approximate leave-one-out predictions.
pub(super) struct LeftOut {
    pub predictions: Vec<f64>,
    /// The variance of each, in units of the noise's.
    pub variances: Vec<f64>,
}

impl LeftOut {
    /// For a `fit` to few of the rows of `task`, whose own error is negligible.
    pub fn unseen(task: &Task<'_>, fit: &Coefficients) -> Self {
        let predictions = fit.predict(task.design).into_iter().map(finite).collect();
        Self { predictions, variances: vec![0.0; task.targets.len()] }
    }

    /// For `fit` to `task`, whose residuals are of about this `scale`.
    pub fn new(task: &Task<'_>, fit: &Coefficients, scale: f64) -> Self {
        let mut predictions: Vec<f64> = fit.predict(task.design).into_iter().map(finite).collect();
        let typical = mean(task.weights.iter().copied(), task.weights);
        let weights: Vec<f64> = task.weights.iter().map(|weight| weight / typical).collect();
        let curvatures = curvatures(task, &predictions, scale);
        let basis = match task.norm.face(&fit.slopes) {
            Some(face) => face.basis,
            None => Vectors::units(fit.support()),
        };
        let (face, information) = (Span::new(task.design, &basis), product(&weights, &curvatures));
        let mut variances =
            match task.targets.len().saturating_mul(basis.len().pow(2)) <= EXACT_WORK {
                true => exact(&face, &information, task.settings.intercept),
                false => diagonal(&face, &information),
            };
        let derivatives = task.derivatives(&predictions);
        for (i, variance) in variances.iter_mut().enumerate() {
            if information[i] > 0.0 {
                let pull = (weights[i] * *variance).min(MAX_PULL / curvatures[i]);
                predictions[i] = finite(predictions[i] + pull * derivatives[i]);
            }
            *variance = finite(*variance * curvatures[i]);
        }
        Self { predictions, variances }
    }
}

/// The curvature that each row lends the fit.
///
/// For a loss of the residual it is one number, the mean slope of the derivative over a residual
/// scale. That is steadier than each row's own, and a loss with a kink has it too.
fn curvatures(task: &Task<'_>, predictions: &[f64], scale: f64) -> Vec<f64> {
    let moved =
        |shift: f64| task.derivatives(&predictions.iter().map(|u| u + shift).collect::<Vec<_>>());
    let slopes = moved(scale / 2.0)
        .into_iter()
        .zip(moved(-scale / 2.0))
        .map(|(a, b)| finite((a - b) / scale));
    match task.has_plain_residuals() {
        true => vec![mean(slopes, task.weights); predictions.len()],
        false => slopes.collect(),
    }
}

/// `x' H^-1 x` for each row, where `H` leaves that row out, by orthogonalizing the columns.
fn exact(face: &Span<'_>, information: &[f64], intercept: bool) -> Vec<f64> {
    let n = information.len();
    let mut columns = vec![vec![1.0; n]; usize::from(intercept)];
    face.visit(0..face.ncols(), &mut |_, column| {
        let mut values = vec![0.0; n];
        column.entries().for_each(|(i, x)| values[i] = x.clamp(-LARGEST_ENTRY, LARGEST_ENTRY));
        columns.push(values);
    });
    let mut hats = vec![0.0; n];
    // Each orthogonal column, beside itself weighted and divided by its squared length.
    let mut done: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
    for mut column in columns {
        let before = Column::Dense(&column).moments(information, 0.0).1;
        for (earlier, dual) in &done {
            let overlap = Column::Dense(dual).dot(&column);
            Column::Dense(earlier).add_to(&mut column, -overlap);
        }
        let after = Column::Dense(&column).moments(information, 0.0).1;
        if after > DEPENDENT * before {
            hats.iter_mut().zip(&column).for_each(|(hat, x)| *hat += x * x / after);
            let dual =
                column.iter().zip(information).map(|(x, weight)| x * weight / after).collect();
            done.push((column, dual));
        }
    }
    let left_out =
        |(hat, weight): (f64, &f64)| finite(hat / (1.0 - weight * hat).max(f64::EPSILON));
    hats.into_iter().map(finite).zip(information).map(left_out).collect()
}

/// The same for columns that are taken to be orthogonal.
fn diagonal(face: &Span<'_>, information: &[f64]) -> Vec<f64> {
    let mut hats = vec![0.0; information.len()];
    face.visit(0..face.ncols(), &mut |_, column| {
        let factor = 1.0 / column.moments(information, 0.0).1;
        if factor.is_finite() {
            column.entries().for_each(|(i, x)| hats[i] += x * x * factor);
        }
    });
    let rows = information.iter().filter(|&&weight| weight > 0.0).count() as f64;
    // A face with more parameters than half the rows owes its fit to shrinkage, not to freedom.
    let used = (face.ncols() as f64).min(rows / 2.0);
    let factor = used / face.ncols() as f64 / (1.0 - used / rows);
    hats.into_iter().map(|hat| finite(hat * factor)).collect()
}
