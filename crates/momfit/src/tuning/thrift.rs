//! Breaking near-ties in favour of fewer columns.

use crate::Validation;
use crate::validation::mean_and_error;

/// What a column must gain in log-likelihood. Labels say so little that, by chance, a plain fit
/// with many columns of noise often scores a little better than the true columns alone.
const CHARGE: f64 = 0.25;

/// The position of the best candidate for labels once each is charged for its columns. The chosen
/// one competes with those `rivals` that are within a standard error of it, fold by fold.
pub(super) fn thriftiest(
    validation: &Validation,
    rivals: impl Iterator<Item = usize>,
    columns_a_row: impl Fn(usize) -> f64,
) -> usize {
    let (candidates, chosen) = (&validation.candidates, validation.chosen);
    let is_close = |&rival: &usize| {
        let folds = candidates[rival].fold_scores.iter().zip(&candidates[chosen].fold_scores);
        let (excess, error) = mean_and_error(&Vec::from_iter(folds.map(|(a, b)| a - b)));
        excess <= error
    };
    let charged = |k: usize| candidates[k].score + CHARGE * columns_a_row(k);
    rivals
        .filter(is_close)
        .fold(chosen, |best, k| if charged(k) < charged(best) { k } else { best })
}
