//! Small computations on one value a row.

/// The rows of positive weight.
pub(crate) fn present(weights: &[f64]) -> Vec<usize> {
    (0..weights.len()).filter(|&row| weights[row] > 0.0).collect()
}

/// At most `limit` of `rows`, one from each of as many equal stretches.
///
/// The place within a stretch follows the golden ratio, which no period in the rows can match.
pub(crate) fn thin(rows: &[usize], limit: usize) -> Vec<usize> {
    if rows.len() <= limit {
        return rows.to_vec();
    }
    let pick = |k: usize| {
        let (start, end) = (k * rows.len() / limit, (k + 1) * rows.len() / limit);
        let place = (k as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        rows[start + (place * (end - start) as f64) as usize]
    };
    (0..limit).map(pick).collect()
}

/// The values at `rows`.
pub(crate) fn gather(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}

/// The product of two weights, row by row.
pub(crate) fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// The weights, scaled to sum to 1.
pub(crate) fn shares(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The weighted mean. A value of weight 0 has no effect, even if it is not finite.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>, weights: &[f64]) -> f64 {
    let rows = values.into_iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
    let (sum, total) = rows.fold((0.0, 0.0), |(sum, total), (x, w)| (sum + w * x, total + w));
    sum / total
}

/// The weighted root mean square.
pub(crate) fn root_mean_square(values: &[f64], weights: &[f64]) -> f64 {
    mean(values.iter().map(|x| x * x), weights).sqrt()
}

/// The nearest finite number. NaN, which is what an overflow in both directions leaves, counts as
/// the largest.
pub(crate) fn finite(x: f64) -> f64 {
    if x.is_nan() { f64::MAX } else { x.clamp(f64::MIN, f64::MAX) }
}
