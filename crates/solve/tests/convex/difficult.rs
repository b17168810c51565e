//! Data that is awkward for solvers, under every loss and norm. The gap is the judge: the
//! reference tests show that it is a true bound.

use momfit_loss::Hinge;
use momfit_norm::Group;
use momfit_solve::{Control, Dense, Problem, ProxNewton, Solver};

use crate::common::{Data, assert_close, losses, norms, solve};

/// Solves every pair on `data` after `adjust`, and lists those that do not converge.
fn assert_all_converge(data: &Data, adjust: impl Fn(&mut Problem<'_>)) {
    let design = Dense::new(data.x.as_ref());
    let mut failures = Vec::new();
    for (loss_name, loss) in losses() {
        for (norm_name, norm) in norms(data.x.ncols()) {
            let mut problem = Problem::new(&design, data.targets(&*loss), &*loss, &*norm, 0.03);
            adjust(&mut problem);
            let (solution, name) = (solve(&problem), format!("{loss_name} {norm_name}"));
            if !solution.converged() {
                let gap = solution.dual_gap / solution.objective;
                failures.push(format!(
                    "{name}: {} at {gap:.1e} in {}",
                    solution.status, solution.iterations
                ));
            } else if solution.objective > 1e-9 {
                assert_close(
                    solution.objective,
                    problem.objective(&solution.coefficients),
                    1e-7,
                    &name,
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn wide_data() {
    assert_all_converge(&Data::new(30, 120, 1), |_| {});
    assert_all_converge(&Data::new(30, 60, 2), |problem| problem.lambda = 1e-4);
}

#[test]
fn no_intercept_ridge_and_no_penalty() {
    let data = Data::new(80, 12, 3);
    assert_all_converge(&data, |problem| problem.intercept = false);
    assert_all_converge(&data, |problem| problem.ridge = 0.1);
    assert_all_converge(&data, |problem| (problem.ridge, problem.lambda) = (1e-6, 0.0));
    assert_all_converge(&data, |problem| problem.lambda = 0.0);
    assert_all_converge(&data, |problem| problem.lambda = 1e6);
}

#[test]
fn a_hard_margin_takes_few_steps_from_a_warm_start() {
    let data = Data::new(240, 100, 8);
    let (design, norm) =
        (Dense::new(data.x.as_ref()), Group::new(&Vec::from_iter((0..100).map(|j| j / 10))));
    let problem = Problem::new(&design, &data.labels, &Hinge, &norm, 1e-5);
    let start = solve(&problem).coefficients;
    let fold: Vec<f64> = (0..240).map(|i| f64::from(i % 5 > 0)).collect();
    let problem = Problem { weights: Some(&fold), ..problem };
    let fit = ProxNewton.solve(&problem, Some(&start), &Control::default()).unwrap();
    assert!(fit.converged() && fit.iterations < 60, "{} steps", fit.iterations);
}

#[test]
fn one_huge_row() {
    let mut data = Data::new(41, 8, 4);
    data.x.row_mut(7).fill(1e5);
    assert_all_converge(&data, |_| {});
}

/// Columns scaled from `10^-digits` to `10^digits`.
fn of_scales(digits: f64, seed: u64) -> Data {
    let mut data = Data::new(60, 8, seed);
    for (j, share) in [-1.0, 1.0, 0.0, 0.5, -0.5, 0.75, -0.25, 0.25].into_iter().enumerate() {
        data.x.col_mut(j).iter_mut().for_each(|x| *x *= 10.0_f64.powf(share * digits));
    }
    data
}

#[test]
fn columns_of_very_different_scales() {
    for (digits, seed) in [(4.0, 5), (8.0, 5), (8.0, 6), (8.0, 7)] {
        assert_all_converge(&of_scales(digits, seed), |_| {});
    }
}

#[test]
fn kinks_are_placed_at_any_scales_and_beside_any_row() {
    let flat = ["l1", "weighted l1", "tv", "tv-free", "fused"];
    for seed in 0..30 {
        let mut huge = Data::new(41, 8, seed);
        huge.x.row_mut(7).fill(1e8);
        for data in [of_scales(8.0, seed), huge] {
            let design = Dense::new(data.x.as_ref());
            for (loss_name, loss) in losses().iter().filter(|(_, loss)| !loss.is_smooth()) {
                for (name, norm) in norms(8).iter().filter(|(name, _)| flat.contains(name)) {
                    let targets = data.targets(&**loss);
                    let fit = solve(&Problem::new(&design, targets, &**loss, &**norm, 0.03));
                    assert!(fit.converged(), "{loss_name} {name}, seed {seed}: {fit:?}");
                }
            }
        }
    }
}

#[test]
fn constant_repeated_and_offset_columns() {
    let mut data = Data::new(50, 8, 6);
    for i in 0..50 {
        (data.x[(i, 4)], data.x[(i, 5)], data.x[(i, 6)]) = (7.0, 0.0, data.x[(i, 0)]);
        data.x[(i, 2)] += 1e4;
    }
    assert_all_converge(&data, |_| {});
    assert_all_converge(&data, |problem| problem.lambda = 0.0);
}

#[test]
fn ties_everywhere() {
    let mut data = Data::new(100, 12, 7);
    data.x
        .col_iter_mut()
        .for_each(|column| column.iter_mut().for_each(|x| *x = f64::from(*x > 0.5)));
    data.y.iter_mut().for_each(|y| *y = (*y / 3.0).round().max(0.0));
    assert_all_converge(&data, |_| {});
    assert_all_converge(&data, |problem| problem.lambda = 1e-3);
}
