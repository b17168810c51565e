//! The quadratic model of the risk on a working set, with the intercept minimized out.

use momfit_norm::{Quadratic, Vectors};

use super::gram::{Gram, dense_cost, moments, pass_cost};
use super::tangent::Tangent;
use crate::design::{add_columns, column_dots};
use crate::linalg::{Square, add_scaled, dot, fold};
use crate::{Column, Control, SolveError, Span};

pub(super) struct Model<'a> {
    hessian: Hessian<'a>,
    /// The gradient, but for what `Hessian::Columns` holds in its rows.
    slopes: Vec<f64>,
    /// The Hessian's diagonal, without the ridge term.
    spreads: Vec<f64>,
    ridge: f64,
}

enum Hessian<'a> {
    Gram(&'a Square),
    Columns(Columns<'a>),
}

/// A Hessian that is applied through the data, for sets too large for a Gram matrix to pay.
struct Columns<'a> {
    columns: &'a [Column<'a>],
    tangent: &'a Tangent,
    centred: bool,
    means: Vec<f64>,
    /// The curvatures times the change of the predictions so far.
    moved: Vec<f64>,
    /// Its sum.
    moved_total: f64,
    /// Zeros between calls.
    scratch: Vec<f64>,
}

impl Columns<'_> {
    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let (curvatures, scratch) = (&self.tangent.curvatures, &mut self.scratch);
        let mut mean = 0.0;
        for (&j, &value) in indices.iter().zip(values).filter(|&(_, &value)| value != 0.0) {
            self.columns[j].add_to(scratch, value);
            mean += self.means[j] * value;
        }
        let square = |u: f64, h: f64| if h > 0.0 { h * u * u } else { 0.0 };
        if indices.iter().map(|&j| self.columns[j].stored()).sum::<usize>() >= scratch.len() {
            let curvature = fold([scratch, curvatures], |[u, h]| square(u - mean, h));
            scratch.fill(0.0);
            return curvature;
        }
        let rows = indices.iter().flat_map(|&j| self.columns[j].entries());
        let squares: f64 =
            rows.map(|(i, _)| square(std::mem::take(&mut scratch[i]), curvatures[i])).sum();
        (squares - self.tangent.total * mean * mean).max(0.0)
    }
}

impl<'a> Model<'a> {
    /// The model at `t`, where the risk has this `gradient`.
    fn new(
        hessian: Hessian<'a>,
        spreads: Vec<f64>,
        gradient: &[f64],
        ridge: f64,
        t: &[f64],
    ) -> Self {
        // What is left in the gradient of a constant column is rounding.
        let slope = |j: usize| ridge * t[j] + if spreads[j] > 0.0 { gradient[j] } else { 0.0 };
        Self { hessian, slopes: (0..t.len()).map(slope).collect(), spreads, ridge }
    }

    pub fn by_gram(gram: &'a Gram, gradient: &[f64], ridge: f64, t: &[f64]) -> Self {
        let spreads = (0..t.len()).map(|j| gram.matrix().diagonal(j)).collect();
        Self::new(Hessian::Gram(gram.matrix()), spreads, gradient, ridge, t)
    }

