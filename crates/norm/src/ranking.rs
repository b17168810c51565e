//! Sorting entries by magnitude.

/// An entry of a vector.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub magnitude: f64,
    pub index: usize,
}

/// The entries of `x` from the largest down, without a tail of those that are at most
/// `step * weights[rank]`. The weights must not rise.
pub(crate) fn rank(x: &[f64], weights: &[f64], step: f64) -> Vec<Entry> {
    let floor = step * weights.last().unwrap_or(&0.0);
    let entries = x.iter().enumerate().map(|(index, x)| Entry { magnitude: x.abs(), index });
    let mut entries: Vec<Entry> = entries.filter(|entry| entry.magnitude > floor).collect();
    while let Some(last) = entries.len().checked_sub(1) {
        entries.retain(|entry| entry.magnitude > step * weights[last]);
        if 4 * entries.len() > 3 * last {
            break;
        }
    }
    entries.sort_unstable_by_key(|entry| !entry.magnitude.to_bits());
    entries
}
