//! Rows that are near-copies of one another.

use momfit_median::mad;

use crate::rows::{present, thin};
use crate::{Error, Task};

/// The directions along which rows are compared.
pub(super) const DIRECTIONS: u64 = 4;

/// Near-copies lie within this many robust deviations of each other along every direction.
const RADIUS: f64 = 0.15;

/// The rows whose neighbours are counted. They are all but sure to meet a crowd of 3% of the rows.
const PROBES: usize = 128;

/// A crowd has this many times the neighbours of the typical row, itself included.
const CROWDED: usize = 5;

/// Whether each row is in a crowd. However many they are, near-copies are one piece of evidence,
/// and they can bend a fit to themselves without being far from the other rows.
pub(super) fn crowded_rows(task: &Task<'_>, projections: &[Vec<f64>]) -> Result<Vec<bool>, Error> {
    let projections = task.map(projections, |x| Ok((x, RADIUS * mad(x, Some(task.weights))?)))?;
    let rows = present(task.weights);
    let neighbours = |probe: usize| {
        let projections = &projections;
        let is_near = move |&row: &usize| {
            projections.iter().all(|(x, radius)| (x[row] - x[probe]).abs() < *radius)
        };
        rows.iter().copied().filter(is_near)
    };
    let count = |probes: &[usize]| {
        Ok(Vec::from_iter(probes.iter().map(|&probe| (neighbours(probe).count(), probe))))
    };
    let mut counts = task.map(thin(&rows, PROBES).chunks(PROBES / 4), count)?.concat();
    counts.sort_unstable();
    let limit = CROWDED * counts[counts.len() / 2].0.max(1);
    let mut crowded = vec![false; task.targets.len()];
    for (_, probe) in counts.into_iter().filter(|&(count, _)| count >= limit) {
        neighbours(probe).for_each(|row| crowded[row] = true);
    }
    Ok(crowded)
}
