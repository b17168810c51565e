//! The tables of the report.

use std::slice;

use momfit::{Fit, LossKind};

use super::section;
use crate::failure::Result;
use crate::fit::Analysis;
use crate::text::{clip, count, markup, number};

/// The terms of the fit that are listed, and the further ones that only the non-robust fit has.
const TERMS: usize = 40;
const PLAIN_TERMS: usize = 5;
const SUSPECTS: usize = 25;
const NAME: usize = 60;

/// The coefficients, beside those of the `plain` fit, which has the loss `plain_loss`.
pub fn coefficients(
    analysis: &Analysis,
    position: usize,
    plain: std::result::Result<&Fit, &momfit::Error>,
    plain_loss: LossKind,
) -> Result<String> {
    let (fit, scales) = (&analysis.fits[position], analysis.scales()?);
    let terms = analysis.terms(slice::from_ref(fit))?;
    let plain_terms = analysis.terms(plain.map_or(&[], slice::from_ref))?;
    let only_plain =
        plain_terms.iter().filter(|term| fit.predictor.coefficients[term.feature] == 0.0);
    let features: Vec<_> = terms
        .iter()
        .take(TERMS)
        .chain(only_plain.take(PLAIN_TERMS))
        .map(|term| term.feature)
        .collect();

    // A wild non-robust fit runs off the scale, so that the robust bars stay readable.
    let [largest, largest_plain] =
        [&terms, &plain_terms].map(|terms| terms.first().map_or(0.0, |term| term.effect.abs()));
    let reach =
        if largest > 0.0 { largest_plain.clamp(largest, 2.0 * largest) } else { largest_plain };
    let bar = |class: &str, effect: f64| {
        let share = (50.0 * (effect / reach.max(f64::MIN_POSITIVE))).clamp(-50.0, 50.0);
        format!(
            "<i class='{class}' style='margin-left:{:.1}%;width:{:.1}%'></i>",
            50.0 + share.min(0.0),
            share.abs()
        )
    };
    let row = |name: &str, robust: f64, plain: Option<f64>, bars: &str| {
        let plain = plain.map_or(String::new(), number);
        format!(
            "<tr><td>{name}</td><td>{}</td><td class='plain'>{plain}</td><td class='effect'>{bars}</td></tr>\n",
            number(robust)
        )
    };

    let mut rows = String::new();
    for feature in features {
        let mut name = markup(&clip(&analysis.model.features[feature], NAME));
        if let Some(baseline) = analysis.baseline(feature) {
            name += &format!(" <small>vs {}</small>", markup(&clip(baseline, NAME)));
        }
        let (robust, plain) = (
            fit.predictor.coefficients[feature],
            plain.ok().map(|plain| plain.predictor.coefficients[feature]),
        );
        let bars = bar("robust", robust * scales[feature])
            + &bar("plain", plain.unwrap_or(0.0) * scales[feature]);
        rows += &row(&name, robust, plain, &bars);
    }
    if analysis.settings.intercept {
        rows += &row(
            "(intercept)",
            fit.predictor.intercept,
            plain.ok().map(|plain| plain.predictor.intercept),
            "",
        );
    }

    let listed = if terms.len() > TERMS {
        format!(" The largest {TERMS} are listed.")
    } else {
        String::new()
    };
    let comparison = match plain {
        Ok(plain) if plain.converged() => {
            format!("trusts every row, uses the {plain_loss} loss, and keeps {}", plain_terms.len())
        }
        Ok(plain) => format!("{}, so its numbers may be off", plain.status),
        Err(error) => format!("failed: {error}"),
    };
    let caption = format!(
        "The fit keeps {} of {}, in the units of the file.{listed} The non-robust fit (grey) {comparison}. An effect is a \
         coefficient times the spread of its column.",
        terms.len(),
        count(scales.len(), "term"),
    );
    Ok(section(
        "Coefficients",
        &caption,
        &table(&["term", "coefficient", "non-robust", "effect"], &rows),
    ))
}

/// The most suspect rows.
pub fn suspects(analysis: &Analysis) -> String {
    let suspects = analysis.suspects();
    if suspects.is_empty() {
        return section("Suspect rows", "No row is flagged.", "");
    }
    let row = |&row: &usize| {
        let cells = analysis
            .describe_row(row)
            .map(|text| format!("<td>{}</td>", markup(&clip(&text, NAME))));
        format!("<tr>{}</tr>\n", cells.concat())
    };
    let rows: String = suspects.iter().take(SUSPECTS).map(row).collect();
    let listed = if suspects.len() > SUSPECTS {
        format!(" These are the worst {SUSPECTS} of {}; --scores writes them all.", suspects.len())
    } else {
        String::new()
    };
    let caption = format!(
        "A score says how far a row is from the fit, in typical errors; above {} it is flagged.{listed}",
        momfit::OUTLIER_SCORE
    );
    section(
        "Suspect rows",
        &caption,
        &table(&["line", &analysis.table.target_name, "predicted", "score"], &rows),
    )
}

fn table(headings: &[&str], rows: &str) -> String {
    let headings: String = headings
        .iter()
        .map(|heading| format!("<th>{}</th>", markup(&clip(heading, NAME))))
        .collect();
    format!("<table><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table>")
}
