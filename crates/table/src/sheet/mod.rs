//! A delimited file as a header and data rows, without what people write around them.

mod cells;
mod heading;
mod layout;
mod short;

use std::mem;

pub(crate) use self::cells::Cells;
pub(crate) use self::heading::Heading;
use self::heading::{header_names, headings, starts_with_units};
pub(crate) use self::layout::most_common;
use self::layout::{find_delimiter, find_header, is_blank, sample, usual_width};
use crate::cell::{Missing, looks_numeric};
use crate::input::Input;
use crate::notice::Tally;
use crate::{Dialect, Error, Notice, Result};

/// How a last row that sums the others begins.
const TOTALS: [&str; 7] = ["total", "totals", "total:", "grand total", "sum", "summe", "gesamt"];

/// One data row.
pub(crate) struct SheetRow<'a> {
    pub cells: Cells<'a>,
    pub line: usize,
    short: &'a mut Tally,
}

impl SheetRow<'_> {
    /// Notes that a cell which was wanted lies past the end of the row.
    pub fn note_short(&mut self) {
        self.short.add(self.line);
    }

    /// Checks that nothing is left after the header's `columns` cells were taken.
    #[inline]
    pub fn finish(self, columns: usize) -> Result<()> {
        match self.cells.enumerate().filter(|(_, cell)| !cell.is_empty()).last() {
            Some((extra, _)) => {
                Err(Error::ExtraCells { line: self.line, cells: columns + extra + 1, columns })
            }
            None => Ok(()),
        }
    }
}

/// The data rows of a delimited file.
pub(crate) struct Sheet<'a> {
    input: Input<'a>,
    delimiter: u8,
    width: usize,
    /// The header's text, which files that were joined end to end repeat.
    header: Vec<u8>,
    /// Whether a row was called a total. If several are, that is a category.
    has_total: bool,
    /// Whether rows of only delimiters are returned, if data follow them.
    keeps_empty: bool,
    /// The next line that is known to hold data or to end the buffer, and whether it holds data.
    next_data: (usize, bool),
    notes: Tally,
    short: Tally,
    notices: Vec<Notice>,
}

impl<'a> Sheet<'a> {
    /// Reads up to the first data row. `known` is a name that the header is expected to hold.
    pub fn open(
        mut input: Input<'a>,
        dialect: &Dialect,
        known: Option<&str>,
    ) -> Result<(Self, Vec<Heading>)> {
        let delimiter = dialect.delimiter.unwrap_or_else(|| find_delimiter(&input));
        let missing = Missing::new(dialect);
        let rows = sample(&input, delimiter)?;
        if rows.is_empty() {
            drop(rows);
            // Reading on tells an empty file from a first row that cannot be read.
            while input.advance(Some(delimiter))?.is_some() {}
            return Err(Error::Empty);
        }
        let header = find_header(&rows, dialect.header, known, &missing)?;
        let mut body = &rows[header.map_or(0, |header| header + 1)..];
        let names = match header {
            Some(header) => header_names(&rows[header], body, delimiter)?,
            None => (1..=usual_width(body)).map(|position| position.to_string()).collect(),
        };

        let mut notices = Vec::new();
        let header_line = header.map_or(0, |header| rows[header].line);
        let mut last_line = header_line;
        if let Some(count @ 1..) = header {
            notices.push(Notice::Skipped { what: "above the header", count, line: rows[0].line });
        }
        if header.is_some() && starts_with_units(body, &missing) {
            notices.push(Notice::Skipped {
                what: "units below the header",
                count: 1,
                line: body[0].line,
            });
            (last_line, body) = (body[0].line, &body[1..]);
        }
        let headings = headings(names, body, delimiter, dialect, &mut notices);
        drop(rows);

        let mut header = Vec::new();
        while last_line > 0
            && let Some((line, range)) = input.advance(Some(delimiter))?
        {
            if line == header_line {
                header = input.text(range).to_vec();
            }
            if line >= last_line {
                break;
            }
        }
        let (notes, short) = Default::default();
        Ok((
            Self {
                input,
                delimiter,
                width: headings.len(),
                header,
                has_total: false,
                keeps_empty: false,
                next_data: (0, false),
                notes,
                short,
                notices,
            },
            headings,
        ))
    }

    /// Also returns the rows of only delimiters that stand among the data. That is how pandas
    /// writes a row without values, and what is written beside the rows must stay in step.
    pub fn keeping_empty_rows(self) -> Self {
        Self { keeps_empty: true, ..self }
    }

    /// The next data row.
    pub fn next(&mut self) -> Result<Option<SheetRow<'_>>> {
        while let Some((line, range)) = self.input.advance(Some(self.delimiter))? {
            let text = self.input.text(range.clone());
            // A lone column writes a missing cell as a pair of quotes.
            if is_blank(text, self.delimiter) && (self.width > 1 || text != b"\"\"") {
                let has_cells = Cells::new(text, self.delimiter).nth(1).is_some();
                if !(self.keeps_empty && has_cells && self.data_follow(line)) {
                    continue;
                }
            } else if text == self.header || self.is_note(text) {
                self.notes.add(line);
                continue;
            } else if self.is_total(text)
                && !mem::replace(&mut self.has_total, true)
                && !self.data_follow(line)
            {
                let what = "totals below the data";
                self.notices.push(Notice::Skipped { what, count: 1, line });
                continue;
            }
            let cells = Cells::new(self.input.text(range), self.delimiter);
            return Ok(Some(SheetRow { cells, line, short: &mut self.short }));
        }
        Ok(None)
    }

    /// What was decided about the rows read so far.
    pub fn notices(&self) -> Vec<Notice> {
        let what = "a comment, a footnote or the header again";
        let notes = self.notes.notice(|count, line| Notice::Skipped { what, count, line });
        let short = self.short.notice(|count, line| Notice::ShortRows { count, line });
        self.notices.iter().cloned().chain(notes).chain(short).collect()
    }

    /// Whether a record is a comment, or prose in the place of a row.
    fn is_note(&self, text: &[u8]) -> bool {
        let mut cells = Cells::new(text, self.delimiter);
        let is_comment =
            || cells.clone().count() != self.width || (self.width == 1 && text.starts_with(b"# "));
        if text.starts_with(b"```") || (text.starts_with(b"#") && is_comment()) {
            return true;
        }
        if self.width < 2 || text.first().is_some_and(u8::is_ascii_digit) {
            return false;
        }
        let first = cells.next().unwrap_or_default();
        // A spreadsheet pads a footnote with empty cells; several words tell it from an identifier.
        let is_padded = || self.width > 2 && first.iter().filter(|&&byte| byte == b' ').count() > 1;
        (cells.is_done() || (cells.all(|cell| cell.is_empty()) && is_padded()))
            && !looks_numeric(&first)
    }

    /// Whether a record near the end of the file is called a total.
    fn is_total(&self, text: &[u8]) -> bool {
        let is_label =
            |cell: &[u8]| TOTALS.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()));
        let first = || Cells::new(text, self.delimiter).find(|cell| !cell.is_empty());
        self.input.is_ended() && self.width > 2 && first().is_some_and(|cell| is_label(&cell))
    }

    /// Whether the buffer holds data below `line`. One look ahead serves a whole run of empty rows.
    fn data_follow(&mut self, line: usize) -> bool {
        if line >= self.next_data.0 {
            self.next_data = (line, false);
            for next in self.input.ahead(Some(self.delimiter)) {
                let is_data = !is_blank(next.text, self.delimiter) && !self.is_note(next.text);
                self.next_data = (next.line, is_data);
                if is_data {
                    break;
                }
            }
        }
        self.next_data.1
    }
}
