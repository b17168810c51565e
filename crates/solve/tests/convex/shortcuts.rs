//! Data large enough for samples of rows and for single precision, and made to mislead both.

use momfit_loss::Loss;
use momfit_norm::Norm;
use momfit_solve::faer::Mat;
use momfit_solve::{Control, Dense, Design, Problem, ProxNewton, Solution, Solver, Sparse};

use crate::common::{Data, assert_close, compress, losses, norms, solve};

/// The optimality conditions, worked out from the entries of `x` by plain loops.
fn assert_optimal(x: &Mat<f64>, problem: &Problem<'_>, solution: &Solution, name: &str) {
    assert!(solution.converged(), "{name}: {}", solution.status);
    let (t, shares) = (&solution.coefficients.slopes, problem.shares());
    let predict = |i: usize| (0..t.len()).map(|j| x[(i, j)] * t[j]).sum::<f64>();
    let predictions: Vec<f64> =
        (0..x.nrows()).map(|i| predict(i) + solution.coefficients.intercept).collect();
    let mut slopes = vec![0.0; x.nrows()];
    problem.loss.derivatives(&predictions, problem.targets, &mut slopes);
    slopes
        .iter_mut()
        .zip(shares)
        .for_each(|(slope, w)| *slope = if w > 0.0 { w * *slope } else { 0.0 });
    let total: f64 = slopes.iter().sum();
    assert!(total.abs() < 1e-6, "{name}: the intercept has the slope {total}");
    // An entry is subtracted, or an offset would magnify what is left of that slope.
    let gradient =
        |j: usize| slopes.iter().enumerate().map(|(i, s)| s * (x[(i, j)] - x[(1, j)])).sum();
    let gradient: Vec<f64> = (0..t.len()).map(gradient).collect();
    let pull: f64 = gradient.iter().zip(t).map(|(g, t)| -g * t).sum();
    assert!(problem.norm.dual(&gradient) <= problem.lambda * 1.001, "{name}");
    assert_close(pull, problem.lambda * problem.norm.value(t), 1e-3, name);
}

/// Each smooth loss with a norm that sweeps by columns, one that sweeps by groups, and one that
/// has no sweep.
fn for_pairs(p: usize, check: impl Fn(&dyn Loss, &dyn Norm, &str)) {
    for (loss_name, loss) in losses().into_iter().filter(|loss| loss.1.is_smooth()) {
        for (name, norm) in
            norms(p).iter().filter(|norm| ["l1", "group", "slope"].contains(&norm.0))
        {
            check(&*loss, &**norm, &format!("{loss_name} {name}"));
        }
    }
}

#[test]
fn a_sample_that_misses_what_matters_changes_no_answer() {
    let n = 20_000;
    let mut data = Data::new(n, 48, 1);
    for i in 0..n {
        // A rare column with a large effect, one that changes its scale, and one with a period.
        data.x[(i, 10)] = if i % 7001 == 300 { 100.0 } else { 0.0 };
        data.x[(i, 11)] *= if (9000..9100).contains(&i) { 100.0 } else { 1.0 };
        data.x[(i, 12)] = f64::from(i % 512 < 256);
        data.y[i] += data.x[(i, 10)] + data.x[(i, 12)];
    }
    data.x.row_mut(5).fill(1e200);
    let weights: Vec<f64> = (0..n).map(|i| f64::from(i != 5) * (1 + i / 5000) as f64).collect();
    let design = Dense::new(data.x.as_ref());
    for_pairs(48, |loss, norm, name| {
        let problem = Problem::new(&design, data.targets(loss), loss, norm, 0.004);
        let problem = Problem { weights: Some(&weights), ..problem };
        assert_optimal(&data.x, &problem, &solve(&problem), name);
    });
}

#[test]
fn columns_beyond_the_range_of_single_precision_are_fitted() {
    for unit in [1e-60, 1.0, 1e60] {
        let mut data = Data::new(300, 80, 2);
        data.x.col_mut(1).iter_mut().for_each(|x| *x += 1e5);
        data.x.col_mut(6).fill(3.0);
        data.x.col_iter_mut().for_each(|column| column.iter_mut().for_each(|x| *x *= unit));
        let design = Dense::new(data.x.as_ref());
        let lambdas = [0.1, 0.08, 0.06, 0.04, 0.03].map(|lambda| lambda * unit);
        for_pairs(80, |loss, norm, name| {
            let problem = Problem::new(&design, data.targets(loss), loss, norm, 0.0);
            let path = ProxNewton.path(&problem, &lambdas, &Control::default()).unwrap();
            for (solution, lambda) in path.iter().zip(lambdas) {
                assert_optimal(&data.x, &Problem { lambda, ..problem }, solution, name);
            }
        });
    }
}

