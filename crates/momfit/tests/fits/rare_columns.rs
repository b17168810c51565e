//! Columns with about ten entries each, among many others.

use momfit::faer::Mat;
use momfit::{Fit, Fitter, LossKind, Method, Penalty, Settings};

use crate::support::*;

const ROWS: usize = 1500;
const COLUMNS: usize = 1000;

/// The columns that have an effect, each in a group of its own.
const TRUE: [usize; 6] = [0, 10, 20, 30, 40, 50];

/// Rare columns with these `entries`, of which the [`TRUE`] ones have `effect`, and noise of size 1.
/// Every row whose number is a multiple of `period` is 50 too high.
fn table(entries: fn(&mut Draws) -> f64, effect: f64, period: usize) -> Table {
    let (mut draw, mut x) = (Draws::new(0), Mat::zeros(ROWS, COLUMNS));
    for column in (0..COLUMNS).flat_map(|column| [column; 10]) {
        x[((draw.uniform() * ROWS as f64) as usize, column)] = entries(&mut draw);
    }
    let signal = |i: usize| effect * TRUE.iter().map(|&j| x[(i, j)]).sum::<f64>();
    let shift = |i: usize| if i.is_multiple_of(period) { 50.0 } else { 0.0 };
    let y: Vec<f64> = (0..ROWS).map(|i| signal(i) + draw.normal() + shift(i)).collect();
    Table::new(x, y)
}

fn sparse_fit(table: &Table, settings: &Settings) -> Fit {
    table.with_sparse(|design| Fitter::new(settings).fit(table.data(design)).unwrap())
}

/// Least squares on ten rows errs by about a third.
#[track_caller]
fn assert_recovers(fit: &Fit, effect: f64, period: usize, context: &str) {
    for (j, slope) in fit.predictor.coefficients.iter().enumerate() {
        let truth = if TRUE.contains(&j) { effect } else { 0.0 };
        assert!((slope - truth).abs() < 2.0, "{context}: column {j} has {slope}");
    }
    let wrong = (0..ROWS).filter(|&i| fit.outliers[i] != i.is_multiple_of(period)).count();
    assert!(wrong < ROWS / 100, "{context}: {wrong} wrong flags");
}

#[test]
fn large_effects_are_found_under_every_norm_that_selects() {
    let table = table(Draws::normal, 30.0, 20);
    for penalty in [Penalty::L1, Penalty::Slope, Penalty::Group, Penalty::SparseGroup] {
        let settings = penalized(auto(), penalty, COLUMNS);
        assert_recovers(&sparse_fit(&table, &settings), 30.0, 20, &name(&settings));
    }
    assert_recovers(&table.fit(&auto()), 30.0, 20, "dense");
}

#[test]
fn indicators_take_their_effects_and_no_outliers() {
    // With a quarter of the rows shifted, a few columns hold little else.
    assert_recovers(&sparse_fit(&table(|_| 1.0, 15.0, 4), &auto()), 15.0, 4, "indicators");
}

#[test]
fn a_rare_column_can_overturn_labels() {
    let (mut table, mut draw) = (table(|_| 1.0, 0.0, 1), Draws::new(1));
    for i in 0..ROWS {
        table.x[(i, 1)] = draw.normal();
        let is_marked = TRUE.iter().any(|&j| table.x[(i, j)] > 0.0);
        let is_positive = is_marked || 3.0 * table.x[(i, 1)] + draw.normal() > 4.0;
        table.y[i] = if is_positive != (i % 50 == 0) { 1.0 } else { -1.0 };
    }
    let fit = sparse_fit(&table, &by(Method::Auto, LossKind::Logistic));
    let predictions = table.predictions(&fit);
    let marked = (0..ROWS).filter(|&i| TRUE.iter().any(|&j| table.x[(i, j)] > 0.0));
    let share = mean(marked.map(|i| f64::from(predictions[i] > 0.0)));
    assert!(share > 0.85, "{share}");
}

#[test]
fn a_rare_indicator_keeps_its_effect_under_every_norm() {
    for (seed, &penalty) in (0..).zip(Penalty::ALL) {
        let mut table = Table::gaussian(40, 8, seed);
        for i in 0..40 {
            table.x[(i, 3)] = f64::from(i % 9 == 1);
            table.y[i] += 25.0 * table.x[(i, 3)];
        }
        let slope = table.fit(&penalized(auto(), penalty, 8)).predictor.coefficients[3];
        assert!((slope - 25.0).abs() < 1.5, "{penalty}: {slope}");
    }
}

/// A table in which only these rows have column 3, with these effects.
fn marked(effects: &[(usize, f64)]) -> Table {
    let mut table = Table::gaussian(200, 6, 0);
    (0..200).for_each(|i| table.x[(i, 3)] = 0.0);
    for &(i, effect) in effects {
        table.x[(i, 3)] = 1.0;
        table.y[i] = 2.0 * table.x[(i, 0)] - table.x[(i, 1)] + effect;
    }
    table
}

#[test]
fn two_rows_that_differ_by_noise_show_an_effect() {
    // They lie 1.5 noise scales to either side of it.
    let slope = marked(&[(10, 8.25), (20, 9.75)]).fit(&auto()).predictor.coefficients[3];
    assert!((slope - 9.0).abs() < 1.0, "{slope}");
}

#[test]
fn the_path_starts_at_the_null_model_beside_a_clear_rare_effect() {
    let path = marked(&Vec::from_iter((0..20).map(|i| (i, 9.0)))).fit(&auto()).path;
    assert!(path[0].support.is_empty() && path[1].support.contains(&3));
    assert!(path.is_sorted_by(|a, b| a.lambda >= b.lambda));
}
