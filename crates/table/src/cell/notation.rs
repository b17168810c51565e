//! Which decimal mark and unit the numbers of a column have.

use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use super::number::{Written, bare, looks_numeric};
use super::scale::{STEPS, is_scale};
use crate::sheet::most_common;
use crate::{Decimal, Error, Notice, Result};

/// Distinct numbers that must have the same letters stuck to them, like `3kg`, before those count
/// as a unit. With fewer they are categories, like `4G` and `5G`.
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
    is_scale: bool,
    unit: String,
}

impl Evidence {
    /// Weighs cells that are not missing.
    pub fn gather<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let mut evidence = Self::default();
        let mut numbers = Vec::new();
        for cell in cells.clone() {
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
        evidence.unit = common_unit(&numbers, evidence.cells).unwrap_or_default();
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
        if evidence.numbers < evidence.cells && evidence.is_numeric() == Some(true) {
            let mut counts = HashMap::default();
            cells.for_each(|cell| *counts.entry(cell).or_insert(0) += 1);
            let (numbers, words): (Vec<_>, Vec<_>) =
                counts.into_iter().partition(|(cell, _)| looks_numeric(cell));
            // A typo beside the recurring word is named once the whole column is read.
            let commonest = words.into_iter().map(|(_, count)| count).max();
            evidence.is_scale =
                commonest.is_some_and(|count| is_scale(numbers.len(), [count].into_iter()));
        }
        evidence
    }

    /// Whether at least half of the cells are numbers, and no scale; `None` if there are no cells.
    pub fn is_numeric(&self) -> Option<bool> {
        (self.cells > 0).then_some(2 * self.numbers >= self.cells && !self.is_scale)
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

/// The unit of most of the `cells`. A few values under several, like `1st` and `2nd`, have none.
fn common_unit(numbers: &[Written], cells: usize) -> Option<String> {
    let (unit, count) = most_common(numbers.iter().map(|written| &written.unit))?;
    let bearers = || numbers.iter().filter(|written| written.unit == *unit);
    let distinct = bearers().map(|written| &written.digits).collect::<HashSet<_>>().len();
    let is_alone = numbers.iter().all(|written| written.unit.is_empty() || written.unit == *unit);
    let is_meant = distinct >= UNIT_WITNESSES || bearers().any(|written| written.is_unit_clear);
    (2 * count > cells && is_meant && (is_alone || distinct > STEPS)).then(|| unit.clone())
}

fn majority(points: usize, commas: usize) -> Option<Decimal> {
    match points.cmp(&commas) {
        Ordering::Greater => Some(Decimal::Point),
        Ordering::Less => Some(Decimal::Comma),
        Ordering::Equal => None,
    }
}
