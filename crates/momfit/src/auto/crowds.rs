//! Rows that are near-copies of one another.

use momfit_median::mad;

use crate::rows::{gather, present, thin};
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
    let rows = present(task.weights);
    let projections =
        task.map(projections, |x| Ok((gather(x, &rows), RADIUS * mad(x, Some(task.weights))?)))?;
    // One direction after another, so that the comparisons take no branch.
    let neighbours = |probe: usize| {
        let mut is_near = vec![true; rows.len()];
        for (x, radius) in &projections {
            let (centre, radius) = (x[probe], *radius);
            is_near.iter_mut().zip(x).for_each(|(is, x)| *is &= (x - centre).abs() < radius);
        }
        is_near
    };
    let count = |probe: &usize| (neighbours(*probe).iter().filter(|&&is| is).count(), *probe);
    let probes = thin(&Vec::from_iter(0..rows.len()), PROBES);
    let mut counts = task
        .map(probes.chunks(PROBES / 4), |probes| Ok(Vec::from_iter(probes.iter().map(count))))?
        .concat();
    counts.sort_unstable();
    let limit = CROWDED * counts[counts.len() / 2].0.max(1);
    let mut crowded = vec![false; task.targets.len()];
    for (_, probe) in counts.into_iter().filter(|&(count, _)| count >= limit) {
        rows.iter().zip(neighbours(probe)).for_each(|(&row, is_near)| crowded[row] |= is_near);
    }
    Ok(crowded)
}
