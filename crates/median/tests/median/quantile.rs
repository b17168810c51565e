use momfit_median::{MedianError, median, median_in_place, quantile};
use proptest::collection::vec;
use proptest::prelude::*;

/// The quantile at `eighths / 8` by sorting, in whole-number arithmetic.
fn by_sorting(mut values: Vec<f64>, eighths: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    let position = values.len() * eighths;
    let upper = (position / 8).min(values.len() - 1);
    (values[position.div_ceil(8).max(1) - 1] + values[upper]) / 2.0
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn whole_weights_act_as_repeated_rows(
        mut rows in vec((-20..20, 0..4usize), 1..40),
        eighths in 0..=8usize,
    ) {
        rows[0].1 += 1;
        let (values, weights): (Vec<_>, Vec<_>) =
            rows.iter().map(|&(value, times)| (f64::from(value), times as f64 / 10.0)).unzip();
        let repeated: Vec<_> =
            rows.iter().flat_map(|&(value, times)| vec![f64::from(value); times]).collect();
        let (level, expected) = (eighths as f64 / 8.0, by_sorting(repeated.clone(), eighths));
        prop_assert_eq!(quantile(&values, Some(&weights), level), Ok(expected));
        prop_assert_eq!(quantile(&repeated, None, level), Ok(expected));
        prop_assert_eq!(median_in_place(&mut repeated.clone()), by_sorting(repeated, 4));
    }
}

#[test]
fn huge_values_and_weights_do_not_overflow() {
    assert_eq!(median(&[f64::MAX, f64::MAX], None), Ok(f64::MAX));
    assert_eq!(median(&[f64::NEG_INFINITY, f64::INFINITY], None), Ok(0.0));
    assert_eq!(median(&[1.0, 2.0, 3.0], Some(&[1.5e308, 1e308, 1.5e308])), Ok(2.0));
}

#[test]
fn bad_input_is_named() {
    assert_eq!(median(&[], None), Err(MedianError::Empty));
    assert_eq!(median(&[1.0], Some(&[0.0])), Err(MedianError::Empty));
    assert_eq!(median(&[1.0, f64::NAN], None), Err(MedianError::NotANumber { index: 1 }));
    assert_eq!(median(&[1.0], Some(&[-2.0])), Err(MedianError::Weight { index: 0, weight: -2.0 }));
    assert_eq!(median(&[1.0], Some(&[1.0; 2])), Err(MedianError::Length { expected: 2, found: 1 }));
    assert!(matches!(quantile(&[1.0], None, 1.5), Err(MedianError::Range { value: 1.5, .. })));
}
