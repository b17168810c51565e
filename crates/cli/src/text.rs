//! Numbers for people, and users' text made safe for a terminal, a page or a spreadsheet.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A number to about four significant digits, with an exponent only if it is very large or small.
pub fn number(value: f64) -> String {
    let trim = |text: &str| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            text.to_owned()
        }
    };
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-3..1e9).contains(&value.abs()) {
        let decimals = (3.0 - value.abs().log10().floor()).max(0.0) as usize;
        trim(&format!("{value:.decimals$}"))
    } else {
        let text = format!("{value:.3e}");
        text.split_once('e')
            .map_or(text.clone(), |(mantissa, exponent)| format!("{}e{exponent}", trim(mantissa)))
    }
}

/// A share as a percentage.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A count with its noun, like `1 row` or `2 rows`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Printable text that is at most `width` columns wide. The middle gives way, since long names
/// tend to differ at their ends.
pub fn clip(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text;
    }
    let fitting = |chars: &mut dyn Iterator<Item = char>| {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used <= width.saturating_sub(1) / 2
        };
        chars.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (start, end) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    format!("{}…{}", &text[..start], &text[text.len() - end..])
}

/// Text for HTML or SVG, between tags or in a quoted attribute.
pub fn markup(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Text as a CSV cell. What a spreadsheet would run as a formula gets an apostrophe before it.
pub fn cell(text: &str) -> Cow<'_, str> {
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula =
        text.len() > 1 && text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    let text: Cow<str> = if is_formula { format!("'{text}").into() } else { text.into() };
    // Other locales split at semicolons, which would let a formula start in mid-text.
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits() {
        let shown = [1234567.8, 120.0, -0.012345678, 1e-7, 2.5e300, -0.0].map(number);
        assert_eq!(shown, ["1234568", "120", "-0.01235", "1e-7", "2.5e300", "0"]);
    }

    #[test]
    fn long_text_loses_its_middle() {
        assert_eq!(clip("neighbourhood=north", 11), "neigh…north");
        assert_eq!(clip("東京都千代田区", 9), "東京…田区");
    }

    #[test]
    fn a_cell_is_never_a_formula() {
        let written = ["=1+1", "-1", "-", "@a,b", "say \"hi\""].map(cell);
        assert_eq!(written, ["'=1+1", "-1", "-", "\"'@a,b\"", "\"say \"\"hi\"\"\""]);
    }
}
