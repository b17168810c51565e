//! The report: one HTML page with no script and nothing to fetch.

mod charts;
mod tables;

use momfit::{Fit, LossKind, Method, Settings};

use crate::failure::Result;
use crate::fit::Analysis;
use crate::text::{clip, count, markup};

/// Classes that get charts, and notices that are listed, so that the page stays small.
const CLASSES: usize = 8;
const NOTICES: usize = 40;

/// Even if a user's text got past the escaping, the browser would run and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn page(analysis: &Analysis) -> Result<String> {
    let title = markup(&format!("Fit of {}", clip(&analysis.subject(), 120)));
    let mut body = format!(
        "<h1>{title}</h1><p>{} and {} from {}</p>\n",
        count(analysis.rows(), "row"),
        count(analysis.table.columns.len(), "predictor"),
        markup(&analysis.source)
    );
    if !analysis.converged() {
        body += "<p class='warning'>The fit did not converge, so these numbers may be off.</p>";
    }
    let facts = analysis
        .facts()
        .into_iter()
        .map(|(label, fact)| format!("<dt>{label}</dt><dd>{}</dd>", markup(&fact)));
    body += &format!("<dl>{}</dl>\n", facts.collect::<String>());

    let plain = analysis.inputs.fit(&non_robust(analysis.settings), "fitting without protection");
    let leverages = momfit::leverages(&*analysis.inputs.design, analysis.inputs.weights())?;
    for position in 0..analysis.fits.len().min(CLASSES) {
        if analysis.fits.len() > 1 {
            let class = clip(&analysis.model.classes[position].to_string(), 80);
            body += &format!("<h2>{} against the rest</h2>", markup(&class));
        }
        let plain = plain.as_ref().map(|fits| &fits[position]);
        body += &sections(analysis, position, plain, &leverages)?;
    }
    if analysis.fits.len() > CLASSES {
        body += &format!(
            "<p>And {} more classes; --json has them all.</p>",
            analysis.fits.len() - CLASSES
        );
    }
    body += &grid(&[tables::suspects(analysis), notices(analysis)]);

    Ok(format!(
        "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\
         <meta http-equiv='Content-Security-Policy' content=\"{POLICY}\">\
         <meta name='viewport' content='width=device-width, initial-scale=1'><link rel='icon' href='data:,'>\
         <title>{title}</title>\n<style>\n{}</style></head><body>\n{body}</body></html>\n",
        include_str!("style.css")
    ))
}

/// The same penalty with no protection: every row counts, and Huber's loss gives way to squares.
fn non_robust(settings: &Settings) -> Settings {
    let loss = if settings.loss == LossKind::Huber { LossKind::Squared } else { settings.loss };
    Settings { method: Method::Erm, loss, delta: None, blocks: None, ..settings.clone() }
}

fn sections(
    analysis: &Analysis,
    position: usize,
    plain: std::result::Result<&Fit, &momfit::Error>,
    leverages: &[f64],
) -> Result<String> {
    Ok(grid(&[
        tables::coefficients(analysis, position, plain, non_robust(analysis.settings).loss)?,
        charts::residuals(analysis, position, leverages),
        charts::path(analysis, position)?,
        charts::validation(&analysis.fits[position]),
        analysis.fits[position].tournament.as_ref().map_or(String::new(), |record| {
            let caption = "Each level admits sparser players, and its champions lost no match.";
            section(
                "Tournament",
                caption,
                &format!(
                    "<pre>{}</pre>",
                    record.to_string().lines().map(markup).collect::<Vec<_>>().join("\n")
                ),
            )
        }),
    ]))
}

fn notices(analysis: &Analysis) -> String {
    let notices = &analysis.table.notices;
    let items: String = notices
        .iter()
        .take(NOTICES)
        .map(|notice| format!("<li>{}</li>", markup(&notice.to_string())))
        .collect();
    let caption = match notices.len() {
        0 => "Nothing was skipped, left out or filled in.".to_owned(),
        1..=NOTICES => "What the reader decided.".to_owned(),
        all => format!("The first {NOTICES} of {all} things that the reader decided."),
    };
    section("How the file was read", &caption, &format!("<ul>{items}</ul>"))
}

fn grid(sections: &[String]) -> String {
    format!("<div class='grid'>\n{}</div>\n", sections.concat())
}

/// A heading and a caption, which are text, above `content`, which is HTML.
fn section(heading: &str, caption: &str, content: &str) -> String {
    format!(
        "<section><h3>{}</h3><p>{}</p>\n{content}</section>\n",
        markup(heading),
        markup(caption)
    )
}
