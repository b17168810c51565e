//! Laws that whole fits obey, on seeded random tables.

use momfit::Method::{Auto, Erm, Mom, MomGda, Tournament};
use momfit::faer::Mat;
use momfit::{Dense, Error, Fitter, LossKind, Method, Penalty, Settings};
use momfit_sim::Task;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// Every method, the usual ones more often.
const METHODS: &[Method] = &[Auto, Auto, Auto, Erm, Erm, Mom, Tournament, MomGda];
/// `mom-gda` follows one block at a time, so that rounding can send it down another random path.
const STEADY: &[Method] = METHODS.split_last().unwrap().1;
const SMOOTH: &[LossKind] = &[LossKind::Huber, LossKind::Squared, LossKind::Logistic];
/// The penalties that scale columns one by one, and take them in any order.
const COLUMNWISE: &[Penalty] =
    &[Penalty::L1, Penalty::Slope, Penalty::Group, Penalty::SparseGroup, Penalty::L2];

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}

fn settings(
    methods: &'static [Method],
    losses: &'static [LossKind],
    penalties: &'static [Penalty],
) -> impl Strategy<Value = Settings> {
    (select(methods), select(losses), select(penalties))
        .prop_map(|(method, loss, penalty)| penalized(by(method, loss), penalty, 6))
}

/// 80 rows and 6 columns, with three wrong targets.
fn table(seed: u64, loss: LossKind) -> Table {
    let mut table = Table::gaussian(80, 6, seed);
    (0..3).for_each(|i| table.y[i] *= -4.0);
    table.for_loss(loss)
}

