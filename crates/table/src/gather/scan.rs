//! Reading every row into the grid.

use std::ops::Range;

use super::Grid;
use super::field::{Field, Kind};
use crate::cell::Missing;
use crate::sheet::Sheet;
use crate::{Decimal, Error, Place, Result};

/// What to do with the next cells of a row.
enum Step {
    Skip,
    /// Read the fields in these slots. With a mark, they are numbers that can be read in one go.
    Read(Range<usize>, Option<Decimal>),
}

/// Reads every row. `fields` has one item for each column of the file that `is_read`.
pub(super) fn scan(
    sheet: &mut Sheet,
    fields: &mut [Field],
    is_read: &[bool],
    missing: &Missing,
) -> Result<Grid> {
    let steps = steps(fields, is_read, missing);
    let mut grid = Grid { cells: Vec::new(), width: fields.len(), places: Vec::new() };
    while let Some(mut row) = sheet.next()? {
        let start = grid.cells.len();
        grid.cells.resize(start + grid.width, 0.0);
        let values = &mut grid.cells[start..];
        let mut is_short = false;
        for step in &steps {
            let Step::Read(Range { start, end }, decimal) = *step else {
                row.cells.next();
                continue;
            };
            let mut slot = start;
            while slot < end {
                if let Some(decimal) = decimal {
                    slot += row.cells.plain_numbers(decimal, &mut values[slot..end]);
                }
                if slot < end {
                    is_short |= row.cells.is_done() && fields[slot].heading.is_named;
                    values[slot] = fields[slot].read(&mut row.cells, row.line, missing)?;
                    slot += 1;
                }
            }
        }
        if is_short {
            row.note_short();
        }
        grid.places.push(Place { row: grid.places.len() as u32 + 1, line: row.line as u32 });
        row.finish(is_read.len())?;
    }
    if grid.places.is_empty() { Err(Error::NoRows) } else { Ok(grid) }
}

/// Joins neighbouring columns that are read alike.
fn steps(fields: &[Field], is_read: &[bool], missing: &Missing) -> Vec<Step> {
    let (mut steps, mut slot) = (Vec::new(), 0);
    for &is_read in is_read {
        if !is_read {
            steps.push(Step::Skip);
            continue;
        }
        let Field { heading, kind, .. } = &fields[slot];
        let decimal = heading.plain_decimal(missing).filter(|_| matches!(kind, Kind::Number));
        match steps.last_mut() {
            Some(Step::Read(slots, mark)) if *mark == decimal => slots.end += 1,
            _ => steps.push(Step::Read(slot..slot + 1, decimal)),
        }
        slot += 1;
    }
    steps
}
