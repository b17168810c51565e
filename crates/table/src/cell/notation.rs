//! Which decimal mark and unit the numbers of a column have.

use std::cmp::Ordering;

use super::number::{Written, bare};
use crate::sheet::most_common;
use crate::{Decimal, Error, Notice, Result};

/// Cells that must share letters stuck to their number, like `3kg`, before those count as a unit.
const UNIT_WITNESSES: usize = 3;

/// How the numbers of one column are written.
#[derive(Clone)]
pub(crate) struct Notation {
    /// `None` if the file has not shown it, so that only cells which need none can be read.
    pub decimal: Option<Decimal>,
    pub unit: String,
}

impl Notation {
    /// The value of a cell on `line` of `column`.
    #[inline]
    pub fn parse(&self, cell: &[u8], line: usize, column: &str) -> Result<f64> {
        let quick = match self.decimal {
            Some(decimal) => bare(cell, decimal),
            None => bare(cell, Decimal::Point).filter(|_| !cell.contains(&b'.')),
        };
        quick.map_or_else(|| self.parse_written(cell, line, column), Ok)
    }

    fn parse_written(&self, cell: &[u8], line: usize, column: &str) -> Result<f64> {
        let written = Written::new(cell)
            .filter(|written| written.unit.is_empty() || written.unit == self.unit);
        let under = |decimal| {
            written
                .as_ref()
                .filter(|_| self.decimal.is_none_or(|own| own == decimal))?
                .value(decimal)
        };
        let (column, value) = (|| column.to_owned(), || String::from_utf8_lossy(cell).into_owned());
        match (under(Decimal::Point), under(Decimal::Comma)) {
            (Some(a), Some(b)) if a != b => {
                Err(Error::AmbiguousNumber { line, column: column(), value: value() })
            }
            (a, b) => {
                a.or(b).ok_or_else(|| Error::NotANumber { line, column: column(), value: value() })
            }
        }
    }
}

/// What the first cells of a column show of its notation.
#[derive(Default)]
pub(crate) struct Evidence {
    cells: usize,
    numbers: usize,
    /// Cells that are numbers only under a decimal point, and only under a decimal comma.
    points: usize,
    commas: usize,
    /// Whether some cell is like `1,234`, a number under both.
    has_open_comma: bool,
    unit: String,
}

impl Evidence {
    /// Weighs cells that are not missing.
    pub fn gather<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut evidence = Self::default();
        let mut numbers = Vec::new();
        for cell in cells {
            evidence.cells += 1;
            // Most cells are plain, and taking one apart costs far more than parsing it.
            let decimals = cell.iter().rev().position(|&byte| byte == b'.');
            if decimals != Some(3) && bare(cell, Decimal::Point).is_some() {
                evidence.numbers += 1;
                evidence.points += usize::from(decimals.is_some());
            } else {
                numbers.extend(Written::new(cell));
            }
        }
        if let Some((unit, count)) = most_common(numbers.iter().map(|written| &written.unit))
            && 2 * count > evidence.cells
            && (count >= UNIT_WITNESSES
                || numbers.iter().any(|written| written.unit == *unit && written.is_unit_clear))
        {
            evidence.unit = unit.clone();
        }
        for written in numbers
            .iter()
            .filter(|written| written.unit.is_empty() || written.unit == evidence.unit)
        {
            match (written.value(Decimal::Point), written.value(Decimal::Comma)) {
                (None, None) => continue,
                (Some(_), None) => evidence.points += 1,
                (None, Some(_)) => evidence.commas += 1,
                (Some(_), Some(_)) => evidence.has_open_comma |= written.has_comma(),
            }
            evidence.numbers += 1;
        }
        evidence
    }

    /// Whether at least half of the cells are numbers; `None` if there are no cells.
    pub fn is_numeric(&self) -> Option<bool> {
        (self.cells > 0).then_some(2 * self.numbers >= self.cells)
    }

    /// The notation of each column. One that does not show its decimal mark takes that of the others.
    pub fn notations(
        columns: &[Self],
        delimiter: u8,
        given: Option<Decimal>,
        notices: &mut Vec<Notice>,
    ) -> Vec<Notation> {
        let numeric = || columns.iter().filter(|column| column.is_numeric() == Some(true));
        let has_open_comma = numeric().any(|column| column.has_open_comma);
        let shown = majority(
            numeric().map(|column| column.points).sum(),
            numeric().map(|column| column.commas).sum(),
        );
        // Spreadsheets turn to semicolons just where the comma is the decimal mark.
        let customary = match delimiter {
            b';' => has_open_comma.then_some(Decimal::Comma),
            b',' => Some(Decimal::Point),
            _ => (!has_open_comma).then_some(Decimal::Point),
        };
        let decimal = |column: &Self| {
            given.or(majority(column.points, column.commas)).or(shown).or(customary)
        };
        if given.is_none() {
            if numeric().any(|column| decimal(column) == Some(Decimal::Comma)) {
                notices.push(Notice::DecimalComma);
            }
            if numeric().any(|column| {
                column.has_open_comma
                    && column.points == 0
                    && decimal(column) == Some(Decimal::Point)
            }) {
                notices.push(Notice::ThousandsComma);
            }
        }
        columns
            .iter()
            .map(|column| Notation { decimal: decimal(column), unit: column.unit.clone() })
            .collect()
    }
}

fn majority(points: usize, commas: usize) -> Option<Decimal> {
    match points.cmp(&commas) {
        Ordering::Greater => Some(Decimal::Point),
        Ordering::Less => Some(Decimal::Comma),
        Ordering::Equal => None,
    }
}
