//! Minmax MOM by depth weights and by descent-ascent, against ERM and a known truth.

use std::ops::ControlFlow;

use faer::MatRef;
use momfit_loss::{Absolute, Huber, Logistic, Loss, Squared};
use momfit_median::MedianError;
use momfit_norm::{L1, Norm, Slope, TotalVariation};
use momfit_sim::{Dataset, Scenario, Task};
use momfit_solve::{
    Control, Dense, Descent, DescentAscent, Minmax, Problem, Progress, ProxNewton, SolveError,
    Solver, Status, Step,
};

fn generate(name: &str, task: Task) -> Dataset {
    Scenario { n: 400, p: 20, s: 4, task, ..name.parse().unwrap() }.generate(0).unwrap()
}

fn design(data: &Dataset) -> Dense<'_> {
    Dense::new(MatRef::from_column_major_slice(&data.x, data.n, data.p))
}

fn erm_error(data: &Dataset, loss: &dyn Loss, lambda: f64) -> f64 {
    let (design, norm) = (design(data), L1::default());
    let problem = Problem::new(&design, &data.y, loss, &norm, lambda);
    data.error(&ProxNewton.solve(&problem, None, &Control::default()).unwrap().coefficients.slopes)
}

#[test]
fn one_block_is_erm() {
    let data = generate("t2+shift10", Task::Regression);
    let (design, loss, norm) = (design(&data), Huber::new(1.0).unwrap(), Slope::new(data.p));
    let weights: Vec<f64> = (0..data.n).map(|row| (row % 3) as f64).collect();
    let problem = Problem::new(&design, &data.y, &loss, &norm, 0.05);
    let (problem, control) = (Problem { weights: Some(&weights), ..problem }, Control::default());
    let optimum = ProxNewton.solve(&problem, None, &control).unwrap().objective;
    let result = Minmax::new(1).solve(&ProxNewton, &problem, &control).unwrap();
    assert!((problem.objective(&result.solution.coefficients) / optimum - 1.0).abs() < 1e-6);
    assert_eq!(result.margin, 0.0);
}

#[test]
fn depth_weights_leave_out_gross_rows() {
    let losses: [&dyn Loss; 3] = [&Huber::new(1.345).unwrap(), &Squared, &Absolute];
    for (name, loss) in ["gauss+spike5", "gauss+shift5", "gauss+cell5"].into_iter().zip(losses) {
        let ratio = |seed| {
            let data =
                Scenario { n: 400, p: 20, s: 4, ..name.parse().unwrap() }.generate(seed).unwrap();
            let (design, norm) = (design(&data), L1::default());
            let problem = Problem::new(&design, &data.y, loss, &norm, 0.04);
            // As many rounds as a final fit has; the default is the short game of a pilot.
            // Far cells in every true column bend the opening to 0, and call for leverage weights.
            let squares = |i: usize| data.x[i..].iter().step_by(data.n).map(|x| x * x).sum::<f64>();
            let bounds: Vec<f64> = (0..data.n).map(|i| (80.0 / squares(i)).min(1.0)).collect();
            let leverage = (name == "gauss+cell5").then_some(&bounds[..]);
            let minmax = Minmax { rounds: 31, leverage, ..Minmax::new(50) };
            let result = minmax.solve(&ProxNewton, &problem, &Control::default()).unwrap();
            let error = data.error(&result.solution.coefficients.slopes);

            let bad_weight: f64 =
                (0..data.n).filter(|&i| data.corrupted[i]).map(|i| result.weights[i]).sum();
            // The bad rows are 5% of all. The difference of two squared losses is the residual times
            // the difference of the predictions, which is near 0 for some rows in every round. So by
            // the estimator's own definition, a row shifted by 10 scales is central a quarter as
            // often as a clean one, and only rows that are far out lose all of their depth.
            let most = if name == "gauss+shift5" { 0.02 } else { 0.005 };
            assert!(bad_weight < most * result.weights.iter().sum::<f64>(), "{name}: {bad_weight}");
            assert!(result.solution.converged(), "{name}, seed {seed}");
            let margin = result.margin / result.solution.objective;
            assert!(margin < 0.1, "{name}, seed {seed}: {margin}, at the error {error}");
            error / erm_error(&data.clean(), loss, 0.04)
        };
        // The blocks are random, so one draw says little: its ratio ranges from 0.9 to 2.
        let mut ratios: Vec<f64> = (0..9).map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        assert!(ratios[4] < 1.5 && ratios[8] < 3.0, "{name}: {ratios:?}");
    }
}

#[test]
fn the_weight_of_shifted_rows_falls_with_their_shift() {
    let mut data = generate("gauss", Task::Regression);
    data.y[..20].iter_mut().for_each(|y| *y += 50.0);
    let (design, norm) = (design(&data), L1::default());
    let problem = Problem::new(&design, &data.y, &Squared, &norm, 0.04);
    let minmax = Minmax { rounds: 31, ..Minmax::new(50) };
    let weights = minmax.solve(&ProxNewton, &problem, &Control::default()).unwrap().weights;
    let share = weights[..20].iter().sum::<f64>() / weights.iter().sum::<f64>();
    assert!(share < 0.005, "{share}");
}

