//! The law of sweeps.

use momfit_norm::Quadratic;

use super::NormCase;
use super::subject::{Subject, distance, dot, plus, ripple, size, times};
use crate::violation::{Verdict, require};

/// The model is well conditioned: exact moves take tens of passes, and cautious ones hundreds.
const MAX_PASSES: usize = 5000;

/// The strength of the term that ties the coefficients together.
const COUPLING: f64 = 3.0;

/// The factor by which the model's blocks of second derivatives are off, as a solver's may be.
const STALE: f64 = 0.9;

/// `sum diagonal_j t_j^2 / 2 + <link, t>^2 / 2 - <pull, t>`. A column without data is 0 in all three.
struct Model {
    diagonal: Vec<f64>,
    link: Vec<f64>,
    pull: Vec<f64>,
    point: Vec<f64>,
    linked: f64,
    offers_blocks: bool,
}

impl Model {
    fn new(NormCase { x, y, kept, .. }: &NormCase) -> Self {
        let p = x.len();
        // Only some of the dropped columns lose their data, so that most groups stay coupled.
        let live = |values: Vec<f64>| -> Vec<f64> {
            (0..p).map(|j| if kept[j] || j % 3 != 0 { values[j] } else { 0.0 }).collect()
        };
        let link = live(times((COUPLING / p.min(8) as f64).sqrt(), &ripple(p, 1)));
        let diagonal = live(ripple(p, 0).iter().map(|r| 2.0 * r * r).collect());
        let point = live(y.clone());
        let (linked, offers_blocks) = (dot(&link, &point), kept.last() == Some(&true));
        Self { diagonal, link, pull: live(x.clone()), point, linked, offers_blocks }
    }

    fn value(&self) -> f64 {
        let squares: f64 = self.diagonal.iter().zip(&self.point).map(|(d, t)| d * t * t).sum();
        0.5 * (squares + self.linked.powi(2)) - dot(&self.pull, &self.point)
    }
}

impl Quadratic for Model {
    fn slope(&self, j: usize) -> f64 {
        self.diagonal[j] * self.point[j] + self.link[j] * self.linked - self.pull[j]
    }

    fn curvature(&self, j: usize) -> f64 {
        self.diagonal[j] + self.link[j].powi(2)
    }

    fn curvature_along(&mut self, indices: &[usize], values: &[f64]) -> f64 {
        let entries = || indices.iter().zip(values);
        let squares: f64 = entries().map(|(&j, d)| self.diagonal[j] * d * d).sum();
        squares + entries().map(|(&j, d)| self.link[j] * d).sum::<f64>().powi(2)
    }

    fn advance(&mut self, j: usize, change: f64) {
        self.point[j] += change;
        self.linked += self.link[j] * change;
    }

    fn block(&mut self, indices: &[usize], out: &mut [f64]) -> bool {
        let pairs = indices.iter().flat_map(|&j| indices.iter().map(move |&i| (i, j)));
        for (out, (i, j)) in out.iter_mut().zip(pairs).filter(|_| self.offers_blocks) {
            *out = STALE * (self.link[i] * self.link[j] + f64::from(i == j) * self.diagonal[j]);
        }
        self.offers_blocks
    }
}

pub(super) fn descends(it: &Subject, case: &NormCase) -> Verdict {
    let mut model = Model::new(case);
    let mut t = model.point.clone();
    let (lambda, reach) = (case.step, size(&case.x) + size(&case.y));
    let slack = it.tolerance * it.p as f64 * reach * reach + lambda * it.value_slack(reach);
    let mut objective = model.value() + lambda * it.norm.value(&t);
    for pass in 1..=MAX_PASSES {
        let before = t.clone();
        let is_offered = it.norm.sweep(&mut model, &mut t, lambda);
        require!(
            distance(&t, &model.point) <= it.tolerance * reach,
            "pass {pass} ended at {t:?}, but advanced the model to {:?}",
            model.point
        );
        if !is_offered {
            require!(t == before, "sweep moved the point, but returned false");
            return Ok(());
        }
        let next = model.value() + lambda * it.norm.value(&t);
        require!(
            next <= objective + slack,
            "pass {pass} raised the objective from {objective} to {next}"
        );
        objective = next;
        // The minimum is the fixed point of a prox-gradient step.
        let slopes: Vec<f64> = (0..it.p).map(|j| model.slope(j)).collect();
        let gap = distance(&it.prox(&plus(&t, -1.0, &slopes), lambda), &t);
        if gap <= it.tolerance.sqrt() * reach {
            return Ok(());
        }
        require!(
            t != before,
            "pass {pass} is stuck at {t:?}, which a prox-gradient step moves by {gap}"
        );
    }
    Err(format!("{MAX_PASSES} passes did not reach the minimum"))
}
