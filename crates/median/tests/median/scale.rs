use momfit_median::{MAD_TO_SIGMA, mad, residual_scale};
use rand_distr::StandardNormal;

#[test]
fn mad_of_a_worked_example() {
    assert_eq!(mad(&[1.0, 2.0, 4.0, 7.0, 1e300], None), Ok(3.0 * MAD_TO_SIGMA));
}

#[test]
fn residual_scale_ignores_a_shifted_third() {
    let mut residuals = crate::draw(StandardNormal, 20_000, 0);
    assert!((residual_scale(&residuals, None, 0).unwrap() - 1.0).abs() < 0.03);
    residuals[..7000].iter_mut().for_each(|residual| *residual += 20.0);
    assert!((residual_scale(&residuals, None, 0).unwrap() - 1.0).abs() < 0.03);
    assert!(mad(&residuals, None).unwrap() > 1.5);
}

#[test]
fn small_gaussian_samples_keep_their_rows() {
    for rows in [20, 50, 200] {
        let draws = 200_000 / rows;
        let beyond = |seed| {
            let residuals = crate::draw(StandardNormal, rows, seed as u64);
            let scale = residual_scale(&residuals, None, 0).unwrap();
            residuals.iter().filter(|residual| residual.abs() > 3.0 * scale).count()
        };
        let share = (0..draws).map(beyond).sum::<usize>() as f64 / 200_000.0;
        assert!(share < 0.01, "{share} of {rows} rows");
    }
}

#[test]
fn residual_scale_is_zero_only_when_most_residuals_are() {
    assert_eq!(residual_scale(&[0.0, 0.0, 0.0, 1.0, 500.0], None, 0), Ok(0.0));
    assert!(residual_scale(&[0.0, 0.0, 1.0, -1.0, 2.0], None, 0).unwrap() > 1.0);
}

#[test]
fn rows_of_weight_zero_are_absent() {
    let weighted = residual_scale(&[1.0, 1e-9, -2.0, 3.0], Some(&[1.0, 0.0, 2.0, 1.0]), 1);
    assert_eq!(weighted, residual_scale(&[1.0, -2.0, 3.0], Some(&[1.0, 2.0, 1.0]), 1));
}
