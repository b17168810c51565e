//! Saves passes over the data along a path, by bounding the gradient from earlier passes.
//!
//! Write the slopes as a combination of earlier ones plus a rest `e`. The gradient is then the same
//! combination of the earlier gradients, to within `|x_j| |e|` in column `j`. Only the columns that
//! could pass lambda by that much are computed. The others keep their upper bound, which keeps the
//! gap a proof for any norm that ignores signs.

use std::collections::VecDeque;

use super::gap::Gap;
use super::hessian::cost;
use super::scope::Scope;
use super::state::State;
use crate::design::{add_columns, column_dots};
use crate::linalg::{Cholesky, Square, dot, sum, update};
use crate::{Column, Design, SolveError};

/// The passes that are kept: enough to follow the curve of a path.
const PASSES: usize = 4;

/// Under this cost a column or in all, a pass is cheaper than the bookkeeping.
const LEAST_COLUMN: f64 = 60.0;
const LEAST_PASS: f64 = 1e6;

/// The share of the columns beyond which a pass is better, since it also serves later forecasts.
const MOST_DOUBTFUL: f64 = 0.12;

/// The relative error allowed for in the earlier gradients.
const ROUNDING: f64 = 1e-12;

struct Pass {
    slopes: Vec<f64>,
    /// Theirs, on all columns.
    gradient: Vec<f64>,
    /// Their product with themselves, and with the slopes of each earlier pass from the latest back.
    products: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Forecast {
    /// The latest first.
    passes: VecDeque<Pass>,
    /// The Euclidean length of each column, once it is needed.
    lengths: Vec<f64>,
}

impl Forecast {
    fn record(&mut self, slopes: &[f64], gradient: &[f64]) {
        self.passes.truncate(PASSES - 1);
        let products = [vec![dot(slopes, slopes)], self.products(slopes)].concat();
        self.passes.push_front(Pass {
            slopes: slopes.to_vec(),
            gradient: gradient.to_vec(),
            products,
        });
    }

    fn products(&self, slopes: &[f64]) -> Vec<f64> {
        self.passes.iter().map(|pass| dot(&pass.slopes, slopes)).collect()
    }

    /// The estimated gradient of `slopes`, and the largest size that each entry can have.
    fn predict(&mut self, design: &dyn Design, slopes: &[f64]) -> Option<(Vec<f64>, Vec<f64>)> {
        let count = self.passes.len();
        let mut products = Square::zeros(count);
        for (j, pass) in self.passes.iter().enumerate() {
            products.column_mut(j)[j..].copy_from_slice(&pass.products[..count - j]);
        }
        let mut shares = self.products(slopes);
        Cholesky::new(&products)?.solve(&mut shares);
        let (mut rest, mut estimate) = (slopes.to_vec(), vec![0.0; design.ncols()]);
        let negated: Vec<f64> = shares.iter().map(|share| -share).collect();
        add_columns(
            &mut rest,
            &negated,
            self.passes.iter().map(|pass| Column::Dense(&pass.slopes)),
        );
        add_columns(
            &mut estimate,
            &shares,
            self.passes.iter().map(|pass| Column::Dense(&pass.gradient)),
        );
        let size = |(j, share): (usize, &f64)| share.abs() * products.diagonal(j).sqrt();
        let size: f64 = shares.iter().enumerate().map(size).sum();
        if self.lengths.is_empty() {
            let ones = vec![1.0; slopes.len()];
            design.visit(0..design.ncols(), &mut |_, column| {
                self.lengths.push(column.moments(&ones, 0.0).1.sqrt())
            });
        }
        let error = dot(&rest, &rest).sqrt() + ROUNDING * size;
        let mut bounds = self.lengths.clone();
        update(&mut bounds, [&estimate], move |length, [g]| g.abs() + length * error);
        sum(&bounds).is_finite().then_some((estimate, bounds))
    }
}

impl State<'_> {
    /// The gap of the whole problem. If it meets the tolerance, the gradient that is left in `all`
    /// may be an estimate.
    pub fn whole_gap(
        &mut self,
        all: &mut Scope<'_>,
        working: &Scope<'_>,
    ) -> Result<Gap, SolveError> {
        let (design, p) = (self.problem.design, all.ids.len());
        let large = cost::whole_pass(design) >= LEAST_PASS.max(LEAST_COLUMN * p as f64)
            && 3 * working.ids.len() < p;
        if !(large && self.memory.trail.on_path && self.norm.ignores_signs())
            || all.is_current(self.version)
        {
            return self.gap(all);
        }
        let ready = self.memory.forecast.passes.len() >= 2;
        if let Some((mut estimate, mut bounds)) =
            ready.then(|| self.memory.forecast.predict(design, &self.tangent.slopes)).flatten()
        {
            let mut excess = bounds.clone();
            self.norm.prox(&mut excess, self.problem.lambda);
            working.ids.iter().for_each(|&j| excess[j] = 1.0);
            let doubtful = crate::solution::support(&excess);
            if ((doubtful.len() - working.ids.len()) as f64) < MOST_DOUBTFUL * p as f64 {
                let mut exact = vec![0.0; doubtful.len()];
                column_dots(&design.columns(&doubtful), &self.tangent.slopes, &mut exact);
                doubtful.iter().zip(exact).for_each(|(&j, g)| (estimate[j], bounds[j]) = (g, g));
                all.assume(bounds, Some(self.version));
                let gap = self.gap(all)?;
                all.assume(estimate, None);
                if gap.meets(self.control.tolerance) {
                    return Ok(gap);
                }
            }
        }
        let gap = self.gap(all)?;
        self.memory.forecast.record(&self.tangent.slopes, &all.gradient);
        Ok(gap)
    }
}
