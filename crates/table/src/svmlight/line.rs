//! One line of an svmlight file: `label qid:7 index:value ... # comment`.

use memchr::memchr;

use crate::{Error, Result, limits};

/// Reads a line's entries, in rising order of index, and returns its label, which is empty if the
/// line starts with an entry. A blank line or a comment gives `None`.
pub(crate) fn parse<'a>(
    text: &'a [u8],
    line: usize,
    entries: &mut Vec<(u32, f64)>,
) -> Result<Option<&'a [u8]>> {
    entries.clear();
    let mut rest = text[..memchr(b'#', text).unwrap_or(text.len())].trim_ascii();
    if rest.is_empty() {
        return Ok(None);
    }
    let label = Some(word(rest)).filter(|word| !word.contains(&b':')).unwrap_or_default();
    rest = rest[label.len()..].trim_ascii_start();
    while !rest.is_empty() {
        let length = match entry(rest) {
            Some((index, _, _)) if index > limits::INDEX => {
                return Err(Error::TooLarge {
                    line,
                    what: "for a feature index",
                    limit: limits::INDEX,
                });
            }
            Some((index, value, length)) => {
                entries.push((index as u32, value));
                length
            }
            None if rest.starts_with(b"qid:") => word(rest).len(),
            None => {
                return Err(Error::BadEntry {
                    line,
                    text: String::from_utf8_lossy(word(rest)).into_owned(),
                });
            }
        };
        rest = rest[length..].trim_ascii_start();
    }
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.sort_unstable_by_key(|(index, _)| *index);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::RepeatedIndex { line, index: pair[0].0 });
        }
    }
    Ok(Some(label))
}

/// Whether the first or second word of a line is like `3:` or `qid:`; `None` if it has no second.
pub(super) fn has_entry(text: &[u8]) -> Option<bool> {
    let words: Vec<_> =
        text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(2).collect();
    let is_entry = |word: &&[u8]| entry(word).is_some() || word.starts_with(b"qid:");
    match words[..] {
        [] => None,
        [first, ..] if first.starts_with(b"#") => None,
        [only] if fast_float2::parse::<f64, _>(only).is_ok() => None,
        _ => Some(words.iter().any(is_entry)),
    }
}

fn word(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len())]
}

/// The index, value and length of the entry that a text starts with.
#[inline]
fn entry(text: &[u8]) -> Option<(usize, f64, usize)> {
    let digits = text
        .iter()
        .position(|byte| !byte.is_ascii_digit())
        .filter(|&digits| digits > 0 && text[digits] == b':')?;
    let index = text[..digits].iter().fold(0usize, |index, digit| {
        index.saturating_mul(10).saturating_add(usize::from(digit - b'0'))
    });
    let (value, length) = fast_float2::parse_partial::<f64, _>(&text[digits + 1..]).ok()?;
    let end = digits + 1 + length;
    (value.is_finite() && text.get(end).is_none_or(u8::is_ascii_whitespace))
        .then_some((index, value, end))
}
