//! Leaving out the rows that cannot be used.

use std::cmp::Reverse;

use super::Grid;
use super::field::Field;
use super::plan::Plan;
use crate::{Error, Gaps, Notice, Place, Result};

/// By default at most one row in this many is lost to missing cells. Beyond that the rest may no
/// longer stand for the whole.
const LOSE_ONE_IN: usize = 10;

/// Removes rows of weight zero, and rows with missing cells that will not be filled. Returns them.
pub(super) fn drop_rows(
    grid: &mut Grid,
    plan: &mut Plan,
    gaps: Gaps,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Place>> {
    let &mut Plan { ref mut fields, ref predictors, target, weights, folds, .. } = plan;
    let mut needed: Vec<usize> = weights.into_iter().chain(folds).chain([target]).collect();
    let fillable = if gaps == Gaps::Fill { &predictors[..] } else { &[] };
    if gaps != Gaps::Fill {
        needed.extend(predictors);
    }
    let (width, all_rows) = (grid.width, grid.places.len());
    let (mut lacking, mut filled) = (vec![0; width], vec![0; width]);
    let (mut left_out, mut weightless) = (Vec::new(), 0);
    for i in 0..all_rows {
        let (row, place) = (&grid.cells[i * width..][..width], grid.places[i]);
        // Most rows are whole, which a pass without branches shows the fastest.
        let has_gaps = row.iter().fold(false, |found, cell| found | cell.is_nan());
        let count_gaps = |slots: &[usize], counts: &mut [usize]| {
            let slots = if has_gaps { slots } else { &[] };
            slots.iter().filter(|&&slot| row[slot].is_nan()).map(|&slot| counts[slot] += 1).count()
        };
        if let Some(slot) = weights.filter(|&slot| row[slot] <= 0.0) {
            if row[slot] < 0.0 {
                let column = fields[slot].name().to_owned();
                return Err(Error::NegativeWeight {
                    line: place.line as usize,
                    column,
                    value: row[slot],
                });
            }
            weightless += 1;
        } else if count_gaps(&needed, &mut lacking) == 0 {
            count_gaps(fillable, &mut filled);
            if !left_out.is_empty() {
                let to = i - left_out.len();
                grid.cells.copy_within(i * width..(i + 1) * width, to * width);
                grid.places[to] = place;
            }
            continue;
        }
        fields.iter_mut().zip(row).for_each(|(field, &cell)| field.forget(cell));
        left_out.push(place);
    }
    grid.places.truncate(all_rows - left_out.len());
    grid.cells.truncate(grid.places.len() * width);

    let (rows, lost) = (all_rows - weightless, left_out.len() - weightless);
    if let Some(slot) = weights.filter(|_| rows == 0) {
        return Err(Error::ZeroWeights { column: fields[slot].name().to_owned() });
    }
    if lacking[target] == rows {
        return Err(Error::NoValues { column: fields[target].name().to_owned() });
    }
    let by_column = named(fields, &lacking);
    if lost == rows || (gaps == Gaps::DropFew && lost * LOSE_ONE_IN > rows) {
        return Err(Error::TooManyGaps { lost, rows, by_column });
    }
    notices.extend((weightless > 0).then_some(Notice::ZeroWeights { count: weightless }));
    notices.extend((lost > 0).then_some(Notice::Gaps { lost, rows, by_column }));
    let by_column = named(fields, &filled);
    notices.extend((!by_column.is_empty()).then_some(Notice::Filled { by_column }));
    Ok(left_out)
}

/// The counts that are not zero, largest first.
fn named(fields: &[Field], counts: &[usize]) -> Vec<(String, usize)> {
    let counted = fields.iter().zip(counts).filter(|(_, count)| **count > 0);
    let mut named: Vec<_> =
        counted.map(|(field, &count)| (field.name().to_owned(), count)).collect();
    named.sort_by_key(|(_, count)| Reverse(*count));
    named
}
