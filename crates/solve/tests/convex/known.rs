//! Answers that can be worked out on paper, and laws that relate two fits.

use momfit_loss::{Huber, Logistic, Squared};
use momfit_norm::{L1, Slope};
use momfit_solve::faer::{Mat, mat};
use momfit_solve::{Dense, Design, Problem};

use crate::common::{Data, assert_close, losses, norms, solve};

#[test]
fn slope_on_the_identity_is_its_prox() {
    let (x, norm) = (Mat::<f64>::identity(4, 4), Slope::weighted([3.0, 2.0, 1.0, 0.5]).unwrap());
    let design = Dense::new(x.as_ref());
    let problem = Problem::new(&design, &[9.0, 7.0, 4.0, 1.0], &Squared, &norm, 0.25);
    let slopes = solve(&Problem { intercept: false, ..problem }).coefficients.slopes;
    slopes
        .into_iter()
        .zip([6.0, 5.0, 3.0, 0.5])
        .for_each(|(t, expected)| assert_close(t, expected, 1e-6, "slope"));
}

#[test]
fn a_large_lambda_leaves_the_log_odds() {
    let x = Mat::from_fn(12, 1, |i, _| i as f64);
    let labels: Vec<f64> = (0..12).map(|i| if i >= 3 { 1.0 } else { -1.0 }).collect();
    let fit =
        solve(&Problem::new(&Dense::new(x.as_ref()), &labels, &Logistic, &L1::default(), 100.0));
    assert_eq!(fit.coefficients.slopes, [0.0]);
    assert_close(fit.coefficients.intercept, 3.0_f64.ln(), 1e-6, "intercept");
}

#[test]
fn slope_gives_identical_columns_one_coefficient() {
    let mut data = Data::new(40, 4, 1);
    (0..40).for_each(|i| data.x[(i, 3)] = data.x[(i, 0)]);
    let fit =
        solve(&Problem::new(&Dense::new(data.x.as_ref()), &data.y, &Squared, &Slope::new(4), 0.1));
    assert!(fit.coefficients.slopes[0] > 0.1);
    assert_eq!(fit.coefficients.slopes[0], fit.coefficients.slopes[3]);
}

#[test]
fn a_constant_target_needs_only_the_intercept() {
    let data = Data::new(20, 4, 2);
    for (name, loss) in losses().into_iter().take(4) {
        let fit = solve(&Problem::new(
            &Dense::new(data.x.as_ref()),
            &[4.0; 20],
            &*loss,
            &L1::default(),
            0.1,
        ));
        assert!(fit.converged(), "{name}");
        assert_eq!(
            (fit.coefficients.intercept, fit.coefficients.support()),
            (4.0, vec![]),
            "{name}"
        );
    }
}

#[test]
fn an_exact_relation_is_found_without_a_penalty() {
    let x = Mat::from_fn(8, 3, |i, j| [7.0, 0.0, i as f64 + 1.0][j]);
    let y: Vec<f64> = (1..=8).map(|i| 2.0 * f64::from(i)).collect();
    for (name, loss) in losses().into_iter().take(4) {
        let fit = solve(&Problem::new(&Dense::new(x.as_ref()), &y, &*loss, &L1::default(), 0.0));
        assert!(fit.converged(), "{name}: {fit:?}");
        assert_eq!(fit.coefficients.support(), [2], "{name}");
        assert_close(fit.coefficients.slopes[2], 2.0, 1e-7, name);
    }
}

#[test]
fn a_single_row_or_no_column_is_a_fit() {
    let (row, none) = (mat![[1.0, 2.0]], Mat::<f64>::zeros(3, 0));
    let fit =
        solve(&Problem::new(&Dense::new(row.as_ref()), &[5.0], &Squared, &L1::default(), 0.1));
    assert_eq!((fit.converged(), fit.coefficients.intercept), (true, 5.0));
    let fit = solve(&Problem::new(
        &Dense::new(none.as_ref()),
        &[1.0, 2.0, 6.0],
        &Squared,
        &L1::default(),
        0.1,
    ));
    assert_close(fit.coefficients.intercept, 3.0, 1e-9, "mean");
}

#[test]
fn huber_ignores_how_wild_a_wild_target_is() {
    let (data, loss, norm) = (Data::new(60, 8, 3), Huber::new(1.0).unwrap(), L1::default());
    let design = Dense::new(data.x.as_ref());
    let fit_with = |wild: f64| {
        let mut y = data.y.clone();
        y[5] = wild;
        solve(&Problem::new(&design, &y, &loss, &norm, 0.05))
    };
    let (mild, wild) = (fit_with(100.0), fit_with(1e300));
    assert!(wild.converged());
    for (a, b) in mild.coefficients.slopes.iter().zip(&wild.coefficients.slopes) {
        assert!((a - b).abs() < 1e-4, "{a} against {b}");
    }
}

#[test]
fn whole_weights_repeat_rows_and_zero_weights_remove_them() {
    let (clean, mut spoiled) = (Data::new(30, 8, 4), Data::new(30, 8, 4));
    let weights: Vec<f64> = (0..30).map(|i| f64::from(i % 3)).collect();
    spoiled.x.row_mut(0).fill(f64::MAX);
    spoiled.y[3] = -1e300;
    let rows: Vec<usize> = (0..30).flat_map(|i| vec![i; i % 3]).collect();
    let repeated = Mat::from_fn(rows.len(), 8, |i, j| clean.x[(rows[i], j)]);
    let (weighted, repeated): (&dyn Design, &dyn Design) =
        (&Dense::new(spoiled.x.as_ref()), &Dense::new(repeated.as_ref()));
    for (loss_name, loss) in losses() {
        let targets: Vec<f64> = rows.iter().map(|&i| clean.targets(&*loss)[i]).collect();
        for (norm_name, norm) in norms(8) {
            let problem = Problem::new(weighted, spoiled.targets(&*loss), &*loss, &*norm, 0.05);
            let found = solve(&Problem { weights: Some(&weights), ..problem }).objective;
            let expected =
                solve(&Problem { design: repeated, targets: &targets, ..problem }).objective;
            assert_close(found, expected, 1e-6, &format!("{loss_name} {norm_name}"));
        }
    }
}