/// Any finite number, with the awkward ones common.
fn awkward() -> impl Strategy<Value = f64> {
    prop_oneof![
        6 => -3.0..3.0,
        4 => select(&[0.0, 0.0, 1.0, -1.0][..]),
        1 => select(&[1e300, -1e300, 1e-300, 1e120, 1e-9, f64::MAX, f64::MIN][..]),
    ]
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn reordering_columns_reorders_the_coefficients(settings in settings(STEADY, SMOOTH, COLUMNWISE), seed: u64) {
        let table = table(seed, settings.loss);
        let reversed = Table::new(Mat::from_fn(80, 6, |i, j| table.x[(i, 5 - j)]), table.y.clone());
        let mut slopes = reversed.fit(&settings).predictor.coefficients;
        slopes.reverse();
        assert_near(&slopes, &table.fit(&settings).predictor.coefficients, 1e-3, &name(&settings));
    }

    #[test]
    fn shifting_a_column_moves_only_the_intercept(
        settings in settings(STEADY, SMOOTH, Penalty::ALL), seed: u64, shift in -1e6..1e6,
    ) {
        let table = table(seed, settings.loss);
        let mut shifted = table.clone();
        (0..80).for_each(|i| shifted.x[(i, 1)] += shift);
        let (moved, fit) = (shifted.fit(&settings), table.fit(&settings));
        assert_near(&moved.predictor.coefficients, &fit.predictor.coefficients, 1e-3, &name(&settings));
        assert_near(&shifted.predictions(&moved), &table.predictions(&fit), 1e-2, &name(&settings));
    }

    #[test]
    fn rescaling_the_target_rescales_the_answer(
        settings in settings(STEADY, &LossKind::ALL[..4], Penalty::ALL), seed: u64, power in -200..200,
    ) {
        let (table, unit) = (table(seed, settings.loss), 3.0 * 10f64.powi(power));
        let scaled = Table::new(table.x.clone(), table.y.iter().map(|y| y * unit)).fit(&settings);
        let slopes: Vec<f64> = scaled.predictor.coefficients.iter().map(|slope| slope / unit).collect();
        let fit = table.fit(&settings);
        assert_near(&slopes, &fit.predictor.coefficients, 1e-3, &name(&settings));
        prop_assert_eq!(scaled.outliers, fit.outliers);
    }

    #[test]
    fn rescaling_a_column_rescales_its_coefficient(
        settings in settings(STEADY, SMOOTH, COLUMNWISE), seed: u64, power in -200..200,
    ) {
        let (table, unit) = (table(seed, settings.loss), 3.0 * 10f64.powi(power));
        let mut scaled = table.clone();
        (0..80).for_each(|i| scaled.x[(i, 0)] *= unit);
        let mut slopes = scaled.fit(&settings).predictor.coefficients;
        slopes[0] *= unit;
        assert_near(&slopes, &table.fit(&settings).predictor.coefficients, 1e-3, &name(&settings));
    }

    #[test]
    fn every_layout_gives_one_fit(settings in settings(METHODS, SMOOTH, Penalty::ALL), seed: u64) {
        let mut table = table(seed, settings.loss);
        // From a full column to one that is nearly empty.
        table.x = Mat::from_fn(80, 6, |i, j| if (i + j) % (j + 1) == 0 { table.x[(i, j)] + 1.0 } else { 0.0 });
        let settings = Settings { max_iterations: Some(200), ..settings };
        let (transposed, expected) = (table.x.transpose().to_owned(), table.fit(&settings).predictor);
        let by_rows = Fitter::new(&settings).fit(table.data(&Dense::new(transposed.transpose()))).unwrap();
        // The games of the papers' methods would magnify any difference, so they must have none.
        let tolerance = if matches!(settings.method, Auto | Erm) { 1e-3 } else { 0.0 };
        for fit in [by_rows, table.fit_sparse(&settings)] {
            assert_near(&fit.predictor.coefficients, &expected.coefficients, tolerance, &name(&settings));
        }
    }

    #[test]
    fn a_tenth_of_wild_rows_costs_little(seed: u64, power in 0..=300, labels: bool, is_mixed: bool) {
        let (task, loss) = if labels { (Task::Classification, LossKind::Logistic) } else { (Task::Regression, LossKind::Huber) };
        let scenario = momfit_sim::Scenario { task, ..scenario("gauss", (300, 20, 5)) };
        let data = scenario.generate(seed).unwrap();
        let (mut table, mut draw) = (Table::of(&data), Draws::new(seed));
        let mut wild = || draw.normal() * 10f64.powf(f64::from(power) * if is_mixed { draw.uniform() } else { 1.0 });
        for i in 0..30 {
            (0..20).for_each(|j| table.x[(i, j)] = wild());
            table.y[i] = wild();
        }
        let table = table.for_loss(loss);
        let error = |table: &Table, settings| scenario.error(&data, &table.fit(&settings).predictor.coefficients);
        // The best of a grid of plain fits to the clean rows.
        let clean = table.rows(&Vec::from_iter(30..300));
        let at = |k| error(&clean, Settings { delta: Some(1.345), tolerance: 1e-5, ..plain(loss, 0.2 * 0.6f64.powi(k)) });
        let oracle = (0..10).map(at).fold(f64::INFINITY, f64::min);
        let ratio = error(&table, by(Auto, loss)) / oracle;
        prop_assert!(ratio < 3.0, "{ratio}");
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn no_input_gives_a_panic_or_a_nan(
        settings in settings(METHODS, LossKind::ALL, Penalty::ALL),
        cells in prop::collection::vec(awkward(), 7..140),
        standardize: bool,
        intercept: bool,
        lambda in prop::option::weighted(0.3, 0.0..1.0),
    ) {
        let n = cells.len() / 7;
        let table = Table::new(Mat::from_fn(n, 6, |i, j| cells[7 * i + j]), (0..n).map(|i| cells[7 * i + 6]));
        let settings = Settings { standardize, intercept, lambda, max_iterations: Some(100), ..settings };
        let table = table.for_loss(settings.loss);
        match table.try_fit(&settings) {
            Ok(fit) => table.assert_sound(&fit, &settings),
            Err(error) => prop_assert!(
                matches!(error, Error::Classes { .. } | Error::Data(momfit::solve::SolveError::Overflow)),
                "{}: {error}", name(&settings)
            ),
        }
    }
}

#[test]
fn every_pair_converges_within_its_tolerance() {
    for &loss in LossKind::ALL {
        for &penalty in Penalty::ALL {
            let settings = penalized(by(Auto, loss), penalty, 6);
            let fit = table(1, loss).fit(&settings);
            assert!(fit.converged(), "{}: {:?}", name(&settings), fit.status);
            assert!(
                fit.dual_gap.unwrap() <= 1.01 * settings.tolerance * fit.objective,
                "{}",
                name(&settings)
            );
            let slopes = &fit.predictor.coefficients;
            assert_near(&[slopes[1] / slopes[0]], &[-0.5], 0.35, &name(&settings));
        }
    }
}
