//! The answer on one screen of 24 lines and 80 columns.

use unicode_width::UnicodeWidthStr;

use super::{Analysis, Term};
use crate::failure::Result;
use crate::text::{clip, count, number};

const LINES: usize = 24;
const COLUMNS: usize = 80;
const INDENT: usize = 15;
/// The lines that these two share, so that the terms always have the rest.
const FACTS_AND_SUSPECTS: usize = 11;
/// The widest name, label, and bar for an effect.
const NAME: usize = 40;
const LABEL: usize = 20;
const BAR: f64 = 16.0;

pub fn render(analysis: &Analysis) -> Result<String> {
    let terms = analysis.terms(&analysis.fits)?;
    let all = analysis.model.width() * analysis.fits.len();
    let title = format!(
        "Fit of {}: {} of {}",
        clip(&analysis.subject(), 50),
        terms.len(),
        count(all, "term")
    );

    let mut below = vec![String::new()];
    below.extend(analysis.facts().iter().flat_map(|(label, fact)| wrap(label, fact)));
    below.extend(suspects(analysis, FACTS_AND_SUSPECTS.saturating_sub(below.len()).max(1)));
    let above = [title, String::new()];
    let terms = term_table(analysis, &terms, LINES.saturating_sub(above.len() + below.len()));
    Ok(above
        .iter()
        .chain(&terms)
        .chain(&below)
        .map(|line| clip(line.trim_end(), COLUMNS) + "\n")
        .collect())
}

/// A fact beside its label, on as many lines as it needs.
fn wrap(label: &str, fact: &str) -> Vec<String> {
    let mut lines = vec![format!("{label:INDENT$}")];
    for word in fact.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{:INDENT$} {word}", "")),
        }
    }
    lines
}

/// The largest terms, in at most `lines` lines.
fn term_table(analysis: &Analysis, terms: &[Term], lines: usize) -> Vec<String> {
    let mut rows = vec![["term".to_owned(), "coefficient".to_owned(), "effect".to_owned()]];
    if let [fit] = &analysis.fits[..]
        && analysis.settings.intercept
    {
        rows.push(["(intercept)".to_owned(), number(fit.predictor.intercept), String::new()]);
    }
    let room = lines.saturating_sub(rows.len()).max(2);
    let shown = if terms.len() > room { room - 1 } else { terms.len() };
    for term in &terms[..shown] {
        let mut name = analysis.model.features[term.feature].clone();
        if let Some(baseline) = analysis.baseline(term.feature) {
            name = format!("{name} (vs {baseline})");
        }
        if analysis.fits.len() > 1 {
            name = format!("{}: {name}", analysis.model.classes[term.fit]);
        }
        let length = (BAR * (term.effect / terms[0].effect).abs()).ceil() as usize;
        rows.push([
            clip(&name, NAME),
            number(term.coefficient),
            if term.coefficient > 0.0 { "+" } else { "-" }.repeat(length),
        ]);
    }
    let mut lines = align(&rows, [false, true, false]);
    if shown < terms.len() {
        lines.push(format!("  and {} smaller ones; --json has them all", terms.len() - shown));
    }
    lines
}

/// The `most` suspect rows.
fn suspects(analysis: &Analysis, most: usize) -> Vec<String> {
    let suspects = analysis.suspects();
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut rows = vec![
        ["line", &analysis.table.target_name, "predicted", "score"].map(|name| clip(name, LABEL)),
    ];
    rows.extend(
        suspects
            .iter()
            .take(most)
            .map(|&row| analysis.describe_row(row).map(|text| clip(&text, LABEL))),
    );
    let mut lines = align(&rows, [true; 4]);
    if suspects.len() > most {
        lines.push(format!("  and {} more; --scores writes them all", suspects.len() - most));
    }
    lines
}

/// Indented lines with the cells of each column one above another.
fn align<const N: usize>(rows: &[[String; N]], is_right: [bool; N]) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|k| rows.iter().map(|row| row[k].width()).max().unwrap_or(0));
    let pad = |(k, text): (usize, &String)| {
        let padding = " ".repeat(widths[k] - text.width());
        if is_right[k] { format!("  {padding}{text}") } else { format!("  {text}{padding}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
}
