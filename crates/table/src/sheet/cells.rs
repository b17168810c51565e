//! The cells of a record.

use std::borrow::Cow;

use super::short;
use crate::Decimal;
use crate::input::quoted_length;

/// The cells of one record, without their quotes and the spaces around them.
#[derive(Clone)]
pub(crate) struct Cells<'a> {
    /// `None` after the last cell.
    rest: Option<&'a [u8]>,
    delimiter: u8,
}

impl<'a> Cells<'a> {
    pub fn new(text: &'a [u8], delimiter: u8) -> Self {
        Self { rest: Some(if delimiter == b' ' { text.trim_ascii() } else { text }), delimiter }
    }

    /// Takes the next cell if it is a bare finite number, without first looking for its end.
    #[inline(always)]
    pub fn plain_number(&mut self, decimal: Decimal) -> Option<f64> {
        let (rest, delimiter) = (self.rest?, self.delimiter);
        let mark = if decimal == Decimal::Point { b'.' } else { b',' };
        let fills_cell =
            |(_, length): &(f64, usize)| rest.get(*length).is_none_or(|&byte| byte == delimiter);
        let general = || {
            let parsed = (decimal == Decimal::Point)
                .then(|| fast_float2::parse_partial::<f64, _>(rest).ok())?;
            parsed.filter(|(value, _)| value.is_finite()).filter(fills_cell)
        };
        let short = if mark == delimiter { None } else { short::decimal(rest, mark) };
        let (value, length) = short.filter(fills_cell).or_else(general)?;
        self.rest = rest.get(length + 1..);
        Some(value)
    }

    /// Fills `values` with the next cells while they are plain numbers, and returns how many were.
    #[inline(never)]
    pub fn plain_numbers(&mut self, decimal: Decimal, values: &mut [f64]) -> usize {
        // A copy stays in registers, so that a cell need not wait for memory to learn its start.
        let mut cells = self.clone();
        let mut taken = 0;
        while taken < values.len()
            && let Some(value) = cells.plain_number(decimal)
        {
            values[taken] = value;
            taken += 1;
        }
        *self = cells;
        taken
    }

    /// Whether the record has no more cells.
    pub fn is_done(&self) -> bool {
        self.rest.is_none()
    }

    /// Takes the text up to the next delimiter.
    #[inline]
    fn take_bare(&mut self, text: &'a [u8]) -> &'a [u8] {
        let end = text.iter().position(|&byte| byte == self.delimiter);
        self.rest = end.map(|end| &text[end + 1..]);
        &text[..end.unwrap_or(text.len())]
    }

    fn take_quoted(&mut self, text: &'a [u8]) -> Cow<'a, [u8]> {
        // Nearly always the first quote ends the cell.
        if let Some(length) = text.iter().position(|&byte| byte == b'"')
            && text.get(length + 1).is_none_or(|&byte| byte == self.delimiter)
        {
            self.rest = text.get(length + 2..);
            return Cow::Borrowed(text[..length].trim_ascii());
        }
        let length = quoted_length(text).unwrap_or(text.len());
        let (inside, after) =
            (&text[..length], self.take_bare(text.get(length + 1..).unwrap_or_default()));

        // Quotes inside come in pairs, which leave an empty piece between them.
        let mut cell =
            inside.split(|&byte| byte == b'"').step_by(2).collect::<Vec<_>>().join(&b'"');
        cell.extend_from_slice(after);
        Cow::Owned(cell.trim_ascii().to_vec())
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cow<'a, [u8]>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let mut text = self.rest?;
        while let [b' ', rest @ ..] = text {
            text = rest;
        }
        Some(match text {
            [b'"', rest @ ..] => self.take_quoted(rest),
            _ => Cow::Borrowed(self.take_bare(text).trim_ascii()),
        })
    }
}
