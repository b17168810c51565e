//! Names and categories as text.

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// Codes up to this long keep their case: `Aa` and `AA` are different genotypes.
const CODE_LENGTH: usize = 3;

/// A cell as text, with its accents composed and each run of white space made one space.
pub(crate) fn tidy(cell: &[u8], line: usize) -> Result<String> {
    let text = str::from_utf8(cell)
        .map_err(|_| Error::NotUtf8 { line, text: String::from_utf8_lossy(cell).into_owned() })?;
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c == '\0')
        .filter(|word| !word.is_empty())
        .collect();
    Ok(words.join(" ").nfc().collect())
}

/// What two spellings of one category have in common: `North.` is `north`, and `3.0` is `3`.
pub(super) fn category_key(text: &str) -> String {
    let plain = |c| match c {
        '\u{2019}' => '\'',
        '\u{2013}' => '-',
        _ => narrow(c),
    };
    let text: String = text.chars().map(plain).collect();
    if let Some(whole) = text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()) {
        return whole.to_owned();
    }
    let word = text.strip_suffix('.').unwrap_or(&text);
    let lower = word.to_lowercase();
    if word.chars().count() > CODE_LENGTH || lower == "yes" || lower == "no" {
        lower
    } else {
        word.to_owned()
    }
}

/// The ASCII character that a full-width one stands for.
pub(super) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    }
}

/// Whether a cell starts with a date like `2024-01-31`, `31/01/24` or `31 Jan 2024`, or is a time.
pub(crate) fn is_date(cell: &[u8]) -> bool {
    let digits = |part: &[u8], lengths: &[usize]| {
        lengths.contains(&part.len()) && part.iter().all(u8::is_ascii_digit)
    };
    let month = |part: &[u8]| {
        digits(part, &[1, 2]) || (part.len() > 2 && part.iter().all(u8::is_ascii_alphabetic))
    };
    let parts: Vec<_> = cell
        .split(|byte| b"-/.: T,".contains(byte))
        .filter(|part| !part.is_empty())
        .take(3)
        .collect();
    let [first, second, third] = parts[..] else { return false };
    let year_last = digits(third, &[2, 4])
        && ((digits(first, &[1, 2]) && month(second))
            || (month(first) && digits(second, &[1, 2]) && third.len() == 4));
    year_last || (digits(first, &[4]) && month(second) && digits(third, &[1, 2]))
}
