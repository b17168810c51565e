//! The quadratic model of the risk on a working set, with the intercept minimized out.

use std::borrow::Cow;

use momfit_norm::{Quadratic, Vectors};

use super::hessian::{Hessian, cost};
use crate::linalg::{Square, add_difference, dot, non_zeros};
use crate::solution::support;
use crate::{Control, SolveError};

/// Keeping and combining images costs about this much for each of their entries, and this in all.
const IMAGE_COST: f64 = 30.0;
const EXTRAPOLATION_COST: f64 = 1e4;

pub(super) struct Model<'a> {
    pub hessian: Box<dyn Hessian + 'a>,
    /// The gradient, but for what the Hessian adds.
    slopes: Vec<f64>,
    /// The Hessian's diagonal.
    spreads: Vec<f64>,
    ridge: f64,
    sweep_cost: f64,
    /// The coefficients that sweeps skip: they are 0, and report no slope. Empty if none does.
    asleep: Vec<bool>,
}

impl<'a> Model<'a> {
    /// The model at `t`, where the risk has this `gradient`.
    pub fn new(hessian: Box<dyn Hessian + 'a>, gradient: &[f64], ridge: f64, t: &[f64]) -> Self {
        let spreads: Vec<f64> = (0..t.len()).map(|j| hessian.spread(j)).collect();
        // What is left in the gradient of a constant column is rounding.
        let slope = |j: usize| ridge * t[j] + if spreads[j] > 0.0 { gradient[j] } else { 0.0 };
        let sweep_cost = cost::CALL * t.len() as f64 + hessian.sweep_cost();
        Self {
            hessian,
            slopes: (0..t.len()).map(slope).collect(),
            spreads,
            ridge,
            sweep_cost,
            asleep: Vec::new(),
        }
    }

