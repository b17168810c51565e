//! The charts of the report.

use std::borrow::Cow;
use std::collections::BTreeMap;

use momfit::{Candidate, Data, Fit, Fitter, Lambdas, OUTLIER_SCORE, PathPoint, Settings};
use momfit_table::Target;

use super::section;
use crate::failure::Result;
use crate::fit::Analysis;
use crate::plot::{Chart, GREY, Mark, PALETTE, Scale};
use crate::progress::Bar;

/// Flagged rows that are labelled with their line.
const LABELLED: usize = 5;
/// Coefficients whose path is drawn; the largest few get a colour and a name.
const PATHS: usize = 40;
/// Curves of the cross-validation that are drawn.
const CURVES: usize = PALETTE.len();

/// Residuals against leverage, with the flagged rows marked.
pub fn residuals(analysis: &Analysis, position: usize, leverages: &[f64]) -> String {
    let (fit, is_regression) = (&analysis.fits[position], analysis.model.classes.is_empty());
    let heading = "Residuals against leverage";
    let point = |row: usize| {
        (leverages[row], fit.outlier_scores[row].max(0.0).copysign(fit.residuals[row]))
    };
    let (mut flagged, kept): (Vec<_>, Vec<_>) =
        (0..analysis.rows()).partition(|&row| fit.outliers[row]);
    flagged.sort_by(|&a, &b| fit.outlier_scores[b].total_cmp(&fit.outlier_scores[a]));

    let residual =
        if is_regression { "residual, in typical errors" } else { "surprise at the label" };
    let mut chart = Chart::new(
        heading,
        ("leverage (1 is a typical row)", Scale::SignedLog),
        (residual, Scale::SignedLog),
    );
    chart.add(
        &format!("{} trusted", kept.len()),
        Mark::Dots,
        PALETTE[0],
        kept.iter().copied().map(point),
    );
    chart.add(
        &format!("{} flagged", flagged.len()),
        Mark::Dots,
        PALETTE[1],
        flagged.iter().copied().map(point),
    );
    chart.rule_at_y(OUTLIER_SCORE);
    chart.rule_at_y(-OUTLIER_SCORE);
    for &row in flagged.iter().take(LABELLED) {
        chart.label(point(row), &format!("line {}", analysis.table.places[row].line));
    }
    let caption = "Rows beyond the dashed lines disagree with the fit. Rows far to the right have unusual predictors, and would \
                   pull a non-robust fit the hardest.";
    section(heading, caption, &chart.svg())
}

/// How the terms enter as the penalty weakens.
pub fn path(analysis: &Analysis, position: usize) -> Result<String> {
    let (fit, scales, heading) = (&analysis.fits[position], analysis.scales()?, "Path");
    let is_own = fit.path.len() > 1;
    let mut path = match if is_own {
        Ok(Cow::Borrowed(&fit.path[..]))
    } else {
        trace(analysis, position).map(Cow::Owned)
    } {
        Ok(path) => path,
        Err(error) => {
            return Ok(section(heading, &format!("The path could not be traced: {error}."), ""));
        }
    };
    if !path.is_sorted_by(|a, b| a.lambda >= b.lambda) {
        path.to_mut().sort_by(|a, b| b.lambda.total_cmp(&a.lambda));
    }

    // The terms of the fit come first, and then those that grow the largest on the path.
    let mut sizes = BTreeMap::<usize, f64>::new();
    for (&feature, value) in path.iter().flat_map(|point| point.support.iter().zip(&point.values)) {
        let size = sizes.entry(feature).or_default();
        *size = size.max((value * scales[feature]).abs());
    }
    let mut features: Vec<usize> = sizes.keys().copied().collect();
    let effect = |feature: &usize| (fit.predictor.coefficients[*feature] * scales[*feature]).abs();
    features.sort_by(|a, b| effect(b).total_cmp(&effect(a)).then(sizes[b].total_cmp(&sizes[a])));
    if features.is_empty() {
        return Ok(section(heading, "No term enters at any lambda that was tried.", ""));
    }

    let mut chart = Chart::new(heading, ("lambda", Scale::Log), ("effect", Scale::Linear));
    let curve = |feature: usize| {
        let value = move |point: &PathPoint| {
            point.support.binary_search(&feature).map_or(0.0, |k| point.values[k])
        };
        path.iter().map(move |point| (point.lambda, value(point) * scales[feature]))
    };
    for &feature in features.iter().take(PATHS).skip(PALETTE.len()) {
        chart.add("", Mark::Line, GREY, curve(feature));
    }
    for (&feature, colour) in features.iter().zip(PALETTE) {
        chart.add(&analysis.model.features[feature], Mark::Line, colour, curve(feature));
    }
    let detail = if is_own {
        chart.rule_at_x(fit.lambda);
        "The dashed line is the lambda that was chosen."
    } else {
        "These are plain fits to the rows that are not flagged."
    };
    Ok(section(
        heading,
        &format!(
            "A larger lambda keeps fewer terms; those that last the longest are the surest. {detail}"
        ),
        &chart.svg(),
    ))
}

