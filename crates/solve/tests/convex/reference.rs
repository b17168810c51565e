//! Optima from CVXPY with Clarabel; `reference/generate.py` makes them.

use momfit_laws::Required;
use momfit_loss::{Loss, Target};
use momfit_norm::{Fused, Group, L1, Norm, Nuclear, SparseGroup};
use momfit_solve::faer::Mat;
use momfit_solve::{Control, Dense, Design, Problem, ProxNewton, Solver, Sparse};
use serde_json::Value;

use crate::common::{assert_close, compress, losses, norms, solve};

fn reference() -> Value {
    serde_json::from_str(include_str!("../reference/optima.json")).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|x| x.as_f64().unwrap()).collect()
}

fn norm_of(case: &Value, p: usize) -> Box<dyn Norm> {
    let groups =
        || Group::new(&numbers(&case["groups"]).iter().map(|&g| g as usize).collect::<Vec<_>>());
    let ratio = || case["l1_ratio"].as_f64().unwrap();
    match case["penalty"].as_str().unwrap() {
        "l1" if case["penalty_weights"].is_array() => {
            Box::new(L1::weighted(numbers(&case["penalty_weights"])).unwrap())
        }
        "group" => Box::new(groups()),
        "sparse-group" => Box::new(SparseGroup::new(groups(), ratio()).unwrap()),
        "fused" => Box::new(Fused::new(p, ratio()).unwrap()),
        "nuclear" => Box::new(Nuclear::new(4, p / 4)),
        name => norms(p).into_iter().find(|norm| norm.0 == name).unwrap().1,
    }
}

/// Shows each fit: its matrix, its problem on that dense matrix, its optimum and its name.
fn for_each_fit(check: impl Fn(&Mat<f64>, Problem<'_>, f64, &str)) {
    let reference = reference();
    let fits = reference["fits"].as_array().unwrap();
    assert_eq!(fits.len(), 120);
    for case in fits {
        let data = &reference["data"][case["data"].as_str().unwrap()];
        let rows: Vec<_> = data["x"].as_array().unwrap().iter().map(numbers).collect();
        let x = Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]);
        let loss = losses().into_iter().find(|loss| case["loss"] == loss.0).unwrap().1;
        let targets = numbers(&data[if loss.target() == Target::Label { "labels" } else { "y" }]);
        let (design, norm, weights) =
            (Dense::new(x.as_ref()), norm_of(case, x.ncols()), numbers(&data["weights"]));
        let problem =
            Problem::new(&design, &targets, &*loss, &*norm, case["lambda"].as_f64().unwrap());
        let name = format!("{} {} {}", case["data"], case["loss"], case["penalty"]);
        check(
            &x,
            Problem { weights: Some(&weights), ..problem },
            case["objective"].as_f64().unwrap(),
            &name,
        );
    }
}

fn assert_optimal(problem: &Problem<'_>, optimum: f64, name: &str) {
    let solution = solve(problem);
    assert!(solution.converged(), "{name}: {solution:?}");
    assert_close(problem.objective(&solution.coefficients), optimum, 1e-6, name);
    assert_close(solution.objective, optimum, 1e-6, name);
}

#[test]
fn every_layout_reaches_the_optimum() {
    for_each_fit(|x, problem, optimum, name| {
        let (transposed, by_columns) = (x.transpose().to_owned(), compress(x));
        let by_rows = compress(&transposed);
        let designs: [&dyn Design; 4] = [
            problem.design,
            &Dense::new(transposed.transpose()),
            &Sparse::from_columns(by_columns.as_ref()).unwrap(),
            &Sparse::from_rows(by_rows.as_ref().transpose()).unwrap(),
        ];
        designs
            .into_iter()
            .for_each(|design| assert_optimal(&Problem { design, ..problem }, optimum, name));
    });
}

#[test]
fn the_required_methods_are_enough() {
    for_each_fit(|_, problem, optimum, name| {
        let (loss, norm): (&dyn Loss, &dyn Norm) =
            (&Required(problem.loss), &Required(problem.norm));
        assert_optimal(&Problem { loss, norm, ..problem }, optimum, name);
    });
}

#[test]
fn the_gap_bounds_the_excess_at_every_step() {
    for_each_fit(|_, problem, optimum, name| {
        for max_iterations in [0, 1, 2, 3, 5, 8, 13, 21, 34] {
            let control = Control { max_iterations, ..Control::default() };
            let solution = ProxNewton.solve(&problem, None, &control).unwrap();
            let excess = problem.objective(&solution.coefficients) - optimum;
            assert!(
                solution.dual_gap >= excess - 1e-9 * optimum,
                "{name}: excess {excess}, {solution:?}"
            );
            assert_eq!(
                solution.converged(),
                solution.dual_gap <= control.tolerance * solution.objective,
                "{name}"
            );
        }
    });
}

#[test]
fn proxes_match() {
    let reference = reference();
    let cases = reference["proxes"].as_array().unwrap();
    assert_eq!(cases.len(), 40);
    for case in cases {
        let (input, step) = (numbers(&case["input"]), case["step"].as_f64().unwrap());
        let (norm, mut x) = (norm_of(case, input.len()), input.clone());
        norm.prox(&mut x, step);
        let distance: f64 = x.iter().zip(&input).map(|(x, v)| (x - v).powi(2)).sum();
        let name = case["penalty"].to_string();
        assert_close(
            0.5 * distance + step * norm.value(&x),
            case["objective"].as_f64().unwrap(),
            1e-6,
            &name,
        );
    }
}
