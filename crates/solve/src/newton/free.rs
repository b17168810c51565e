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
        for _ in 0..if factor.is_some() { FACTORED_STEPS } else { DIAGONAL_STEPS } {
            control.report(Progress::Working)?;
            column_dots(&columns, &tangent.slopes, &mut residual);
            let within = |limit: f64| {
                (0..k).all(|j| spreads[j] == 0.0 || residual[j].abs() <= limit * lengths[j])
            };
            self.balanced = within(NEARLY_ORTHOGONAL);
            if within(ORTHOGONAL) {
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
            add_scaled(&mut self.step, length, &direction);
            tangent.follow(&change, length);
        }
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
        by_slopes.min(size.sqrt() * column.moments(&tangent.curvatures, 0.0).1.sqrt())
    };
    columns.iter().map(length).collect()
}
