//! A penalty that spares the coefficients that are clearly not zero.

use momfit_norm::{Group, L1, Norm};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Error, Task};

/// Sums over identical columns differ by no more than this share.
const ROUNDING: f64 = 1e-13;

/// Reweights the parts that a norm switches on and off: columns, or groups of them.
///
/// A part of size `t`, which its penalty alone would shrink by `s`, keeps the share
/// `1 / (1 + t / s)^2` of that penalty. So a part at zero stays there unless the plain fit would
/// take it up, a marginal one fades as the step is repeated, and a clear one is hardly shrunk.
pub(crate) struct Adaptation {
    parts: Vec<Part>,
    /// The part of each column, if any part has several.
    groups: Option<Group>,
    /// The curvature of the mean loss in the prediction.
    curvature: f64,
}

struct Part {
    weight: f64,
    /// The mean variance of its columns.
    variance: f64,
}

impl Adaptation {
    pub fn suits(norm: &dyn Norm) -> bool {
        !norm.shares_scale() && norm.restrict(&[]).is_some()
    }

    /// The parts of `norm`, if it selects columns. They are read off its face at a point with no
    /// zeros.
    pub fn new(task: &Task<'_>, variances: &[f64], curvature: f64) -> Option<Self> {
        let norm = task.norm;
        let p = variances.len();
        if !Self::suits(norm) {
            return None;
        }
        let face = norm.face(&vec![1.0; p])?;
        let (mut weights, mut labels) = (vec![0.0; p], (0..p).collect::<Vec<_>>());
        for ((columns, values), slope) in face.basis.iter().zip(&face.slopes) {
            let size: f64 = values.iter().map(|value| value.abs()).sum();
            columns.iter().for_each(|&j| weights[j] += slope.abs() / size);
        }
        for bend in &face.bends {
            let columns: Vec<usize> =
                bend.span.clone().flat_map(|k| face.basis.get(k).0).copied().collect();
            // Where columns also have a penalty of their own, they are selected one by one.
            if columns.iter().any(|&j| weights[j] > 0.0) {
                columns
                    .iter()
                    .for_each(|&j| weights[j] += bend.weight / (columns.len() as f64).sqrt());
            } else {
                columns.iter().for_each(|&j| (weights[j], labels[j]) = (bend.weight, columns[0]));
            }
        }
        if face.basis.iter().any(|(columns, _)| columns.len() > 1) {
            // A norm that ties equal coefficients gives identical columns the same one.
            for twins in twins(task) {
                let weight = weights[twins[0]] * (twins.len() as f64).sqrt();
                twins.iter().for_each(|&j| (weights[j], labels[j]) = (weight, twins[0]));
            }
        }
        let groups = (0..p).any(|j| labels[j] != j).then(|| Group::new(&labels));
        let part = |columns: &[usize]| Part {
            weight: weights[columns[0]],
            variance: columns.iter().map(|&j| variances[j]).sum::<f64>() / columns.len() as f64,
        };
        let parts = match &groups {
            Some(groups) => groups.groups().map(|(columns, _)| part(columns)).collect(),
            None => (0..p).map(|j| part(&[j])).collect(),
        };
        Some(Self { parts, groups, curvature })
    }

    /// The norm for a fit at `lambda` that follows one with these `slopes`.
    pub fn norm(&self, slopes: &[f64], lambda: f64) -> Result<Box<dyn Norm>, Error> {
        let weight = |(part, size): (&Part, f64)| {
            let clarity = size * self.curvature * part.variance / (lambda * part.weight);
            if clarity > 0.0 { part.weight / (1.0 + clarity).powi(2) } else { part.weight }
        };
        Ok(match &self.groups {
            None => {
                let sizes = slopes.iter().map(|slope| slope.abs());
                Box::new(L1::weighted(
                    self.parts.iter().zip(sizes).map(weight).collect::<Vec<_>>(),
                )?)
            }
            Some(groups) => {
                let size = |columns: &[usize]| {
                    columns.iter().map(|&j| slopes[j].powi(2)).sum::<f64>().sqrt()
                };
                let sizes = groups.groups().map(|(columns, _)| size(columns));
                let weights: Vec<f64> = self.parts.iter().zip(sizes).map(weight).collect();
                Box::new(groups.clone().with_weights(weights)?)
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