#[test]
fn targets_near_the_largest_number_are_survived() {
    let mut data = generate("gauss", Task::Regression);
    data.y[..20].fill(1e300);
    let (design, norm) = (design(&data), L1::default());
    for loss in [&Huber::new(1.345).unwrap() as &dyn Loss, &Squared] {
        let problem = Problem::new(&design, &data.y, loss, &norm, 0.04);
        let result = Minmax::new(50).solve(&ProxNewton, &problem, &Control::default()).unwrap();
        assert!(data.error(&result.solution.coefficients.slopes) < 0.4);
        assert_eq!(result.depths[..20], [0.0; 20]);
    }
}

#[test]
fn the_baseline_reaches_the_convex_optimum() {
    let (real, labels) = (generate("ar", Task::Regression), generate("ar", Task::Classification));
    let cases: [(&Dataset, &dyn Loss, &dyn Norm, f64); 3] = [
        (&real, &Huber::new(1.0).unwrap(), &TotalVariation::anchored(), 1e-6),
        (&labels, &Logistic, &Slope::new(20), 1e-6),
        (&real, &Absolute, &L1::default(), 1e-3),
    ];
    for (data, loss, norm, tolerance) in cases {
        let (design, control) = (design(data), Control::default());
        let problem = Problem { ridge: 0.01, ..Problem::new(&design, &data.y, loss, norm, 0.02) };
        let optimum = ProxNewton.solve(&problem, None, &control).unwrap().objective;
        let descent = DescentAscent::baseline().solve(&problem, &control).unwrap();
        let excess = problem.objective(&descent.coefficients) / optimum - 1.0;
        assert!(excess < tolerance, "{excess}");
    }
}

#[test]
fn descent_ascent_survives_outliers_whatever_its_first_block() {
    let data = generate("gauss+spike5", Task::Regression);
    let (design, loss, norm) = (design(&data), Huber::new(1.345).unwrap(), L1::default());
    let problem = Problem::new(&design, &data.y, &loss, &norm, 0.03);
    let clean = erm_error(&data.clean(), &loss, 0.03);
    // A third of the blocks hold an outlier, so some of these seeds begin with one.
    for seed in 0..8 {
        let algorithm = DescentAscent { seed, iterations: 600, ..DescentAscent::new(50) };
        let descent = algorithm.solve(&problem, &Control::default()).unwrap();
        let error = data.error(&descent.coefficients.slopes);
        assert!(error < 2.0 * clean, "seed {seed}: {error} against {clean}");
    }
    assert!(erm_error(&data, &loss, 0.03) > 3.0 * clean);
}

#[test]
fn a_run_that_an_outlier_has_thrown_far_has_not_settled() {
    let data = generate("gauss+spike5", Task::Regression);
    let (design, loss, norm) = (design(&data), Huber::new(1.345).unwrap(), L1::default());
    let problem = Problem::new(&design, &data.y, &loss, &norm, 0.03);
    let run = |seed| {
        let (step, iterations) = (Step::Constant(0.02), 200);
        let algorithm = DescentAscent { blocks: 50, step, iterations, seed };
        algorithm.solve(&problem, &Control::default()).unwrap()
    };
    let is_thrown = |descent: &Descent| data.error(&descent.coefficients.slopes) > 10.0;
    let thrown: Vec<Descent> = (0..8).map(run).filter(is_thrown).collect();
    assert!(!thrown.is_empty() && thrown.iter().all(|run| run.status == Status::IterationLimit));
}

#[test]
fn bad_settings_and_cancellation_are_errors() {
    let data = generate("gauss", Task::Regression);
    let (design, norm, control) = (design(&data), L1::default(), Control::default());
    let problem = Problem::new(&design, &data.y, &Squared, &norm, 0.03);
    for blocks in [0, 401] {
        let expected = SolveError::Median(MedianError::BlockCount { blocks, rows: 400 });
        assert_eq!(
            Minmax::new(blocks).solve(&ProxNewton, &problem, &control),
            Err(expected.clone())
        );
        assert_eq!(DescentAscent::new(blocks).solve(&problem, &control), Err(expected));
    }
    let wild = DescentAscent { step: Step::Constant(50.0), ..DescentAscent::new(5) };
    assert_eq!(wild.solve(&problem, &control), Err(SolveError::Diverged { step: 50.0 }));

    let stop = |_: &Progress<'_>| ControlFlow::Break(());
    let control = Control { observer: Some(&stop), ..control };
    assert_eq!(Minmax::new(5).solve(&ProxNewton, &problem, &control), Err(SolveError::Cancelled));
    assert_eq!(DescentAscent::new(5).solve(&problem, &control), Err(SolveError::Cancelled));
}
