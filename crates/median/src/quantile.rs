//! Medians and quantiles by selection, with or without weights.

use crate::MedianError;
use crate::error::{check_share, check_values, relative_weights};

/// A cumulative weight this close to the wanted one, as a share of the total, counts as equal to
/// it. Otherwise rounding would decide whether ten weights of 0.1 have one middle value or two.
const TIE: f64 = 1e-12;

/// The median: the middle value, or the mean of the two middle ones.
///
/// ```
/// assert_eq!(momfit_median::median(&[4.0, 1.0, 9.0, 2.0], None), Ok(3.0));
/// assert_eq!(momfit_median::median(&[4.0, 1.0, 9.0], Some(&[1.0, 1.0, 3.0])), Ok(9.0));
/// ```
pub fn median(values: &[f64], weights: Option<&[f64]>) -> Result<f64, MedianError> {
    quantile(values, weights, 0.5)
}

/// The value with the share `level` of the weight below it, or the mean of the two values between
/// which that share falls. Whole weights act as repeated rows.
pub fn quantile(values: &[f64], weights: Option<&[f64]>, level: f64) -> Result<f64, MedianError> {
    check_share("the quantile", level)?;
    Ok(Sample::new(values, weights)?.quantile(level))
}

/// The median without a copy or a check, for hot loops. It reorders `values`.
///
/// The result is NaN if there are no values, and unspecified if one of them is NaN.
pub fn median_in_place(values: &mut [f64]) -> f64 {
    if values.is_empty() { f64::NAN } else { plain_quantile(values, 0.5) }
}

/// A checked, non-empty copy of the values that have a positive weight, in no order.
pub(crate) enum Sample {
    Plain(Vec<f64>),
    /// Pairs of a value and its weight.
    Weighted(Vec<(f64, f64)>),
}

impl Sample {
    pub(crate) fn new(values: &[f64], weights: Option<&[f64]>) -> Result<Self, MedianError> {
        check_values(values, weights.map_or(values.len(), <[f64]>::len))?;
        let Some(weights) = weights else {
            let sample = (!values.is_empty()).then(|| Self::Plain(values.to_vec()));
            return sample.ok_or(MedianError::Empty);
        };
        let pairs = values.iter().copied().zip(relative_weights(weights)?);
        let pairs: Vec<_> = pairs.filter(|&(_, weight)| weight > 0.0).collect();
        // Masks of 0 and 1 are the commonest weights, and plain selection is faster.
        Ok(if pairs.iter().all(|&(_, weight)| weight == 1.0) {
            Self::Plain(pairs.into_iter().map(|(value, _)| value).collect())
        } else {
            Self::Weighted(pairs)
        })
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Plain(values) => values.len(),
            Self::Weighted(pairs) => pairs.len(),
        }
    }

    /// Replaces each value by its distance from `centre`.
    pub(crate) fn fold_about(&mut self, centre: f64) {
        let fold = |v: &mut f64| *v = if *v == centre { 0.0 } else { (*v - centre).abs() };
        match self {
            Self::Plain(values) => values.iter_mut().for_each(fold),
            Self::Weighted(pairs) => pairs.iter_mut().for_each(|pair| fold(&mut pair.0)),
        }
    }

    pub(crate) fn quantile(&mut self, level: f64) -> f64 {
        match self {
            Self::Plain(values) => plain_quantile(values, level),
            Self::Weighted(pairs) => weighted_quantile(pairs, level),
        }
    }

    /// The median of the values up to `limit`, of which there must be one.
    pub(crate) fn median_up_to(&mut self, limit: f64) -> f64 {
        match self {
            Self::Plain(values) => plain_quantile(keep(values, |&v| v <= limit), 0.5),
            Self::Weighted(pairs) => weighted_quantile(keep(pairs, |pair| pair.0 <= limit), 0.5),
        }
    }
}

/// Moves the wanted items to the front, and returns them.
fn keep<T>(items: &mut [T], wanted: impl Fn(&T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        if wanted(&items[index]) {
            items.swap(kept, index);
            kept += 1;
        }
    }
    &mut items[..kept]
}

fn plain_quantile(values: &mut [f64], level: f64) -> f64 {
    let count = values.len() as f64;
    let wanted = level * count;
    let rank = ((wanted + TIE * count) as usize).min(values.len() - 1);
    let (below, &mut upper, _) = values.select_nth_unstable_by(rank, f64::total_cmp);
    if rank > 0 && wanted - rank as f64 <= TIE * count {
        midpoint(below.iter().copied().fold(f64::NEG_INFINITY, f64::max), upper)
    } else {
        upper
    }
}

/// Halves the range that holds the answer until one pair is left, which is linear in all.
fn weighted_quantile(pairs: &mut [(f64, f64)], level: f64) -> f64 {
    let weight_of = |pairs: &[(f64, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
    let total = weight_of(pairs);
    let (mut start, mut end, mut wanted) = (0, pairs.len(), level * total);
    while end - start > 1 {
        let half = (end - start) / 2;
        let (below, &mut (upper, _), _) =
            pairs[start..end].select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0));
        let excess = wanted - weight_of(below);
        if excess.abs() <= TIE * total {
            let lower = below.iter().map(|pair| pair.0).fold(f64::NEG_INFINITY, f64::max);
            return midpoint(lower, upper);
        } else if excess < 0.0 {
            end = start + half;
        } else {
            (start, wanted) = (start + half, excess);
        }
    }
    pairs[start].0
}

/// The mean of two values, which is 0 for opposite infinities.
fn midpoint(lower: f64, upper: f64) -> f64 {
    if lower == -upper { 0.0 } else { lower.midpoint(upper) }
}
