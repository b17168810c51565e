//! The directions that the norm does not penalize.
//!
//! A dual point must be orthogonal to their columns. One Newton step along them makes the slopes
//! of the [`Tangent`] so, and is also the first part of the next step.

use momfit_norm::Vectors;

use super::hessian::{Gram, MAX_COLUMNS, moments};
use super::tangent::Tangent;
use crate::design::column_dots;
use crate::linalg::{Cholesky, add_scaled, dot, fold};
use crate::{Column, Control, Design, Progress, SolveError, Span};

/// The cosines between the slopes and a free column that are aimed at, and that are accepted.
const ORTHOGONAL: f64 = 1e-14;
const NEARLY_ORTHOGONAL: f64 = 1e-11;

/// The most conjugate gradient steps with a Cholesky factor, and with the diagonal alone.
const FACTORED_STEPS: usize = 20;
const DIAGONAL_STEPS: usize = 5000;

/// Where free columns depend on each other, steps that chase rounding run off along a direction
/// that changes nothing. A cosine this many times the least so far shows that.
const RUNAWAY: f64 = 1e6;

/// A column's rows are all but fitted if their slopes are under this share of the usual ones.
const FITTED: f64 = 0.3;

pub(super) struct Free<'a> {
    pub basis: Vectors,
    /// The Newton step, in that basis.
    pub step: Vec<f64>,
    /// Whether the step made the slopes orthogonal.
    pub balanced: bool,
    span: Span<'a>,
    gram: Gram,
}

impl<'a> Free<'a> {
    pub fn new(design: &'a dyn Design, basis: Vectors) -> Self {
        let (span, step) = (Span::new(design, &basis), vec![0.0; basis.len()]);
        Self { basis, step, balanced: true, span, gram: Gram::default() }
    }

    pub fn columns(&self) -> Vec<Column<'_>> {
        self.span.all()
    }

    /// Takes the step on the slopes, by preconditioned conjugate gradients.
    pub fn balance(
        &mut self,
        tangent: &mut Tangent,
        intercept: bool,
        control: &Control<'_>,
    ) -> Result<(), SolveError> {
        let k = self.basis.len();
        if k == 0 {
            return Ok(());
        }
        let columns = self.span.all();
        let spreads: Vec<f64> =
            moments(&columns, &tangent.curvatures, intercept).map(|(_, spread)| spread).collect();
        let factor = if k <= MAX_COLUMNS {
            self.gram.reweigh(&columns, &tangent.curvatures, intercept, control)?;
            Cholesky::new(&self.gram.matrix())
        } else {
            None
        };
        let lengths = slope_lengths(&columns, tangent);
        let (mut residual, mut direction) = (vec![0.0; k], vec![0.0; k]);
        let mut last_product = f64::INFINITY;
        self.step.fill(0.0);
        let (mut step, mut least, mut best_slopes) =
            (self.step.clone(), f64::INFINITY, tangent.slopes.clone());
        for _ in 0..if factor.is_some() { FACTORED_STEPS } else { DIAGONAL_STEPS } {
            control.report(Progress::Working)?;
            if intercept {
                // No step can remove what rounding has left in their sum.
                tangent.centre();
            }
            column_dots(&columns, &tangent.slopes, &mut residual);
            let askew = (0..k).filter(|&j| spreads[j] != 0.0 && residual[j] != 0.0);
            let cosines = askew.map(|j| (residual[j] / lengths[j]).abs());
            let cosine = cosines.max_by(f64::total_cmp).unwrap_or(0.0);
            if cosine < least {
                least = cosine;
                self.step.copy_from_slice(&step);
                best_slopes.copy_from_slice(&tangent.slopes);
            }
            if cosine <= ORTHOGONAL || cosine > RUNAWAY * least {
                break;
            }
            let mut solved = residual.clone();
            match &factor {
                Some(factor) => factor.solve(&mut solved),
                None => solved
                    .iter_mut()
                    .zip(&spreads)
                    .for_each(|(x, &d)| *x = if d > 0.0 { *x / d } else { 0.0 }),
            }
            let product = dot(&residual, &solved);
            direction
                .iter_mut()
                .zip(&solved)
                .for_each(|(d, s)| *d = product / last_product * *d - s);
            last_product = product;

            let change = tangent.image(&columns, &direction, intercept);
            let curvature = fold([&change, &tangent.curvatures], |[u, h]| h * u * u);
            let length = -dot(&residual, &direction) / curvature;
            if !length.is_finite() {
                break;
            }
            add_scaled(&mut step, length, &direction);
            tangent.follow(&change, length);
        }
        (tangent.slopes, self.balanced) = (best_slopes, least <= NEARLY_ORTHOGONAL);
        Ok(())
    }
}

/// What bounds each column's product with the slopes, and so sets the size of its rounding.
fn slope_lengths(columns: &[Column<'_>], tangent: &Tangent) -> Vec<f64> {
    let size =
        fold(
            [&tangent.slopes, &tangent.curvatures],
            |[s, h]| {
                if h > 0.0 { s * (s / h) } else { 0.0 }
            },
        );
    let sizes: Vec<f64> = tangent.slopes.iter().map(|s| s.abs()).collect();
    let total: f64 = sizes.iter().sum();
    let length = |column: &Column<'_>| {
        // Either of two Cauchy-Schwarz bounds can be far too large, where the curvatures are uneven.
        let by_slopes = total.sqrt() * column.moments(&sizes, 0.0).1.sqrt();
        let by_curvatures = size.sqrt() * column.moments(&tangent.curvatures, 0.0).1.sqrt();
        if by_slopes >= FITTED * by_curvatures {
            return by_slopes.min(by_curvatures);
        }
        // The rows of a rare indicator may have no slope, yet they share the rounding of the rest.
        let entries = column.entries().map(|(_, x)| x.abs()).filter(|&x| x > 0.0);
        by_slopes.max(total * entries.reduce(f64::min).unwrap_or(0.0)).min(by_curvatures)
    };
    columns.iter().map(length).collect()
}
