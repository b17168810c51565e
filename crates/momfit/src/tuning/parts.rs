//! The parts that a norm switches on and off, so that each can be given a weight of its own.

use std::collections::BTreeSet;

use momfit_norm::{Group, L1, Norm};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::relax::SLIGHT;
use crate::{Error, Task};

/// Sums over identical columns differ by no more than this share.
const ROUNDING: f64 = 1e-13;

/// Columns whose effect is beyond doubt. They keep only a slight share of their penalty.
#[derive(Clone, Default)]
pub(crate) struct Spared(BTreeSet<usize>);

impl Spared {
    pub fn insert(&mut self, column: usize) {
        self.0.insert(column);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, column: usize) -> bool {
        self.0.contains(&column)
    }

    /// The share of its penalty that the part with these columns keeps.
    pub fn share(&self, columns: &[usize]) -> f64 {
        if columns.iter().any(|&j| self.contains(j)) { SLIGHT } else { 1.0 }
    }

    /// The norm that takes the place of the task's, if any column is spared.
    pub fn norm(&self, task: &Task<'_>) -> Result<Option<Box<dyn Norm>>, Error> {
        let parts = if self.0.is_empty() { None } else { Parts::of(task, self) };
        parts.map(|parts| parts.norm(|columns, weight| weight * self.share(columns))).transpose()
    }
}

/// Columns, or groups of them, each with its weight in a norm.
pub(crate) enum Parts {
    Columns(Vec<f64>),
    Groups(Group),
}

impl Parts {
    /// Whether `norm` selects columns.
    pub fn exist(norm: &dyn Norm) -> bool {
        !norm.shares_scale() && norm.restrict(&[]).is_some()
    }

    /// The parts of the task's norm, read off its face at a point with no zeros. A `spared` column
    /// leaves its group.
    pub fn of(task: &Task<'_>, spared: &Spared) -> Option<Self> {
        let p = task.design.ncols();
        let face = Self::exist(task.norm).then(|| task.norm.face(&vec![1.0; p]))??;
        let (mut weights, mut labels) = (vec![0.0; p], (0..p).collect::<Vec<_>>());
        for ((columns, values), slope) in face.basis.iter().zip(&face.slopes) {
            let size: f64 = values.iter().map(|value| value.abs()).sum();
            columns.iter().for_each(|&j| weights[j] += slope.abs() / size);
        }
        for bend in &face.bends {
            let columns: Vec<usize> =
                bend.span.clone().flat_map(|k| face.basis.get(k).0).copied().collect();
            // Where columns also have a penalty of their own, they are selected one by one.
            let is_split = columns.iter().any(|&j| weights[j] > 0.0);
            let (alone, together): (Vec<usize>, Vec<usize>) =
                columns.iter().partition(|&&j| is_split || spared.contains(j));
            alone.iter().for_each(|&j| weights[j] += bend.weight / (columns.len() as f64).sqrt());
            together.iter().for_each(|&j| (weights[j], labels[j]) = (bend.weight, together[0]));
        }
        if face.basis.iter().any(|(columns, _)| columns.len() > 1) {
            // A norm that ties equal coefficients gives identical columns the same one.
            for twins in twins(task) {
                let weight = weights[twins[0]] * (twins.len() as f64).sqrt();
                twins.iter().for_each(|&j| (weights[j], labels[j]) = (weight, twins[0]));
            }
        }
        if (0..p).all(|j| labels[j] == j) {
            return Some(Self::Columns(weights));
        }
        let groups = Group::new(&labels);
        let weights: Vec<f64> = groups.groups().map(|(columns, _)| weights[columns[0]]).collect();
        groups.with_weights(weights).ok().map(Self::Groups)
    }

    /// The norm in which each part has the `weight` that its columns and its own weight give.
    pub fn norm(&self, weight: impl Fn(&[usize], f64) -> f64) -> Result<Box<dyn Norm>, Error> {
        Ok(match self {
            Self::Columns(weights) => {
                let weights = weights.iter().enumerate().map(|(j, &own)| weight(&[j], own));
                Box::new(L1::weighted(weights.collect::<Vec<_>>())?)
            }
            Self::Groups(groups) => {
                let weights = groups.groups().map(|(columns, own)| weight(columns, own));
                Box::new(groups.clone().with_weights(weights.collect::<Vec<_>>())?)
            }
        })
    }
}

/// The sets of columns that are identical up to sign, as one irregular sum of their entries shows.
fn twins(task: &Task<'_>) -> Vec<Vec<usize>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let probe: Vec<f64> = task.weights.iter().map(|weight| weight * rng.random::<f64>()).collect();
    let mut sums = vec![0.0; task.design.ncols()];
    task.design.correlate(&probe, &mut sums);
    let mut order: Vec<usize> = (0..sums.len()).filter(|&j| sums[j] != 0.0).collect();
    order.sort_by(|&a, &b| sums[a].abs().total_cmp(&sums[b].abs()));
    let runs = order.chunk_by(|&a, &b| sums[b].abs() - sums[a].abs() <= ROUNDING * sums[b].abs());
    runs.filter(|run| run.len() > 1).map(<[usize]>::to_vec).collect()
}