    /// The gradient at the current point.
    pub fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; self.slopes.len()];
        self.slopes(&(0..gradient.len()).collect::<Vec<_>>(), &mut gradient);
        gradient
    }

    /// Moves the current point from `t` to `next`.
    pub fn move_to(&mut self, t: &mut [f64], next: &[f64]) {
        let moves = (0..t.len()).filter(|&j| next[j] != t[j]).map(|j| (j, next[j] - t[j]));
        let (indices, changes): (Vec<usize>, Vec<f64>) = moves.unzip();
        self.advance_all(&indices, &changes);
        t.copy_from_slice(next);
    }

    /// The first and second derivative along `direction`.
    pub fn along(&mut self, direction: &[f64]) -> (f64, f64) {
        let used = support(direction);
        let values: Vec<f64> = used.iter().map(|&j| direction[j]).collect();
        let mut slopes = vec![0.0; used.len()];
        self.slopes(&used, &mut slopes);
        (dot(&slopes, &values), self.curvature_along(&used, &values))
    }

    /// The Hessian's image of the current point, if it costs little beside a sweep.
    pub fn cheap_image(&mut self) -> Option<Vec<f64>> {
        let (affordable, m) = (self.sweep_cost - EXTRAPOLATION_COST, self.slopes.len());
        let imaged = self.hessian.imaged()?;
        (IMAGE_COST * (imaged.image_size() + m) as f64 <= affordable).then(|| imaged.image())
    }

    /// Starts a move by `direction` from the current point, whose image is `now`, given that a move
    /// by `blended` leads to `image`. Returns the first and second derivative along it. The move must
    /// then [`land`](Self::land) or [`fall_back`](Self::fall_back).
    pub fn jump(
        &mut self,
        now: &[f64],
        image: &[f64],
        blended: &[f64],
        direction: &[f64],
    ) -> (f64, f64) {
        let felt: Vec<f64> = direction
            .iter()
            .zip(&self.spreads)
            .map(|(&d, &spread)| if spread > 0.0 { d } else { 0.0 })
            .collect();
        let rest = (0..felt.len()).filter(|&j| direction[j] != blended[j] && self.spreads[j] > 0.0);
        let (indices, changes): (Vec<usize>, Vec<f64>) =
            rest.map(|j| (j, felt[j] - blended[j])).unzip();
        self.fall_back(image);
        self.hessian.advance_all(&indices, &changes);
        let (slope, curvature) =
            self.hessian.imaged().map_or((f64::NAN, 0.0), |imaged| imaged.since(now, &felt));
        (slope + dot(&self.slopes, direction), curvature.max(0.0) + self.ridge_along(direction))
    }

    pub fn land(&mut self, t: &mut [f64], next: &[f64]) {
        add_difference(&mut self.slopes, self.ridge, next, t);
        t.copy_from_slice(next);
    }

    pub fn fall_back(&mut self, image: &[f64]) {
        if let Some(imaged) = self.hessian.imaged() {
            imaged.set_image(image);
        }
    }

    /// Has sweeps skip the coefficients that are 0 in `t`. Returns the share that stays awake.
    pub fn sleep(&mut self, t: &[f64]) -> f64 {
        self.asleep.clear();
        self.asleep.extend(t.iter().map(|&t| t == 0.0));
        non_zeros(t) as f64 / t.len() as f64
    }

    pub fn wake(&mut self) {
        self.asleep.clear();
    }

    fn is_asleep(&self, j: usize) -> bool {
        self.asleep.get(j).is_some_and(|&asleep| asleep)
    }

    /// The lower triangle of the Hessian in the coordinates of an orthogonal `basis`.
    pub fn reduce(&self, basis: &Vectors, control: &Control<'_>) -> Result<Square, SolveError> {
        let mut reduced = self.hessian.reduce(basis, control)?;
        for (j, (_, values)) in basis.iter().enumerate() {
            reduced.column_mut(j)[j] += self.ridge_along(values);
        }
        Ok(reduced)
    }

    /// The cost of moving every coefficient and reading every slope.
    pub fn sweep_cost(&self) -> f64 {
        self.sweep_cost
    }

    /// A move without its entries in constant columns.
    fn felt<'v>(&self, indices: &[usize], values: &'v [f64]) -> Cow<'v, [f64]> {
        let varies = |j: &usize| self.spreads[*j] > 0.0;
        if indices.iter().all(varies) {
            return Cow::Borrowed(values);
        }
        indices.iter().zip(values).map(|(j, &value)| if varies(j) { value } else { 0.0 }).collect()
    }

    fn ridge_along(&self, values: &[f64]) -> f64 {
        values.iter().map(|value| self.ridge * value * value).sum()
    }
}

impl Quadratic for Model<'_> {
    fn slope(&self, j: usize) -> f64 {
        if self.is_asleep(j) {
            return 0.0;
        }
        self.slopes[j] + if self.spreads[j] > 0.0 { self.hessian.product(j) } else { 0.0 }
    }

    fn slopes(&self, indices: &[usize], out: &mut [f64]) {
        if indices.iter().all(|&j| self.is_asleep(j)) {
            return out.fill(0.0);
        }
        self.hessian.products(indices, out);
        for (out, &j) in out.iter_mut().zip(indices) {
            *out = self.slopes[j] + if self.spreads[j] > 0.0 { *out } else { 0.0 };
        }
    }

    fn curvature(&self, j: usize) -> f64 {
        self.spreads[j] + self.ridge
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let felt = self.felt(indices, values);
        self.hessian.curvature_along(indices, &felt).max(0.0) + self.ridge_along(values)
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.slopes[j] += self.ridge * change;
        if self.spreads[j] > 0.0 {
            self.hessian.advance(j, change);
        }
    }

    fn advance_all(&mut self, indices: &[usize], changes: &[f64]) {
        indices.iter().zip(changes).for_each(|(&j, change)| self.slopes[j] += self.ridge * change);
        let felt = self.felt(indices, changes);
        self.hessian.advance_all(indices, &felt);
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) -> bool {
        self.hessian.block(indices, out);
        let k = indices.len();
        for constant in (0..k).filter(|&i| self.spreads[indices[i]] == 0.0) {
            (0..k).for_each(|i| (out[constant * k + i], out[i * k + constant]) = (0.0, 0.0));
        }
        out.iter_mut().step_by(k + 1).for_each(|entry| *entry += self.ridge);
        true
    }
}
