//! Leaving out the columns that cannot predict.

use std::ops::Range;

use super::Grid;
use super::field::{Field, Kind};
use crate::cell::Missing;
use crate::identifier::{are_distinct, is_distinct, is_named_like_identifier};
use crate::{Notice, Reason, Result};

/// The years 1950 to 2099 as spreadsheets count them, in days from 1900.
const SERIAL_DATES: Range<f64> = 18_264.0..73_051.0;

/// The slots among `predictors` that stay.
pub(super) fn screen(
    fields: &[Field],
    predictors: Vec<usize>,
    grid: &Grid,
    missing: &Missing,
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>> {
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    for slot in predictors {
        let field = &fields[slot];
        field.check_words(missing)?;
        let mut values = grid.column(slot).filter(|value| !value.is_nan()).peekable();
        let reason = match &field.kind {
            Kind::LeftOut(reason) => Some(*reason),
            // A delimiter at the end of each line makes a column that nobody meant.
            _ if values.peek().is_none() && !field.heading.is_named => continue,
            _ if values.peek().is_none() => Some(Reason::Empty),
            Kind::Text(levels) if levels.len() == 1 => Some(Reason::OneLevel),
            _ if field.is_wanted => None,
            Kind::Text(levels) => {
                is_distinct(levels.len(), levels.cells).then_some(Reason::Identifier)
            }
            _ if is_named_like_identifier(field.name())
                && values.clone().all(|value| value.fract() == 0.0) =>
            {
                let is_identifier = are_distinct(values.collect());
                if !is_identifier {
                    notices.push(Notice::CodesAsNumbers { column: field.name().to_owned() });
                }
                is_identifier.then_some(Reason::Identifier)
            }
            _ => {
                if field.name().to_lowercase().contains("date")
                    && values.all(|value| SERIAL_DATES.contains(&value))
                {
                    notices.push(Notice::SerialDates { column: field.name().to_owned() });
                }
                None
            }
        };
        match reason {
            Some(reason) => left_out.push((reason, field.name())),
            None => kept.push(slot),
        }
    }
    for reason in [Reason::Identifier, Reason::Dates, Reason::Empty, Reason::OneLevel] {
        let columns: Vec<_> = left_out
            .iter()
            .filter(|(why, _)| *why == reason)
            .map(|(_, name)| (*name).to_owned())
            .collect();
        notices.extend((!columns.is_empty()).then_some(Notice::LeftOut { columns, reason }));
    }
    Ok(kept)
}
