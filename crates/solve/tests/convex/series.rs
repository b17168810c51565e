//! What a session remembers never changes an answer.

use momfit_loss::Squared;
use momfit_solve::{Control, Dense, Design, Problem, ProxNewton, Solver};

use crate::common::{Data, assert_close, losses, norms, solve};

#[test]
fn a_path_equals_its_cold_fits() {
    let data = Data::new(60, 80, 1);
    let (design, lambdas) = (Dense::new(data.x.as_ref()), [1.0, 0.5, 0.3, 0.2, 0.14, 0.1, 0.4]);
    for (loss_name, loss) in losses() {
        for (norm_name, norm) in norms(80).into_iter().filter(|norm| norm.0 != "nuclear") {
            let problem = Problem::new(&design, data.targets(&*loss), &*loss, &*norm, 0.0);
            let path = ProxNewton.path(&problem, &lambdas, &Control::default()).unwrap();
            for (fit, lambda) in path.iter().zip(lambdas) {
                let name = format!("{loss_name} {norm_name} at {lambda}");
                assert!(fit.converged(), "{name}");
                assert_close(
                    fit.objective,
                    solve(&Problem { lambda, ..problem }).objective,
                    1e-6,
                    &name,
                );
            }
        }
    }
}

#[test]
fn anything_may_change_between_solves() {
    let (mut data, other) = (Data::new(200, 24, 2), Data::new(200, 24, 3));
    data.x.row_mut(0).fill(1e4);
    let designs = [Dense::new(data.x.as_ref()), Dense::new(other.x.as_ref())];
    let (losses, norms) = (losses(), norms(24));
    let mut session =
        ProxNewton.session(&Problem::new(&designs[0], &data.y, &*losses[0].1, &*norms[0].1, 0.1));
    let mut last = None;
    for k in 0..70 {
        let (loss, norm) = (&*losses[k / 3 % 6].1, &*norms[k / 7].1);
        let weights: Vec<f64> = (0..200).map(|i| f64::from(i % 5 != k % 5)).collect();
        let problem =
            Problem::new(&designs[usize::from(k % 11 == 10)], data.targets(loss), loss, norm, 0.05);
        let problem = Problem { weights: Some(&weights), intercept: k % 13 != 12, ..problem };
        let fit = session.solve(&problem, last.as_ref(), &Control::default()).unwrap();
        assert_close(fit.objective, solve(&problem).objective, 1e-6, &format!("solve {k}"));
        last = Some(fit.coefficients);
    }
}

/// Large enough for the solver to bound most of the gradient instead of computing it.
#[test]
fn a_long_path_on_wide_data_meets_the_optimality_conditions() {
    let data = Data::new(150, 8000, 4);
    let design = Dense::new(data.x.as_ref());
    let lambdas: Vec<f64> = (0..25).map(|k| 0.93_f64.powi(k)).collect();
    for (name, norm) in norms(8000).into_iter().filter(|norm| norm.1.ignores_signs()) {
        let problem = Problem::new(&design, &data.y, &Squared, &*norm, 0.0);
        let path = ProxNewton.path(&problem, &lambdas, &Control::default()).unwrap();
        for (fit, lambda) in path.iter().zip(&lambdas) {
            let predictions = fit.coefficients.predict(&design);
            let slopes: Vec<f64> =
                predictions.iter().zip(&data.y).map(|(u, y)| (u - y) / 150.0).collect();
            let mut gradient = vec![0.0; 8000];
            design.correlate(&slopes, &mut gradient);
            assert!(
                fit.converged() && norm.dual(&gradient) <= lambda * (1.0 + 1e-5),
                "{name} at {lambda}"
            );
        }
    }
}

/// Tall enough for a squared loss to be solved on the Gram matrix alone.
#[test]
fn a_path_on_tall_data_equals_its_cold_fits() {
    let mut data = Data::new(400, 12, 5);
    data.x.col_mut(7).fill(3.0);
    data.x.col_mut(1).iter_mut().for_each(|x| *x += 50.0);
    let (design, lambdas) = (Dense::new(data.x.as_ref()), [2.0, 1.0, 0.5, 0.2, 0.1, 0.01, 0.0]);
    let weights: Vec<f64> = (0..400).map(|i| f64::from(i % 4)).collect();
    for (k, (name, norm)) in norms(12).into_iter().enumerate() {
        let problem = Problem::new(&design, &data.y, &Squared, &*norm, 0.0);
        let problem = Problem {
            weights: Some(&weights),
            intercept: k % 3 > 0,
            ridge: 0.1 * (k % 2) as f64,
            ..problem
        };
        for (fit, lambda) in
            ProxNewton.path(&problem, &lambdas, &Control::default()).unwrap().iter().zip(lambdas)
        {
            let problem = Problem { lambda, ..problem };
            assert_close(
                problem.objective(&fit.coefficients),
                solve(&problem).objective,
                1e-6,
                name,
            );
            assert_close(fit.objective, problem.objective(&fit.coefficients), 1e-9, name);
        }
    }
}
