//! What a session remembers never changes an answer.

use momfit_solve::{Control, Dense, Problem, ProxNewton, Solver};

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
