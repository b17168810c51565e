//! Numbers as people write them: `1,234.5`, `1 234,5`, `(12)`, `$5`, `3 kg`.

use super::text::narrow;
use crate::Decimal;

const CURRENCIES: &str = "$€£¥₹₩₽";
/// The longest cell that is taken apart as a written number.
const LONGEST: usize = 64;

/// A number taken apart, before its marks are understood.
pub(super) struct Written {
    is_negative: bool,
    /// Digits and marks, and any exponent.
    pub digits: String,
    /// The currency or unit beside it; may be empty.
    pub unit: String,
    /// Whether the unit is a symbol or a word of its own, and so cannot be a slip of the finger.
    pub is_unit_clear: bool,
}

impl Written {
    pub fn new(cell: &[u8]) -> Option<Self> {
        let plain = |c: char| match c {
            '\u{2212}' | '\u{2013}' => '-',
            '\u{2019}' => '\'',
            _ if c.is_whitespace() => ' ',
            _ => narrow(c),
        };
        let text: String = str::from_utf8(cell)
            .ok()
            .filter(|text| text.len() <= LONGEST)?
            .chars()
            .map(plain)
            .collect();
        let start = text.find(|c: char| c.is_ascii_digit() || c == '.' || c == ',')?;
        let (before, rest) = text.split_at(start);
        let (digits, after) = rest.split_at(digits_length(rest));

        let has_brackets = before.contains('(') && after.contains(')');
        let is_sign = |c: char| c == '-' || c == ' ' || (has_brackets && "()".contains(c));
        let (prefix, suffix) =
            (before.trim_matches(|c| is_sign(c) || c == '+'), after.trim_matches(is_sign));
        let minuses = before.matches('-').count()
            + usize::from(after.trim() == "-")
            + usize::from(has_brackets);
        let is_symbol =
            |unit: &str| unit == "%" || (unit.chars().count() == 1 && CURRENCIES.contains(unit));
        let is_word = |unit: &str| {
            !after.contains('-') && unit.chars().all(|c| c.is_alphabetic() || "°/²³".contains(c))
        };
        let unit = match (prefix, suffix) {
            ("", unit) if is_symbol(unit) || is_word(unit) || after.trim() == "-" => unit,
            (unit, "") if is_symbol(unit) => unit,
            _ => return None,
        };
        (minuses < 2 && !(is_symbol(unit) && after.contains('-'))).then(|| Self {
            is_negative: minuses == 1,
            digits: digits.to_owned(),
            unit: unit.to_owned(),
            is_unit_clear: is_symbol(unit) || after.starts_with(' '),
        })
    }

    /// The value under a decimal mark, if any other marks then set off proper thousands.
    pub fn value(&self, decimal: Decimal) -> Option<f64> {
        let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
        let (whole, rest) =
            self.digits.split_at(self.digits.find([mark, 'e', 'E']).unwrap_or(self.digits.len()));
        if rest.contains(other) {
            return None;
        }
        let mut plain = whole.to_owned();
        if let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) {
            let groups: Vec<_> = whole.split(separator).collect();
            let [first, middle @ .., last] = &groups[..] else { return None };
            // India groups by two above the thousands.
            let is_middle =
                |group: &&str| group.len() == 3 || (group.len() == 2 && separator == ',');
            if !(1..=3).contains(&first.len())
                || first.starts_with('0')
                || last.len() != 3
                || !middle.iter().all(is_middle)
            {
                return None;
            }
            plain = groups.concat();
            plain.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
        }
        let value = bare((plain + &rest.replace(mark, ".")).as_bytes(), Decimal::Point)?;
        Some(if self.is_negative { -value } else { value })
    }

    /// Whether the number has a comma.
    pub fn has_comma(&self) -> bool {
        self.digits.contains(',')
    }
}

/// The length of the digits, marks and exponent that a text starts with.
fn digits_length(text: &str) -> usize {
    let mantissa =
        text.find(|c: char| !c.is_ascii_digit() && !".,' ".contains(c)).unwrap_or(text.len());
    let mantissa = text[..mantissa].trim_end().len();
    let exponent = text[mantissa..]
        .strip_prefix(['e', 'E'])
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    match exponent.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        Some(rest) => text.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len(),
        None => mantissa,
    }
}

/// The value of a finite number with no thousands and no unit.
#[inline]
pub(super) fn bare(cell: &[u8], decimal: Decimal) -> Option<f64> {
    let parse =
        |text: &[u8]| fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_finite());
    if decimal == Decimal::Point {
        return parse(cell);
    }
    let mut buffer = [0; 32];
    let swapped = buffer.get_mut(..cell.len())?;
    for (to, &from) in swapped.iter_mut().zip(cell) {
        *to = match from {
            b',' => b'.',
            b'.' => b',',
            _ => from,
        };
    }
    parse(swapped)
}

/// Whether a cell is a number under either decimal mark.
pub(crate) fn looks_numeric(cell: &[u8]) -> bool {
    let is_number = |written: Written| {
        (written.unit.is_empty() || written.is_unit_clear)
            && (written.value(Decimal::Point).is_some() || written.value(Decimal::Comma).is_some())
    };
    bare(cell, Decimal::Point).is_some() || Written::new(cell).is_some_and(is_number)
}
