//! The rows of an svmlight file, against known columns.

use super::{Expected, Row};
use crate::input::Input;
use crate::notice::Tally;
use crate::svmlight::{Positions, parse};
use crate::{Column, Error, Notice, Result};

pub(super) struct Sparse<'a> {
    input: Input<'a>,
    positions: Positions,
    is_by_position: bool,
    entries: Vec<(u32, f64)>,
    unseen: Tally,
}

impl<'a> Sparse<'a> {
    pub fn open(input: Input<'a>, expected: Expected) -> Result<Self> {
        let mut entries = Vec::new();
        let positions = match expected {
            Expected::Named(columns) => {
                Positions::new(&columns.iter().map(index).collect::<Result<Vec<_>>>()?)
            }
            Expected::Count(count) => {
                let has_zero = input.ahead(None).any(|record| {
                    parse(record.text, record.line, &mut entries).is_ok()
                        && entries.first().is_some_and(|entry| entry.0 == 0)
                });
                Positions::Range { first: u32::from(!has_zero), count }
            }
        };
        let is_by_position = matches!(expected, Expected::Count(_));
        Ok(Self { input, positions, is_by_position, entries, unseen: Tally::default() })
    }

    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        while let Some((line, range)) = self.input.advance(None)? {
            if parse(self.input.text(range), line, &mut self.entries)?.is_none() {
                continue;
            }
            (row.line, row.is_complete) = (line, true);
            row.entries.clear();
            for &(index, value) in &self.entries {
                match (self.positions.find(index), &self.positions) {
                    (Some(position), _) => row.entries.push((position as usize, value)),
                    // Without names, a stray index may mean that all of them are off by one.
                    (None, &Positions::Range { first, count }) if self.is_by_position => {
                        let first = first as usize;
                        return Err(Error::IndexOutOfRange {
                            line,
                            index,
                            first,
                            last: (first + count).saturating_sub(1),
                        });
                    }
                    (None, _) => self.unseen.add(line),
                }
            }
            row.entries.sort_unstable_by_key(|entry| entry.0);
            return Ok(true);
        }
        Ok(false)
    }

    pub fn notices(&self) -> Vec<Notice> {
        match self.positions {
            Positions::Range { first, .. } if self.is_by_position => {
                vec![Notice::ByPosition { first: Some(first) }]
            }
            _ => self
                .unseen
                .notice(|count, line| Notice::UnseenIndices { count, line })
                .into_iter()
                .collect(),
        }
    }
}

/// The index that a column is named after.
fn index(column: &Column) -> Result<u32> {
    let index =
        matches!(column, Column::Number { .. }).then(|| column.name().parse().ok()).flatten();
    index.ok_or_else(|| Error::NotAnIndex { name: column.name().to_owned() })
}
