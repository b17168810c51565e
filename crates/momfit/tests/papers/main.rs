//! The methods `mom`, `mom-gda` and `tournament`, against a known truth and against ERM.

mod hard_inputs;
mod mom;
mod tournament;

use momfit::faer::MatRef;
use momfit::{Data, Dense, Fit, Fitter, Method, Settings};
use momfit_sim::{Dataset, Scenario};

const METHODS: [Method; 3] = [Method::Mom, Method::MomGda, Method::Tournament];

fn scenario(name: &str) -> Scenario {
    Scenario { n: 300, p: 20, s: 4, ..name.parse().unwrap() }
}

fn generate(name: &str) -> Dataset {
    scenario(name).generate(0).unwrap()
}

fn design(x: &[f64], rows: usize) -> Dense<'_> {
    Dense::new(MatRef::from_column_major_slice(x, rows, x.len() / rows))
}

fn settings(method: Method) -> Settings {
    let max_iterations = (method == Method::MomGda).then_some(600);
    Settings { method, max_iterations, threads: Some(1), ..Settings::default() }
}

#[track_caller]
fn fit(x: &[f64], y: &[f64], settings: &Settings) -> Fit {
    let result = Fitter::new(settings).fit(Data::new(&design(x, y.len()), y));
    result.unwrap_or_else(|error| {
        panic!("{} with {} and {}: {error}", settings.method, settings.loss, settings.penalty)
    })
}

#[track_caller]
fn error(data: &Dataset, settings: &Settings) -> f64 {
    data.error(&fit(&data.x, &data.y, settings).predictor.coefficients)
}

/// The error of cross-validated ERM on the rows that were not corrupted.
fn clean_error(data: &Dataset) -> f64 {
    error(&data.clean(), &settings(Method::Erm))
}
