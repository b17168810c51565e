//! Errors, statuses and cancellation.

use std::ops::ControlFlow;

use momfit_loss::{Logistic, Squared};
use momfit_norm::{L1, Slope};
use momfit_solve::faer::{Mat, mat};
use momfit_solve::{
    Control, Dense, Design, Problem, Progress, ProxNewton, SolveError, Solver, Sparse, Status,
};

use crate::common::{Data, compress, losses, norms, solve};

fn error_of(problem: &Problem<'_>) -> SolveError {
    ProxNewton.solve(problem, None, &Control::default()).unwrap_err()
}

#[test]
fn bad_input_is_named() {
    let (data, norm) = (Data::new(3, 4, 1), L1::default());
    let design = Dense::new(data.x.as_ref());
    let good = Problem::new(&design, &data.y, &Squared, &norm, 0.1);
    assert_eq!(
        error_of(&Problem { targets: &[1.0], ..good }),
        SolveError::Shape { what: "targets", expected: 3, found: 1 }
    );
    assert!(matches!(
        error_of(&Problem { lambda: -2.0, ..good }),
        SolveError::Setting { name: "lambda", value: -2.0, .. }
    ));
    assert!(matches!(
        error_of(&Problem { ridge: f64::NAN, ..good }),
        SolveError::Setting { name: "ridge", .. }
    ));
    assert!(matches!(
        error_of(&Problem { targets: &[0.0, f64::NAN, 0.0], ..good }),
        SolveError::Target { row: 1, .. }
    ));
    let zero_label = Problem { loss: &Logistic, targets: &[1.0, -1.0, 0.0], ..good };
    assert!(matches!(error_of(&zero_label), SolveError::Target { row: 2, value: 0.0, .. }));
    assert_eq!(
        error_of(&Problem { weights: Some(&[1.0, -3.0, 1.0]), ..good }),
        SolveError::Weight { row: 1, value: -3.0 }
    );
    assert_eq!(error_of(&Problem { weights: Some(&[0.0; 3]), ..good }), SolveError::NoRows);
    assert!(matches!(error_of(&Problem { norm: &Slope::new(5), ..good }), SolveError::Norm(_)));
    assert_eq!(error_of(&Problem { targets: &[1e300, 0.0, -1e300], ..good }), SolveError::Overflow);
}

#[test]
fn an_infinite_entry_is_found_in_any_layout_even_at_weight_zero() {
    let mut data = Data::new(9, 8, 2);
    data.x[(6, 5)] = f64::INFINITY;
    let (transposed, sparse) = (data.x.transpose().to_owned(), compress(&data.x));
    let designs: [&dyn Design; 3] = [
        &Dense::new(data.x.as_ref()),
        &Dense::new(transposed.transpose()),
        &Sparse::from_columns(sparse.as_ref()).unwrap(),
    ];
    let without: Vec<f64> = (0..9).map(|i| f64::from(i != 6)).collect();
    for design in designs {
        for (name, norm) in norms(8) {
            for weights in [None, Some(&without[..])] {
                let problem =
                    Problem { weights, ..Problem::new(design, &data.y, &Squared, &*norm, 1e3) };
                assert_eq!(
                    error_of(&problem),
                    SolveError::NonFinite { row: 6, column: 5, value: f64::INFINITY },
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn an_impossible_tolerance_ends_in_a_stall() {
    let data = Data::new(50, 8, 3);
    let design = Dense::new(data.x.as_ref());
    let control = Control { tolerance: 1e-18, max_iterations: usize::MAX, observer: None };
    for (loss_name, loss) in losses() {
        for (norm_name, norm) in norms(8) {
            let problem = Problem::new(&design, data.targets(&*loss), &*loss, &*norm, 0.05);
            let fit = ProxNewton.solve(&problem, None, &control).unwrap();
            let what = format!("{loss_name} {norm_name}: {fit:?}");
            assert!(fit.iterations < 1000 && fit.dual_gap < 1e-8 * fit.objective, "{what}");
            assert!(
                fit.status == Status::Stalled || fit.dual_gap <= 1e-18 * fit.objective,
                "{what}"
            );
        }
    }
}

#[test]
fn separation_is_named_only_where_no_optimum_exists() {
    let (x, norm) = (mat![[-3.0], [-2.0], [2.0], [3.0]], L1::default());
    let design = Dense::new(x.as_ref());
    let problem = Problem::new(&design, &[-1.0, -1.0, 1.0, 1.0], &Logistic, &norm, 1e-8);
    let fit = solve(&problem);
    // The rows at 2 and -2 set the slope: exp(-2 t) = lambda, up to the rows at 3.
    assert!(
        fit.converged() && (fit.coefficients.slopes[0] + 0.5 * 1e-8_f64.ln()).abs() < 1e-3,
        "{fit:?}"
    );
    assert_eq!(solve(&Problem { lambda: 0.0, ..problem }).status, Status::Separated);
    assert_eq!(
        solve(&Problem { targets: &[1.0; 4], lambda: 0.1, ..problem }).status,
        Status::Separated
    );
    assert!(
        solve(&Problem { targets: &[-1.0, 1.0, -1.0, 1.0], lambda: 0.0, ..problem }).converged()
    );

    // An indicator whose rows all have one label separates those rows alone.
    let data = Data::new(60, 2, 4);
    let x =
        Mat::from_fn(60, 2, |i, j| [data.x[(i, 1)], f64::from(i < 12 && data.labels[i] > 0.0)][j]);
    let fit = solve(&Problem::new(&Dense::new(x.as_ref()), &data.labels, &Logistic, &norm, 0.0));
    assert_eq!(fit.status, Status::Separated);
}

#[test]
fn a_huge_row_is_no_sign_of_separation() {
    let norm = L1::weighted(vec![0.0, 1.0, 1.0, 1.0]).unwrap();
    for seed in 0..40 {
        let mut data = Data::new(41, 4, seed);
        data.x.row_mut(7).fill(3e6);
        let status = |data: &Data| {
            let design = Dense::new(data.x.as_ref());
            solve(&Problem::new(&design, &data.labels, &Logistic, &norm, 0.03)).status
        };
        assert_eq!(status(&data), Status::Converged, "seed {seed}");
        (0..41).for_each(|i| data.x[(i, 0)] = f64::from(i > 30 && data.labels[i] > 0.0));
        assert_eq!(status(&data), Status::Separated, "seed {seed}");
    }
}

#[test]
fn an_observer_cancels() {
    let (data, norm) = (Data::new(50, 8, 5), L1::default());
    let design = Dense::new(data.x.as_ref());
    let at_second_step = |progress: &Progress<'_>| match progress {
        Progress::Step { iteration: 2, .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let control = Control { observer: Some(&at_second_step), ..Control::default() };
    let problem = Problem::new(&design, &data.labels, &Logistic, &norm, 0.01);
    assert_eq!(ProxNewton.solve(&problem, None, &control), Err(SolveError::Cancelled));
}
