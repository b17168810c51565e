//! The answer for scripts.

use momfit::{Fit, Label, LossKind, Method, Penalty, Status};
use serde::{Serialize, Serializer};

use super::Analysis;
use crate::failure::Result;

#[derive(Serialize)]
struct Answer<'a> {
    target: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    classes: &'a [Label],
    method: Method,
    loss: LossKind,
    penalty: Penalty,
    rows: usize,
    converged: bool,
    /// The only fit, or else one a class.
    #[serde(flatten)]
    fit: Option<OneFit<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fits: Vec<OneFit<'a>>,
    outlier_rows: Vec<u32>,
    outlier_lines: Vec<u32>,
    left_out_rows: Vec<u32>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct OneFit<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'a Label>,
    intercept: f64,
    coefficients: Coefficients<'a>,
    lambda: f64,
    blocks: usize,
    delta: Option<f64>,
    relaxation: f64,
    step: Option<f64>,
    margin: Option<f64>,
    tournament: Option<String>,
    status: &'static str,
    objective: f64,
    dual_gap: Option<f64>,
    iterations: usize,
    residual_scale: f64,
    held_out_error: Option<f64>,
    null_error: Option<f64>,
}

/// Names and values, which become an object in the order of the columns.
struct Coefficients<'a>(&'a [String], &'a [f64]);

impl Serialize for Coefficients<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

pub fn render(analysis: &Analysis) -> Result<String> {
    let (table, settings) = (analysis.table, analysis.settings);
    let mut fits: Vec<_> = analysis
        .fits
        .iter()
        .enumerate()
        .map(|(position, fit)| one_fit(analysis, position, fit))
        .collect();
    let flagged: Vec<_> = analysis.flagged().into_iter().map(|row| table.places[row]).collect();
    let answer = Answer {
        target: &table.target_name,
        classes: &analysis.model.classes,
        method: settings.method,
        loss: settings.loss,
        penalty: settings.penalty,
        rows: analysis.rows(),
        converged: analysis.converged(),
        fit: fits.pop_if(|_| analysis.fits.len() == 1),
        fits,
        outlier_rows: flagged.iter().map(|place| place.row).collect(),
        outlier_lines: flagged.iter().map(|place| place.line).collect(),
        left_out_rows: table.left_out.iter().map(|place| place.row).collect(),
        notices: table.notices.iter().map(ToString::to_string).collect(),
    };
    Ok(serde_json::to_string_pretty(&answer)? + "\n")
}

fn one_fit<'a>(analysis: &'a Analysis, position: usize, fit: &'a Fit) -> OneFit<'a> {
    OneFit {
        class: analysis.class_of(position).map(|class| &analysis.model.classes[class]),
        intercept: fit.predictor.intercept,
        coefficients: Coefficients(&analysis.model.features, &fit.predictor.coefficients),
        lambda: fit.lambda,
        blocks: fit.blocks,
        delta: fit.delta,
        relaxation: fit.relaxation,
        step: fit.step,
        margin: fit.margin,
        tournament: fit.tournament.as_ref().map(ToString::to_string),
        status: match fit.status {
            Status::Converged => "converged",
            Status::IterationLimit => "iteration-limit",
            Status::Stalled => "stalled",
            Status::Separated => "separated",
        },
        objective: fit.objective,
        dual_gap: fit.dual_gap,
        iterations: fit.iterations,
        residual_scale: fit.residual_scale,
        held_out_error: fit.held_out_error,
        null_error: fit.null_error,
    }
}
