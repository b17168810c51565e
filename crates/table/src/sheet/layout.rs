//! Finding the delimiter and the header in the head of a file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::cells::Cells;
use crate::cell::{Missing, looks_numeric};
use crate::input::{Input, Record};
use crate::{Error, Header, Result, limits, names};

/// In rising order of trust: prose and numbers hold spaces and commas far more often than tabs.
const DELIMITERS: [u8; 4] = *b",|;\t";
/// Records from which the layout is read.
const SAMPLE: usize = 1000;
/// Records in which a header is looked for by the name of a column.
const TITLE_ROWS: usize = 100;

/// A record of the head, cut into cells.
pub(super) struct Sampled<'a> {
    pub line: usize,
    pub cells: Vec<Cow<'a, [u8]>>,
}

impl Sampled<'_> {
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| cell)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The records of the head that are not blank.
pub(super) fn sample<'a>(input: &'a Input, delimiter: u8) -> Result<Vec<Sampled<'a>>> {
    let split = |Record { text, line }| {
        let cells: Vec<_> = Cells::new(text, delimiter).take(limits::COLUMNS + 1).collect();
        if cells.len() > limits::COLUMNS {
            return Err(Error::TooLarge { line, what: "columns", limit: limits::COLUMNS });
        }
        Ok(Sampled { line, cells })
    };
    input
        .ahead(Some(delimiter))
        .filter(|record| !is_blank(record.text, delimiter))
        .take(SAMPLE)
        .map(split)
        .collect()
}

/// Whether a record has only empty cells.
pub(super) fn is_blank(text: &[u8], delimiter: u8) -> bool {
    Cells::new(text, delimiter).all(|cell| cell.is_empty())
}

/// The delimiter that the file declares, or else the one that cuts most rows to the same width.
pub(super) fn find_delimiter(input: &Input) -> u8 {
    if let Some([b's', b'e', b'p', b'=', delimiter]) =
        input.ahead(None).next().map(|record| record.text)
    {
        return *delimiter;
    }
    if is_lone_column(input) {
        return b';';
    }
    let agreement = |delimiter: u8| {
        let widths = widths(input, delimiter);
        let (_, count) = most_common(widths.iter().copied().filter(|&width| width > 1))?;
        // A stray mark in a few cells of a lone column does not make it a table.
        let split = widths.iter().filter(|&&width| width > 1).count();
        (split > 1 || widths.len() <= 2).then_some(count)
    };
    let best =
        DELIMITERS.into_iter().filter_map(|delimiter| Some((agreement(delimiter)?, delimiter)));
    best.max_by_key(|(count, _)| *count)
        .map_or_else(|| if is_spaced(input) { b' ' } else { b',' }, |(_, delimiter)| delimiter)
}

/// The number of cells in each record of the head that is not an empty line.
fn widths(input: &Input, delimiter: u8) -> Vec<usize> {
    let rows = input.ahead(Some(delimiter)).filter(|record| !record.text.trim_ascii().is_empty());
    rows.take(SAMPLE).map(|record| Cells::new(record.text, delimiter).count()).collect()
}

/// Whether the file is one name above numbers with a decimal comma, which is then no delimiter.
fn is_lone_column(input: &Input) -> bool {
    let mut lines = input
        .ahead(None)
        .map(|record| record.text.trim_ascii())
        .filter(|text| !text.is_empty())
        .take(SAMPLE);
    let is_name = |text: &[u8]| !text.iter().any(|byte| DELIMITERS.contains(byte));
    lines.next().is_some_and(is_name)
        && lines.clone().any(|text| text.contains(&b','))
        && lines.all(looks_numeric)
}

