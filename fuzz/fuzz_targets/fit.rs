//! A small whole fit, with any method, loss and penalty, on any finite numbers.
#![no_main]

use momfit::faer::MatRef;
use momfit::solve::{Coefficients, Problem};
use momfit::{Data, Dense, Fit, Fitter, LossKind, Method, Penalty, Settings};
use momfit_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (p, n) = (input.length(4), input.length(20));
    let settings = settings(&mut input, p);
    // Half of the inputs keep to ordinary numbers, on which the optimum can be checked.
    let is_wild = input.flag();
    let number = if is_wild { Input::wild_number } else { Input::number };
    let (entries, mut targets) = (input.list(n * p, number), input.list(n, number));
    if settings.loss.classifies() {
        targets.iter_mut().for_each(|y| *y = if *y > 0.0 { 1.0 } else { -1.0 });
    }
    let weights = input.flag().then(|| input.weights(n));
    let design = Dense::new(MatRef::from_row_major_slice(&entries, n, p));
    let data = Data { design: &design, targets: &targets, weights: weights.as_deref() };
    if std::env::var_os("RUST_FUZZ_VERBOSE").is_some() {
        eprintln!("{settings:?}\nrows: {entries:?}\ntargets: {targets:?}\nweights: {weights:?}");
    }

    // A typed error is a right answer to bad input.
    let Ok(fit) = Fitter::new(&settings).fit(data) else { return };
    let mut fitted =
        fit.predictor.coefficients.iter().chain([&fit.predictor.intercept, &fit.lambda]);
    assert!(fitted.all(|x| x.is_finite()), "{fit:?}");
    let mut reported = fit.outlier_scores.iter().chain(&fit.residuals).chain([&fit.objective]);
    assert!(reported.all(|x| !x.is_nan()), "{fit:?}");
    assert!(fit.dual_gap.is_none_or(|gap| gap >= 0.0), "{fit:?}");
    if settings.method == Method::Erm && !settings.standardize && fit.converged() && !is_wild {
        check_optimum(&settings, data, &fit);
    }
});

fn settings(input: &mut Input, p: usize) -> Settings {
    Settings {
        method: input.choose(Method::ALL),
        loss: input.choose(LossKind::ALL),
        penalty: input.choose(Penalty::ALL),
        lambda: input.flag().then(|| input.weight() / 8.0),
        ridge: if input.flag() { input.weight() } else { 0.0 },
        blocks: input.flag().then(|| input.length(8)),
        quantile: input.choose(&[0.5, 0.1, 0.99]),
        l1_ratio: input.choose(&[0.5, 0.0, 1.0]),
        groups: Some(input.list(p, |input| input.choose(&[0, 1, 2]))),
        shape: Some(if p.is_multiple_of(2) { (2, p / 2) } else { (1, p) }),
        standardize: input.flag(),
        intercept: !input.flag(),
        threads: Some(1),
        ..Settings::default()
    }
}

/// No point nearby may beat a converged plain fit by more than its gap.
fn check_optimum(settings: &Settings, data: Data<'_>, fit: &Fit) {
    let p = data.design.ncols();
    let loss = Settings { delta: fit.delta, ..settings.clone() }.build_loss().unwrap();
    let norm = settings.build_norm(p).unwrap();
    let problem = Problem {
        weights: data.weights,
        ridge: settings.ridge,
        ..Problem::new(data.design, data.targets, &*loss, &*norm, fit.lambda)
    };
    let (slopes, intercept) = (fit.predictor.coefficients.clone(), fit.predictor.intercept);
    let found = Coefficients { slopes, intercept };
    let objective = problem.objective(&found);
    let rounding = 1e-9 * (1.0 + objective + problem.objective(&Coefficients::zeros(p)));
    let floor = objective - fit.dual_gap.unwrap() - rounding;
    for j in 0..p + usize::from(settings.intercept) {
        for change in [1.0, -1.0, 1e-3, -1e-3] {
            let mut near = found.clone();
            *near.slopes.get_mut(j).unwrap_or(&mut near.intercept) += change;
            assert!(problem.objective(&near) >= floor, "{near:?} beats {fit:?}");
        }
    }
}
