//! The sparse-group norm.

use crate::error::check_l1_ratio;
use crate::kernels::{length, soft_threshold, value_in_range};
use crate::{Face, Group, L1, Norm, NormError, Quadratic, Vectors, group_sweep};

/// `l1_ratio * l1 + (1 - l1_ratio) * group`: few groups, and few columns within each.
///
/// ```
/// use momfit_norm::{Group, Norm, SparseGroup};
///
/// let groups = Group::new(&[0, 0, 1]).with_weights([1.0, 1.0])?;
/// let mut v = [4.0, 0.5, 1.5];
/// SparseGroup::new(groups, 0.5)?.prox(&mut v, 2.0);
/// assert_eq!(v, [2.0, 0.0, 0.0]);
/// # Ok::<(), momfit_norm::NormError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SparseGroup {
    groups: Group,
    l1_ratio: f64,
}

impl SparseGroup {
    /// Mixes `groups` with the unweighted L1 norm, whose share `l1_ratio` is from 0 to 1.
    pub fn new(groups: Group, l1_ratio: f64) -> Result<Self, NormError> {
        check_l1_ratio(l1_ratio)?;
        Ok(Self { groups, l1_ratio })
    }

    fn group_ratio(&self) -> f64 {
        1.0 - self.l1_ratio
    }

    /// The larger of `bound` and the dual norm of one group: the step at which what is left of it
    /// after the L1 part is just cancelled by the group part. That excess is convex in the step,
    /// so Newton's method rises to the root, and most groups end at the first test.
    fn raise(&self, mut bound: f64, g: &[f64], members: &[usize], weight: f64) -> f64 {
        loop {
            let threshold = bound * self.l1_ratio;
            let left = members.iter().map(|&j| soft_threshold(g[j].abs(), threshold));
            let length = length(left.clone());
            let excess = length - bound * weight;
            if excess <= 0.0 {
                return bound;
            }
            let next = bound + excess / (self.l1_ratio * (left.sum::<f64>() / length) + weight);
            if next > bound {
                bound = next;
            } else {
                return bound;
            }
        }
    }
}

impl Norm for SparseGroup {
    fn value(&self, t: &[f64]) -> f64 {
        self.l1_ratio * L1::default().value(t) + self.group_ratio() * self.groups.value(t)
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        L1::default().prox(v, step * self.l1_ratio);
        self.groups.prox(v, step * self.group_ratio());
    }

    fn dual(&self, g: &[f64]) -> f64 {
        if self.l1_ratio == 0.0 {
            return self.groups.dual(g);
        }
        value_in_range(g, |g| {
            self.groups.groups().fold(0.0, |bound, (members, weight)| {
                self.raise(bound, g, members, self.group_ratio() * weight)
            })
        })
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        self.groups.check(p)
    }

    fn null_space(&self, p: usize) -> Vectors {
        if self.l1_ratio == 0.0 { self.groups.null_space(p) } else { Vectors::default() }
    }

    fn ignores_signs(&self) -> bool {
        true
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        Some(Box::new(Self { groups: self.groups.on(columns), l1_ratio: self.l1_ratio }))
    }

    fn sweep(&self, model: &mut dyn Quadratic, t: &mut [f64], lambda: f64) -> bool {
        group_sweep::sweep(
            &self.groups,
            model,
            t,
            lambda * self.l1_ratio,
            lambda * self.group_ratio(),
        );
        true
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        if self.l1_ratio == 0.0 {
            return self.groups.face(t);
        }
        let mut face = Face::default();
        for (members, weight) in self.groups.groups() {
            let start = face.basis.len();
            for &j in members.iter().filter(|&&j| t[j] != 0.0) {
                let k = face.push([(j, 1.0)], t[j], 0.0);
                face.add_absolute(k, self.l1_ratio);
            }
            if face.basis.len() > start {
                face.add_length(start, self.group_ratio() * weight);
            }
        }
        Some(face)
    }
}