/// Whether spaces set numbers apart, and are not just those of a lone column of phrases.
fn is_spaced(input: &Input) -> bool {
    let widths = widths(input, b' ');
    let [header, .., last] = widths[..] else { return false };
    let has_number =
        |record: Record| Cells::new(record.text, b' ').any(|cell| looks_numeric(&cell));
    // R's header has no cell above the row names, and NumPy's has a `#` before it.
    let is_commented = input.ahead(None).next().is_some_and(|first| first.text.starts_with(b"# "));
    header.min(last) > 1
        && (header == last || header + 1 == last || (header == last + 1 && is_commented))
        && widths[1..].iter().all(|&width| width == last)
        && input.ahead(Some(b' ')).take(SAMPLE).any(has_number)
}

/// The most frequent item with its count; the greatest of them in a tie.
pub(crate) fn most_common<T: Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}

/// The number of cells in most records.
pub(super) fn usual_width(rows: &[Sampled]) -> usize {
    let widths = || rows.iter().map(|row| row.cells.len());
    most_common(widths().filter(|&width| width > 1))
        .or_else(|| most_common(widths()))
        .map_or(0, |(width, _)| width)
}

/// The position of the header in `rows`. `known` is a name that it is expected to hold.
pub(super) fn find_header(
    rows: &[Sampled],
    header: Header,
    known: Option<&str>,
    missing: &Missing,
) -> Result<Option<usize>> {
    match header {
        Header::Absent => return Ok(None),
        Header::Line(line) => {
            return rows
                .iter()
                .position(|row| row.line == line)
                .map(Some)
                .ok_or(Error::NoSuchLine { line });
        }
        Header::Find => {}
    }
    // Titles stand at the top, so the lower half shows which columns the table fills.
    let (width, body) = (usual_width(rows), &rows[rows.len() / 2..]);
    let in_most = |column: usize, test: &dyn Fn(&[u8]) -> bool| {
        2 * body.iter().filter(|row| test(row.cell(column))).count() > body.len()
    };
    let used: Vec<usize> =
        (0..width).filter(|&column| in_most(column, &|cell| !cell.is_empty())).collect();
    let is_wide = |row: &Sampled| row.filled() >= used.len().div_ceil(2).max(used.len().min(2));

    let known = known.map(names::key);
    let holds_known = |row: &Sampled| {
        known.as_ref().is_some_and(|known| {
            row.cells.iter().any(|cell| names::key(&String::from_utf8_lossy(cell)) == *known)
        })
    };
    // The first column may be an index without a name, or without even a cell in the header.
    let names_all = |row: &Sampled| {
        used.iter().skip(usize::from(used.len() > 1)).all(|&column| !row.cell(column).is_empty())
            || (width > 2
                && row.cells.len() + 1 == width
                && row.filled() + 1 == width
                && rows[0].line == row.line)
    };
    let is_data = |row: &Sampled| {
        let numeric = used.iter().filter(|&&column| in_most(column, &looks_numeric));
        let mut cells = numeric.map(|&column| row.cell(column)).peekable();
        cells.peek().is_some()
            && cells.all(|cell| looks_numeric(cell) || missing.number(cell))
            && !counts_up(row)
    };

    let first = rows.iter().position(names_all).unwrap_or(0);
    let named = rows
        .iter()
        .take(TITLE_ROWS)
        .position(|row| names_all(row) && !is_data(row) && holds_known(row));
    if named.is_some() || !is_data(&rows[first]) {
        return Ok(named.or(Some(first)));
    }
    // Either some columns have no name, or the names are numbers, or there are none.
    let above = rows[..first].iter().rposition(|row| is_wide(row) && !is_data(row));
    let is_word = known.as_ref().is_some_and(|known| !looks_numeric(known.as_bytes()));
    above
        .or((is_word && holds_known(&rows[first])).then_some(first))
        .map(Some)
        .ok_or(Error::NoHeader { line: rows[first].line })
}

/// Whether a row is 0, 1, 2 and so on, as pandas calls columns that have no names.
fn counts_up(row: &Sampled) -> bool {
    let cells = row.cells.iter().filter(|cell| !cell.is_empty());
    row.filled() > 2 && cells.enumerate().all(|(k, cell)| **cell == *k.to_string().as_bytes())
}
