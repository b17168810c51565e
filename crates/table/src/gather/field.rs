//! One column while it is being read.

use crate::cell::{Levels, Missing, looks_numeric};
use crate::identifier::{is_distinct, is_index};
use crate::sheet::{Cells, Heading};
use crate::{Error, Notice, Reason, Result, limits};

/// How the cells of a column are read.
pub(super) enum Kind {
    /// As the first value will show.
    Undecided,
    Number,
    Text(Box<Levels>),
    /// Not at all.
    LeftOut(Reason),
}

/// A column that is read into the grid.
pub(super) struct Field {
    pub heading: Heading,
    pub kind: Kind,
    /// Whether the caller chose its type.
    pub is_typed: bool,
    /// Whether the caller asked for it, so that it stays whatever it looks like.
    pub is_wanted: bool,
}

impl Field {
    /// A field of the given type, or else of the type that its first rows show.
    pub fn new(
        heading: Heading,
        position: usize,
        is_numeric: Option<bool>,
        is_wanted: bool,
    ) -> Self {
        let is_typed = is_numeric.is_some();
        let is_wanted = is_wanted || is_typed;
        let kind = match is_numeric.or(heading.is_numeric) {
            Some(_) if !is_wanted && is_index(&heading, position) => {
                Kind::LeftOut(Reason::Identifier)
            }
            Some(false) if !is_wanted && heading.holds_dates => Kind::LeftOut(Reason::Dates),
            Some(true) => Kind::Number,
            Some(false) => Kind::Text(Box::default()),
            None => Kind::Undecided,
        };
        Self { heading, kind, is_typed, is_wanted }
    }

    pub fn name(&self) -> &str {
        &self.heading.name
    }

    pub fn levels(&self) -> Option<&Levels> {
        if let Kind::Text(levels) = &self.kind { Some(levels) } else { None }
    }

    /// Takes back a cell, as its row is left out.
    pub fn forget(&mut self, cell: f64) {
        if let Kind::Text(levels) = &mut self.kind {
            levels.forget(cell);
        }
    }

    /// The position of each of `codes` among the sorted categories. A column of numbers has none.
    pub fn positions(
        &self,
        codes: impl Iterator<Item = f64>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<usize>> {
        let Some(levels) = self.levels() else { return Ok(Vec::new()) };
        let sorted = levels.sort(self.name(), notices)?;
        Ok(codes.map(|code| sorted.positions[code as usize]).collect())
    }

    /// Takes the next cell: its value, its category's code, or NaN.
    #[inline]
    pub fn read(&mut self, cells: &mut Cells, line: usize, missing: &Missing) -> Result<f64> {
        match &mut self.kind {
            Kind::Number => self.heading.read_number(cells, line, missing).or_else(|error| {
                // Order numbers like 1041 and 1041-B are no typos.
                let is_identifier = !self.is_wanted && self.heading.is_serial;
                self.leave_out_if(is_identifier, error)
            }),
            Kind::Text(levels) => {
                let code = levels.code(&cells.next().unwrap_or_default(), line, missing);
                if levels.len() <= limits::LEVELS {
                    return Ok(code);
                }
                let is_identifier = !self.is_wanted && is_distinct(levels.len(), levels.cells);
                self.check_words(missing)?;
                self.leave_out_if(
                    is_identifier,
                    Error::TooManyLevels { column: self.name().to_owned(), limit: limits::LEVELS },
                )
            }
            Kind::Undecided => self.decide(cells, line, missing),
            Kind::LeftOut(_) => {
                cells.next();
                Ok(0.0)
            }
        }
    }

    /// Refuses a column that was read as text because its first rows hid that it holds numbers.
    pub fn check_words(&self, missing: &Missing) -> Result<()> {
        let is_doubtful = !self.is_typed && !self.heading.is_serial;
        match self.levels().filter(|_| is_doubtful).and_then(|levels| levels.stray_word(missing)) {
            Some((line, value)) => {
                Err(Error::NotANumber { line, column: self.name().to_owned(), value })
            }
            None => Ok(()),
        }
    }

    /// What is not obvious about how its cells were read.
    pub fn notice(&self, missing: &Missing) -> Option<Notice> {
        let Some(levels) = self.levels() else { return self.heading.unit_notice() };
        let word = levels.first_word(missing).filter(|_| !self.is_typed)?;
        Some(Notice::Scale { column: self.name().to_owned(), word })
    }

    #[inline(never)]
    fn decide(&mut self, cells: &mut Cells, line: usize, missing: &Missing) -> Result<f64> {
        let cell = cells.clone().next().unwrap_or_default();
        if missing.number(&cell) {
            cells.next();
            return Ok(f64::NAN);
        }
        self.kind = if looks_numeric(&cell) { Kind::Number } else { Kind::Text(Box::default()) };
        self.read(cells, line, missing)
    }

    #[cold]
    fn leave_out_if(&mut self, is_identifier: bool, error: Error) -> Result<f64> {
        self.kind = Kind::LeftOut(Reason::Identifier);
        if is_identifier { Ok(0.0) } else { Err(error) }
    }
}
