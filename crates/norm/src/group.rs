//! The group norm.

use std::ops::Range;

use crate::error::{check_length, check_weights};
use crate::kernels::{larger, length, shrinkage};
use crate::{Face, Norm, NormError, Quadratic, Vectors, group_sweep};

/// `sum a_g length(t_g)` over disjoint groups of columns: the penalty of the group LASSO.
///
/// ```
/// use momfit_norm::{Group, Norm};
///
/// let norm = Group::new(&["a", "b", "a", "b"]).with_weights([1.0, 1.0])?;
/// let mut v = [0.5, 6.0, 0.5, 8.0];
/// norm.prox(&mut v, 5.0);
/// assert_eq!(v, [0.0, 3.0, 0.0, 4.0]);
/// # Ok::<(), momfit_norm::NormError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The columns, group after group.
    members: Vec<usize>,
    /// Where each group starts in `members`, and where the last one ends.
    bounds: Vec<usize>,
    group_of: Vec<usize>,
    weights: Vec<f64>,
}

impl Group {
    /// Groups the columns by their labels, one a column and in any order. Each group weighs the
    /// square root of its size.
    pub fn new<L: Ord>(labels: &[L]) -> Self {
        let mut members: Vec<usize> = (0..labels.len()).collect();
        members.sort_by_key(|&j| &labels[j]);
        let (mut bounds, mut group_of, mut weights) = (vec![0], vec![0; labels.len()], Vec::new());
        for (g, group) in members.chunk_by(|&a, &b| labels[a] == labels[b]).enumerate() {
            group.iter().for_each(|&j| group_of[j] = g);
            bounds.push(bounds[g] + group.len());
            weights.push((group.len() as f64).sqrt());
        }
        Self { members, bounds, group_of, weights }
    }

    /// Sets one weight a group, in the sorted order of the labels. A weight of 0 leaves its group
    /// unpenalized.
    pub fn with_weights(self, weights: impl Into<Vec<f64>>) -> Result<Self, NormError> {
        let weights = weights.into();
        if weights.len() != self.weights.len() {
            return Err(NormError::GroupWeights {
                groups: self.weights.len(),
                weights: weights.len(),
            });
        }
        check_weights(&weights)?;
        Ok(Self { weights, ..self })
    }

    /// The columns and the weight of each group, in the sorted order of the labels.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (&[usize], f64)> {
        let spans = self.bounds.windows(2).map(|ends| &self.members[ends[0]..ends[1]]);
        spans.zip(self.weights.iter().copied())
    }

    /// The norm on `columns` alone. A group that loses members keeps its weight.
    pub(crate) fn on(&self, columns: &[usize]) -> Self {
        let labels: Vec<usize> = columns.iter().map(|&j| self.group_of[j]).collect();
        let kept = Self::new(&labels);
        let weights = kept.groups().map(|(members, _)| self.weights[labels[members[0]]]).collect();
        Self { weights, ..kept }
    }
}

/// The span of increasing `members`, if they are neighbours, as they mostly are.
#[inline]
fn span_of(members: &[usize]) -> Option<Range<usize>> {
    let span = *members.first()?..members.last()? + 1;
    (span.len() == members.len()).then_some(span)
}

#[inline]
fn length_of(members: &[usize], x: &[f64]) -> f64 {
    match span_of(members) {
        Some(span) => length(x[span].iter().copied()),
        None => length(members.iter().map(|&j| x[j])),
    }
}

impl Norm for Group {
    fn value(&self, t: &[f64]) -> f64 {
        self.groups().map(|(members, weight)| weight * length_of(members, t)).sum()
    }

    fn prox(&self, v: &mut [f64], step: f64) {
        for (members, weight) in self.groups().filter(|(_, weight)| step * weight > 0.0) {
            let factor = match length_of(members, v) {
                f64::INFINITY => shrinkage(
                    length(members.iter().map(|&j| v[j] / f64::MAX)),
                    step / f64::MAX * weight,
                ),
                length => shrinkage(length, step * weight),
            };
            // Adding 0 turns -0 into 0.
            let shrink = |x: &mut f64| *x = *x * factor + 0.0;
            match span_of(members) {
                Some(span) => v[span].iter_mut().for_each(shrink),
                None => members.iter().for_each(|&j| shrink(&mut v[j])),
            }
        }
    }

    fn dual(&self, g: &[f64]) -> f64 {
        let penalized = self.groups().filter(|(_, weight)| *weight > 0.0);
        penalized.map(|(members, weight)| length_of(members, g) / weight).fold(0.0, larger)
    }

    fn check(&self, p: usize) -> Result<(), NormError> {
        check_length("groups", self.members.len(), p)
    }

    fn null_space(&self, _p: usize) -> Vectors {
        let unpenalized = self.groups().filter(|(_, weight)| *weight == 0.0);
        Vectors::units(unpenalized.flat_map(|(members, _)| members).copied())
    }

    fn ignores_signs(&self) -> bool {
        true
    }

    fn restrict(&self, columns: &[usize]) -> Option<Box<dyn Norm>> {
        Some(Box::new(self.on(columns)))
    }

    fn sweep(&self, model: &mut dyn Quadratic, t: &mut [f64], lambda: f64) -> bool {
        group_sweep::sweep(self, model, t, 0.0, lambda);
        true
    }

    fn face(&self, t: &[f64]) -> Option<Face> {
        let mut face = Face::default();
        for (members, weight) in self.groups() {
            if weight == 0.0 || members.iter().any(|&j| t[j] != 0.0) {
                let start = face.basis.len();
                for &j in members {
                    face.push([(j, 1.0)], t[j], 0.0);
                }
                face.add_length(start, weight);
            }
        }
        Some(face)
    }
}
