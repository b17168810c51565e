//! The study's results as figures, as a CSV file and as a table.

use std::fmt::Write;

use super::study::{FRAMEWORKS, METHODS, Outcome};
use crate::plot::{Chart, Mark, PALETTE, Scale};

/// The figure of the outcomes of one model in one framework.
pub fn figure(outcomes: &[Outcome], iterations: usize) -> String {
    let first = outcomes[0].experiment;
    let title = format!("{}, {}", first.model.title, FRAMEWORKS[first.framework].0);
    let x = if first.has_outliers() {
        ("outliers", Scale::SignedLog)
    } else {
        ("iterations", Scale::Log)
    };
    let y = (first.model.errors[usize::from(first.has_outliers())], Scale::Log);
    let mut chart = Chart::new(&title, (&format!("{} ({title})", x.0), x.1), y);
    for (method, (&(name, ..), colour)) in METHODS.iter().zip(PALETTE).enumerate() {
        let own = outcomes.iter().filter(|outcome| outcome.experiment.method == method);
        let points = |outcome: &Outcome| match &outcome.curve[..] {
            _ if first.has_outliers() => {
                vec![(outcome.experiment.scenario.outliers(), outcome.error)]
            }
            // A method without iterations is a level to reach.
            [] => vec![(1, outcome.error), (iterations, outcome.error)],
            curve => curve.to_vec(),
        };
        let points: Vec<_> = own.flat_map(points).map(|(x, error)| (x as f64, error)).collect();
        chart.add(name, Mark::Line, colour, points);
    }
    chart.svg()
}

/// Every plotted number. A row without an iteration is the method's result.
pub fn numbers(outcomes: &[Outcome]) -> String {
    let mut csv = "model,framework,outliers,method,iteration,error\n".to_owned();
    for Outcome { experiment, error, curve } in outcomes {
        let (model, framework) = (experiment.model.name, experiment.framework + 1);
        let (outliers, method) = (experiment.scenario.outliers(), METHODS[experiment.method].0);
        let iterates = curve.iter().map(|(iteration, error)| (iteration.to_string(), error));
        for (iteration, error) in iterates.chain([(String::new(), error)]) {
            let _ = writeln!(csv, "{model},{framework},{outliers},{method},{iteration},{error}");
        }
    }
    csv
}

/// The error of each result, in Markdown.
pub fn table(outcomes: &[Outcome]) -> String {
    let names = METHODS.map(|(name, ..)| name);
    let mut table = format!("| {:<17} | framework | outliers | {} |\n", "model", names.join(" | "));
    table += &format!("|---|--:|--:|{}\n", "--:|".repeat(names.len()));
    for row in outcomes.chunks(names.len()) {
        let first = row[0].experiment;
        let (title, framework, outliers) =
            (first.model.title, first.framework + 1, first.scenario.outliers());
        let cell =
            |(outcome, name): (&Outcome, &str)| format!("{:1$.3}", outcome.error, name.len());
        let errors: Vec<String> = row.iter().zip(names).map(cell).collect();
        let _ = writeln!(
            table,
            "| {title:<17} | {framework:9} | {outliers:8} | {} |",
            errors.join(" | ")
        );
    }
    table
}