    pub fn by_columns(
        columns: &'a [Column<'a>],
        tangent: &'a Tangent,
        centred: bool,
        gradient: &[f64],
        ridge: f64,
        t: &[f64],
    ) -> Result<Self, SolveError> {
        let (means, spreads) = moments(columns, &tangent.curvatures, centred);
        if spreads.iter().any(|spread| !spread.is_finite()) {
            return Err(SolveError::Overflow);
        }
        let moved = vec![0.0; tangent.curvatures.len()];
        let columns = Columns {
            columns,
            tangent,
            centred,
            means,
            scratch: moved.clone(),
            moved,
            moved_total: 0.0,
        };
        Ok(Self::new(Hessian::Columns(columns), spreads, gradient, ridge, t))
    }

    /// The gradient at the current point.
    pub fn gradient(&self) -> Vec<f64> {
        let Hessian::Columns(data) = &self.hessian else { return self.slopes.clone() };
        let mut gradient = vec![0.0; self.slopes.len()];
        column_dots(data.columns, &data.moved, &mut gradient);
        for (j, slope) in gradient.iter_mut().enumerate() {
            let moved =
                if self.spreads[j] > 0.0 { *slope - data.means[j] * data.moved_total } else { 0.0 };
            *slope = self.slopes[j] + moved;
        }
        gradient
    }

    /// Moves the current point from `t` to `next`.
    pub fn move_to(&mut self, t: &mut [f64], next: &[f64]) {
        let mut change: Vec<f64> = next.iter().zip(&*t).map(|(next, t)| next - t).collect();
        t.copy_from_slice(next);
        add_scaled(&mut self.slopes, self.ridge, &change);
        match &mut self.hessian {
            Hessian::Gram(gram) => {
                let columns: Vec<_> = (0..t.len()).map(|j| Column::Dense(gram.column(j))).collect();
                add_columns(&mut self.slopes, &change, &columns);
            }
            Hessian::Columns(data) => {
                change
                    .iter_mut()
                    .zip(&self.spreads)
                    .for_each(|(d, &s)| *d = if s > 0.0 { *d } else { 0.0 });
                add_columns(&mut data.scratch, &change, data.columns);
                for ((moved, u), &h) in
                    data.moved.iter_mut().zip(&mut data.scratch).zip(&data.tangent.curvatures)
                {
                    *moved += if h > 0.0 { h * *u } else { 0.0 };
                    *u = 0.0;
                }
                data.moved_total += data.tangent.total * dot(&data.means, &change);
            }
        }
    }

    /// The first and second derivative along `direction`.
    pub fn along(&mut self, direction: &[f64]) -> (f64, f64) {
        let used = crate::solution::support(direction);
        let values: Vec<f64> = used.iter().map(|&j| direction[j]).collect();
        let slope = used.iter().zip(&values).map(|(&j, value)| self.slope(j) * value).sum();
        (slope, self.curvature_along(&used, &values))
    }

    /// The lower triangle of the Hessian in the coordinates of an orthogonal `basis`.
    pub fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        let k = basis.len();
        let mut reduced = Square::zeros(k);
        match &self.hessian {
            Hessian::Gram(gram) => {
                let mut image = vec![0.0; gram.size()];
                for (j, (at, values)) in basis.iter().enumerate() {
                    image.fill(0.0);
                    at.iter()
                        .zip(values)
                        .for_each(|(&i, &value)| add_scaled(&mut image, value, gram.column(i)));
                    reduced.column_mut(j).copy_from_slice(&basis.dots(&image));
                }
            }
            Hessian::Columns(data) => {
                let parts = basis.indices().iter().map(|&j| data.columns[j]).collect();
                let span = Span::combining(data.moved.len(), basis, parts);
                let mut gram = Gram::default();
                gram.update(
                    &(0..k).collect::<Vec<_>>(),
                    &span.all(),
                    &data.tangent.curvatures,
                    data.centred,
                    control,
                )?;
                reduced.clone_from(gram.matrix());
            }
        }
        for (j, (_, values)) in basis.iter().enumerate() {
            reduced.column_mut(j)[j] +=
                self.ridge * values.iter().map(|value| value * value).sum::<f64>();
        }
        Ok(reduced)
    }

    /// The cost of [`reduce`](Self::reduce) on `k` vectors.
    pub fn reduce_cost(&self, k: usize) -> f64 {
        match &self.hessian {
            Hessian::Gram(gram) => (gram.size() * gram.size() + 8 * k * k) as f64,
            Hessian::Columns(data) => {
                let pass = pass_cost(data.columns);
                let by_pairs = 0.5 * (k * k) as f64 * pass / data.columns.len() as f64;
                pass + dense_cost(data.moved.len(), k, k).min(by_pairs) + (8 * k * k) as f64
            }
        }
    }

    /// The cost of moving every coefficient and reading every slope.
    pub fn sweep_cost(&self) -> f64 {
        let m = self.slopes.len();
        let overhead = (CALL_COST * m) as f64;
        match &self.hessian {
            Hessian::Gram(_) => overhead + (m * m) as f64,
            Hessian::Columns(data) => overhead + 2.0 * pass_cost(data.columns),
        }
    }
}

/// What the calls around one coefficient cost, in entries of a vector loop.
const CALL_COST: usize = 100;

impl Quadratic for Model<'_> {
    fn slope(&self, j: usize) -> f64 {
        match &self.hessian {
            Hessian::Columns(data) if self.spreads[j] > 0.0 => {
                self.slopes[j] + data.columns[j].dot(&data.moved) - data.means[j] * data.moved_total
            }
            _ => self.slopes[j],
        }
    }

    fn curvature(&self, j: usize) -> f64 {
        self.spreads[j] + self.ridge
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let risk = match &mut self.hessian {
            Hessian::Columns(data) => data.curvature_along(indices, values),
            Hessian::Gram(gram) => {
                let against = |column: &[f64]| {
                    indices.iter().zip(values).map(|(&i, x)| column[i] * x).sum::<f64>()
                };
                indices
                    .iter()
                    .zip(values)
                    .map(|(&j, x)| x * against(gram.column(j)))
                    .sum::<f64>()
                    .max(0.0)
            }
        };
        risk + values.iter().map(|value| self.ridge * value * value).sum::<f64>()
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.slopes[j] += self.ridge * change;
        match &mut self.hessian {
            _ if self.spreads[j] == 0.0 => {}
            Hessian::Gram(gram) => add_scaled(&mut self.slopes, change, gram.column(j)),
            Hessian::Columns(data) => {
                data.columns[j].add_weighted(&mut data.moved, change, &data.tangent.curvatures);
                data.moved_total += data.tangent.total * data.means[j] * change;
            }
        }
    }
}
