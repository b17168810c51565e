//! Leaving out columns that tell rows apart, and others that cannot predict.

use super::Grid;
use super::field::{Field, Kind};
use crate::cell::Missing;
use crate::sheet::Heading;
use crate::{Notice, Reason, Result, names};

/// The share of distinct values that makes an identifier. Real lists repeat a few names and rows.
const DISTINCT: f64 = 0.9;
/// Whole names of identifiers, in the form of [`names::key`].
const NAMES: [&str; 13] = [
    "",
    "index",
    "idx",
    "row",
    "rows",
    "rowname",
    "rownames",
    "rowid",
    "rownumber",
    "userid",
    "number",
    "obs",
    "serial",
];
/// Last words of identifiers' names. `index` and `number` are not among them, as in `price index`.
const LAST_WORDS: [&str; 6] = ["id", "uid", "uuid", "key", "no", "nr"];
/// From here on a float cannot tell neighbouring integers apart.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// Whether a column is the row index that pandas or R put first.
pub(super) fn is_index(heading: &Heading, position: usize) -> bool {
    (position == 0 && (!heading.is_named || heading.name == "...1"))
        || heading.name.starts_with("Unnamed: 0")
}

/// Whether a name is like `id`, `order_no` or `PassengerId`, and not just like `paid`.
pub(super) fn is_named_like_one(name: &str) -> bool {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let spaced = spaced.to_lowercase();
    let words: Vec<_> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    NAMES.contains(&names::key(name).as_str())
        || words.first() == Some(&"id")
        || words.last().is_some_and(|word| LAST_WORDS.contains(word))
}

pub(super) fn is_distinct(values: usize, cells: usize) -> bool {
    values as f64 >= DISTINCT * cells as f64
}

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
            _ if is_named_like_one(field.name())
                && values.clone().all(|value| value.fract() == 0.0) =>
            {
                let is_identifier = are_distinct(values.collect());
                if !is_identifier {
                    notices.push(Notice::CodesAsNumbers { column: field.name().to_owned() });
                }
                is_identifier.then_some(Reason::Identifier)
            }
            _ => None,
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

fn are_distinct(mut integers: Vec<f64>) -> bool {
    let cells = integers.len();
    integers.sort_unstable_by(f64::total_cmp);
    integers.dedup_by(|a, b| a == b && a.abs() < EXACT_INTEGERS);
    is_distinct(integers.len(), cells)
}
