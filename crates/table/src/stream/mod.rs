//! Reading a file against known columns, a row at a time.

mod delimited;
mod sparse;

use std::io::Read;

use self::delimited::Delimited;
use self::sparse::Sparse;
use crate::input::Input;
use crate::{Column, Dialect, Error, Notice, Result, svmlight};

/// The features that each row must supply.
#[derive(Clone, Copy, Debug)]
pub enum Expected<'a> {
    /// These columns, found by name in any order.
    Named(&'a [Column]),
    /// This many numbers, in the order of the file.
    Count(usize),
}

/// One data row of a [`Stream`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Whether it has every feature. One that lacks a value, or holds an unseen category, does not.
    pub is_complete: bool,
    /// The features of a complete row, as rising columns and values. Those not listed are zero.
    pub entries: Vec<(usize, f64)>,
    /// The text of the cells that were to be copied.
    pub copied: Vec<String>,
}

/// Every data row of a file, in constant memory.
///
/// ```
/// use momfit_table::{Column, Dialect, Expected, Stream};
///
/// let columns = [Column::Number { name: "area".into(), fill: None }];
/// let file = "flat,Area\nA,52.5\nB,\n".as_bytes();
/// let mut stream = Stream::open(file, &Dialect::default(), Expected::Named(&columns), &[])?;
/// assert_eq!(stream.next_row()?.unwrap().entries, [(0, 52.5)]);
/// assert!(!stream.next_row()?.unwrap().is_complete);
/// assert!(stream.next_row()?.is_none());
/// # Ok::<(), momfit_table::Error>(())
/// ```
pub struct Stream<'a> {
    source: Source<'a>,
    row: Row,
}

enum Source<'a> {
    Delimited(Box<Delimited<'a>>),
    Sparse(Box<Sparse<'a>>),
}

impl<'a> Stream<'a> {
    /// Reads the header and finds the columns, and those in `copy`, whose text each row carries along.
    ///
    /// # Errors
    /// [`Error::MissingColumn`] if the file lacks a column, or whatever keeps its head from being read.
    pub fn open(
        reader: impl Read + 'a,
        dialect: &Dialect,
        expected: Expected,
        copy: &[String],
    ) -> Result<Self> {
        let input = Input::open(reader, dialect)?;
        let source = if !svmlight::is_format_of(&input, dialect) {
            Source::Delimited(Box::new(Delimited::open(input, dialect, expected, copy)?))
        } else if copy.is_empty() {
            Source::Sparse(Box::new(Sparse::open(input, expected)?))
        } else {
            return Err(Error::NotInSvmlight("columns to copy"));
        };
        Ok(Self { source, row: Row::default() })
    }

    /// The names of the copied columns.
    pub fn copied_names(&self) -> Vec<&str> {
        match &self.source {
            Source::Delimited(source) => source.copied_names(),
            Source::Sparse(_) => Vec::new(),
        }
    }

    /// The next row, or `None` after the last.
    ///
    /// # Errors
    /// If the row is malformed, or a cell that should be a number is not one.
    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        let found = match &mut self.source {
            Source::Delimited(source) => source.read(&mut self.row)?,
            Source::Sparse(source) => source.read(&mut self.row)?,
        };
        Ok(found.then_some(&self.row))
    }

    /// What was decided about the rows read so far, and why any were incomplete.
    pub fn notices(&self) -> Vec<Notice> {
        match &self.source {
            Source::Delimited(source) => source.notices(),
            Source::Sparse(source) => source.notices(),
        }
    }
}
