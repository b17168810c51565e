//! The rows of a delimited file, against known columns.

use super::{Expected, Row};
use crate::cell::{Lookup, Missing};
use crate::column::entries;
use crate::input::Input;
use crate::names::nearest;
use crate::notice::Tally;
use crate::sheet::{Cells, Heading, Sheet};
use crate::{Column, Dialect, Error, Names, Notice, Result};

pub(super) struct Delimited<'a> {
    sheet: Sheet<'a>,
    missing: Missing,
    columns: Vec<Column>,
    headings: Vec<Heading>,
    /// For each column of the file, how it is read, and where its text is copied to.
    readers: Vec<Option<Reader>>,
    copies: Vec<Option<usize>>,
    copied: Vec<usize>,
    /// The current row, one cell for each of `columns`.
    cells: Vec<f64>,
    is_by_position: bool,
}

/// Reads one of the known columns.
struct Reader {
    position: usize,
    /// `None` for numbers.
    lookup: Option<Lookup>,
    /// The cell that a missing one becomes, which is NaN if there is none.
    fill: f64,
    gaps: Tally,
    unseen: Tally,
    first_unseen: String,
}

impl<'a> Delimited<'a> {
    pub fn open(
        input: Input<'a>,
        dialect: &Dialect,
        expected: Expected,
        copy: &[String],
    ) -> Result<Self> {
        let known =
            if let Expected::Named([.., last]) = expected { Some(last.name()) } else { None };
        let (sheet, headings) = Sheet::open(input, dialect, known)?;
        let names = Names::new(headings.iter().map(|heading| heading.name.as_str()));
        let copied = names.select(copy)?;
        let mut copies = vec![None; headings.len()];
        copied.iter().enumerate().for_each(|(position, &column)| copies[column] = Some(position));
        let columns = match expected {
            Expected::Named(columns) => columns.to_vec(),
            Expected::Count(expected) => {
                let used = headings
                    .iter()
                    .zip(&copies)
                    .filter(|(heading, copy)| heading.is_named && copy.is_none());
                let columns: Vec<_> = used
                    .map(|(heading, _)| Column::Number { name: heading.name.clone(), fill: None })
                    .collect();
                if columns.len() != expected {
                    return Err(Error::WrongWidth { expected, found: columns.len() });
                }
                columns
            }
        };
        let readers = find_readers(&columns, &headings, &names)?;
        let (cells, is_by_position) =
            (vec![0.0; columns.len()], matches!(expected, Expected::Count(_)));
        Ok(Self {
            sheet: sheet.keeping_empty_rows(),
            missing: Missing::new(dialect),
            columns,
            headings,
            readers,
            copies,
            copied,
            cells,
            is_by_position,
        })
    }

    pub fn copied_names(&self) -> Vec<&str> {
        self.copied.iter().map(|&column| self.headings[column].name.as_str()).collect()
    }

    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        let Some(mut next) = self.sheet.next()? else { return Ok(false) };
        row.copied.resize(self.copied.len(), String::new());
        let mut is_short = false;
        for ((reader, copy), heading) in
            self.readers.iter_mut().zip(&self.copies).zip(&self.headings)
        {
            is_short |= next.cells.is_done() && heading.is_named;
            if let Some(position) = *copy {
                let cell = next.cells.clone().next().unwrap_or_default();
                let not_text = |_| Error::NotUtf8 {
                    line: next.line,
                    text: String::from_utf8_lossy(&cell).into_owned(),
                };
                str::from_utf8(&cell).map_err(not_text)?.clone_into(&mut row.copied[position]);
            }
            match reader {
                Some(reader) => {
                    self.cells[reader.position] =
                        reader.read(&mut next.cells, heading, next.line, &self.missing)?
                }
                None => drop(next.cells.next()),
            }
        }
        if is_short {
            next.note_short();
        }
        (row.line, row.is_complete) = (next.line, !self.cells.iter().any(|cell| cell.is_nan()));
        next.finish(self.headings.len())?;
        row.entries.clear();
        if row.is_complete {
            row.entries.extend(entries(&self.columns, &self.cells));
        }
        Ok(true)
    }

    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = self.sheet.notices();
        notices.extend(self.is_by_position.then_some(Notice::ByPosition { first: None }));
        for (reader, heading) in self.readers.iter().zip(&self.headings) {
            let (Some(reader), column) = (reader, || heading.name.clone()) else { continue };
            notices.extend(heading.unit_notice().filter(|_| reader.lookup.is_none()));
            notices.extend(reader.gaps.notice(|count, line| Notice::Incomplete {
                column: column(),
                count,
                line,
            }));
            let value = reader.first_unseen.clone();
            notices.extend(reader.unseen.notice(|count, line| Notice::Unseen {
                column: column(),
                value,
                count,
                line,
            }));
        }
        notices
    }
}

/// For each column of the file, the reader of the known column that it holds.
fn find_readers(
    columns: &[Column],
    headings: &[Heading],
    names: &Names,
) -> Result<Vec<Option<Reader>>> {
    let mut readers: Vec<Option<Reader>> = headings.iter().map(|_| None).collect();
    let mut lacking = None;
    for (position, column) in columns.iter().enumerate() {
        match names.get(column.name()).filter(|&found| readers[found].is_none()) {
            Some(found) => readers[found] = Some(Reader::new(position, column)),
            None => lacking = lacking.or(Some(column.name())),
        }
    }
    let Some(name) = lacking else { return Ok(readers) };
    let name_of = |heading: &Heading| heading.name.clone();
    let spare: Vec<_> = headings
        .iter()
        .zip(&readers)
        .filter(|(_, reader)| reader.is_none())
        .map(|(heading, _)| name_of(heading))
        .collect();
    Err(Error::MissingColumn {
        name: name.to_owned(),
        suggestion: nearest(name, &spare),
        columns: headings.iter().map(name_of).collect(),
    })
}

impl Reader {
    fn new(position: usize, column: &Column) -> Self {
        let (lookup, fill) = match column {
            Column::Number { fill, .. } => (None, *fill),
            Column::Category { levels, baseline, fill, .. } => {
                let names = levels.iter().chain(baseline);
                let fill = names.clone().position(|name| Some(name) == fill.as_ref());
                (Some(Lookup::new(names)), fill.map(|level| level as f64))
            }
        };
        let (gaps, unseen, first_unseen) = Default::default();
        Self { position, lookup, fill: fill.unwrap_or(f64::NAN), gaps, unseen, first_unseen }
    }

    /// Takes the next cell, in the form that [`Column::entry`] takes, or NaN.
    fn read(
        &mut self,
        cells: &mut Cells,
        heading: &Heading,
        line: usize,
        missing: &Missing,
    ) -> Result<f64> {
        if let Some(lookup) = &self.lookup {
            let cell = cells.next().unwrap_or_default();
            if let Some(level) = lookup.find(&cell, line)? {
                return Ok(level as f64);
            }
            if !missing.category(&cell) {
                if self.unseen.count == 0 {
                    self.first_unseen = String::from_utf8_lossy(&cell).into_owned();
                }
                self.unseen.add(line);
                return Ok(f64::NAN);
            }
        } else {
            let value = heading.read_number(cells, line, missing)?;
            if !value.is_nan() {
                return Ok(value);
            }
        }
        if self.fill.is_nan() {
            self.gaps.add(line);
        }
        Ok(self.fill)
    }
}