/// A path for a fit that tried no other lambda.
fn trace(
    analysis: &Analysis,
    position: usize,
) -> std::result::Result<Vec<PathPoint>, momfit::Error> {
    let (fit, inputs) = (&analysis.fits[position], analysis.inputs);
    let weight = |row: usize| {
        if fit.outliers[row] { 0.0 } else { inputs.weights().map_or(1.0, |weights| weights[row]) }
    };
    let weights: Vec<f64> = (0..analysis.rows()).map(weight).collect();
    let targets: Cow<[f64]> = match &analysis.table.target {
        Target::Numbers(targets) => targets.into(),
        Target::Labels { indices, .. } => indices
            .iter()
            .map(|&class| if Some(class) == analysis.class_of(position) { 1.0 } else { -1.0 })
            .collect(),
    };
    let (settings, bar) = (
        Settings { delta: fit.delta, blocks: None, ..analysis.settings.clone() },
        Bar::new("tracing the path"),
    );
    let data = Data { design: &*inputs.design, targets: &targets, weights: Some(&weights) };
    Fitter::new(&settings).observer(&bar).path(data, Lambdas::default())
}

/// The held-out loss at each lambda.
pub fn validation(fit: &Fit) -> String {
    let heading = "Cross-validation";
    let Some(validation) = &fit.validation else {
        return section(
            heading,
            "There is no curve, as this fit chose nothing by cross-validation.",
            "",
        );
    };
    let chosen = &validation.candidates[validation.chosen];
    let family = |candidate: &Candidate| (candidate.relaxation < 1.0, candidate.blocks);
    let mut families = BTreeMap::<_, Vec<&Candidate>>::new();
    validation
        .candidates
        .iter()
        .for_each(|candidate| families.entry(family(candidate)).or_default().push(candidate));
    let mut curves: Vec<_> = families.into_values().collect();
    curves.sort_by_key(|curve| (curve[0].blocks != chosen.blocks, curve[0].relaxation < 1.0));
    for curve in &mut curves {
        // Of the relaxations of one lambda, the best stands for all.
        curve.sort_by(|a, b| a.lambda.total_cmp(&b.lambda).then(a.score.total_cmp(&b.score)));
        curve.dedup_by_key(|candidate| candidate.lambda);
    }

    let is_positive = validation.candidates.iter().all(|candidate| candidate.score > 0.0);
    let scale = if is_positive { Scale::Log } else { Scale::Linear };
    let mut chart = Chart::new(heading, ("lambda", Scale::Log), ("held-out loss", scale));
    let edge = |sign: f64| {
        move |candidate: &&Candidate| {
            (candidate.lambda, candidate.score + sign * candidate.standard_error)
        }
    };
    chart.add(
        "",
        Mark::Band,
        PALETTE[0],
        curves[0].iter().map(edge(1.0)).chain(curves[0].iter().rev().map(edge(-1.0))),
    );
    let vary_in_blocks = curves.iter().any(|curve| curve[0].blocks != chosen.blocks);
    for (curve, colour) in curves.iter().take(CURVES).zip(PALETTE) {
        let name = match (curves.len(), vary_in_blocks) {
            (1, _) => String::new(),
            (_, true) => format!("blocks {}", curve[0].blocks),
            _ if curve[0].relaxation < 1.0 => "shrinkage relaxed".to_owned(),
            _ => "fully penalized".to_owned(),
        };
        chart.add(
            &name,
            if curve.len() > 1 { Mark::Line } else { Mark::Dots },
            colour,
            curve.iter().map(edge(0.0)),
        );
    }
    chart.add("", Mark::Dots, "#000", [(chosen.lambda, chosen.score)]);
    chart.rule_at_x(chosen.lambda);
    let caption = "How well each lambda predicts rows that it has not seen; lower is better. The dot is the choice, and the band is \
                   one standard error.";
    section(heading, caption, &chart.svg())
}