#[test]
fn sparse_columns_are_fitted_beside_full_and_empty_ones() {
    let (n, p) = (512, 1200);
    let mut data = Data::new(n, p, 3);
    for (i, j) in (0..n).flat_map(|i| (4..p).map(move |j| (i, j))) {
        data.x[(i, j)] = f64::from(data.x[(i, j)] > 2.3 && j % 50 > 0);
    }
    let compressed = compress(&data.x);
    let sparse = Sparse::from_columns(compressed.as_ref()).unwrap();
    // Centring makes a column dense.
    let centres: Vec<f64> = (0..p).map(|j| if j == 2 { 0.5 } else { 0.0 }).collect();
    let design = sparse.scaled(&centres, &vec![1.0; p]);
    data.x.col_mut(2).iter_mut().for_each(|x| *x -= 0.5);
    for_pairs(p, |loss, norm, name| {
        let problem = Problem::new(&*design, data.targets(loss), loss, norm, 0.002);
        assert_optimal(&data.x, &problem, &solve(&problem), name);
    });
}

#[test]
fn a_loose_path_on_tall_data_keeps_within_its_gaps() {
    let (n, p) = (6000, 12);
    // Well apart, nearly alike, and alike in all but three rows.
    for (likeness, at_first) in [(0.0, 0.0), (0.999, 0.999), (1.0, 0.0)] {
        let mut data = Data::new(n, p, 4);
        for i in 0..n {
            let share = if i < 3 { at_first } else { likeness };
            data.x[(i, 3)] = share * data.x[(i, 2)] + (1.0 - share) * data.x[(i, 3)];
            data.x[(i, 5)] = 0.1 + 0.7 * f64::from(i % 3 == 0);
        }
        let (design, loss) = (Dense::new(data.x.as_ref()), momfit_loss::Squared);
        let (lambdas, control) = ([0.5, 0.2, 0.1, 0.03, 0.01, 1e-4], Control::default());
        for (name, norm) in norms(p) {
            let problem = Problem::new(&design, &data.y, &loss, &*norm, 0.0);
            let path = ProxNewton.path(&problem, &lambdas, &control.with_tolerance(3e-3)).unwrap();
            for (solution, lambda) in path.iter().zip(lambdas) {
                let problem = Problem { lambda, ..problem };
                let (found, best) = (problem.objective(&solution.coefficients), solve(&problem));
                assert!(solution.converged() && solution.dual_gap <= 3e-3 * found, "{name}");
                assert!(found - best.objective <= solution.dual_gap + 1e-12, "{name}");
                assert_close(solution.objective, found, 1e-5, name);
            }
        }
    }
}

#[test]
fn every_point_of_a_tall_path_is_optimal() {
    let data = Data::new(2500, 48, 5);
    let design = Dense::new(data.x.as_ref());
    let lambdas: Vec<f64> = (0..12).map(|k| 0.1 * 0.7_f64.powi(k)).collect();
    for_pairs(48, |loss, norm, name| {
        let problem = Problem::new(&design, data.targets(loss), loss, norm, 0.0);
        let path = ProxNewton.path(&problem, &lambdas, &Control::default()).unwrap();
        for (solution, &lambda) in path.iter().zip(&lambdas) {
            assert_optimal(&data.x, &Problem { lambda, ..problem }, solution, name);
        }
    });
}

#[test]
fn a_loose_tall_path_needs_no_column_and_no_weight_on_its_first_rows() {
    let (n, control) = (3000, Control::default().with_tolerance(1e-2));
    let weights: Vec<f64> = (0..n).map(|i| f64::from(i >= 2900)).collect();
    for p in [0, 1, 3] {
        let (data, norm) = (Data::new(n, 8, 6), momfit_norm::L1::default());
        let design = Dense::new(data.x.subcols(0, p));
        let problem = Problem::new(&design, &data.y, &momfit_loss::Squared, &norm, 0.1);
        let problem = Problem { weights: Some(&weights), ..problem };
        let path = ProxNewton.path(&problem, &[0.1; 8], &control).unwrap();
        assert_close(path[7].objective, solve(&problem).objective, 1e-2, "loose");
    }
}
