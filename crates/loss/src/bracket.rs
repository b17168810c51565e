//! Bisection on many rows at once.

/// An interval that holds a sought prediction.
#[derive(Clone, Copy)]
pub(crate) struct Bracket {
    pub low: f64,
    pub high: f64,
}

impl Bracket {
    /// The interval between two numbers in either order, cut to the finite ones.
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b).max(f64::MIN), high: a.max(b).min(f64::MAX) }
    }

    /// The float with as many floats below it as above it in the interval, if any lies inside.
    /// Halving by count reaches neighbouring floats in 64 rounds at any scale.
    fn middle(self) -> Option<f64> {
        // Reversing the negative floats orders all of them as integers. It is its own inverse.
        let reorder = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
        let rank = |x: f64| reorder(x.to_bits() as i64);
        let (low, high) = (rank(self.low), rank(self.high));
        let middle = low.midpoint(high);
        (low < middle && middle < high).then(|| f64::from_bits(reorder(middle) as u64))
    }
}

/// Narrows every bracket to neighbouring floats, with at most 64 calls of `derivatives`.
///
/// `narrow(row, bracket, u, derivative at u)` must move one end of the bracket to `u`.
pub(crate) fn bisect(
    brackets: &mut [Bracket],
    targets: &[f64],
    derivatives: impl Fn(&[f64], &[f64], &mut [f64]),
    narrow: impl Fn(usize, &mut Bracket, f64, f64),
) {
    let mut open: Vec<usize> = (0..brackets.len()).collect();
    let (mut middles, mut open_targets, mut slopes) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        middles.clear();
        open.retain(|&i| brackets[i].middle().map(|u| middles.push(u)).is_some());
        if open.is_empty() {
            return;
        }
        open_targets.clear();
        open_targets.extend(open.iter().map(|&i| targets[i]));
        slopes.resize(open.len(), 0.0);
        derivatives(&middles, &open_targets, &mut slopes);
        for ((&i, &u), &slope) in open.iter().zip(&middles).zip(&slopes) {
            narrow(i, &mut brackets[i], u, slope);
        }
    }
}
