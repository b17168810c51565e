//! The name and the look of each column.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Cells;
use super::layout::Sampled;
use crate::cell::{Evidence, Missing, Notation, is_date, looks_numeric, tidy};
use crate::identifier::{is_distinct, is_named_like_identifier};
use crate::{Decimal, Dialect, Notice, Result};

/// What the head of a file shows of one column.
pub(crate) struct Heading {
    pub name: String,
    /// Whether the header gives the name, which otherwise is made up from the position.
    pub is_named: bool,
    /// Whether a later column has the same name in the header.
    pub is_repeated: bool,
    /// Whether it holds numbers; `None` if it has no values yet.
    pub is_numeric: Option<bool>,
    pub holds_dates: bool,
    /// Whether it is named like an identifier, and its first cells are distinct and have no fractions.
    pub is_serial: bool,
    notation: Notation,
}

impl Heading {
    /// Takes the next cell as a number of this column, which is NaN if it is missing.
    #[inline]
    pub fn read_number(&self, cells: &mut Cells, line: usize, missing: &Missing) -> Result<f64> {
        if let Some(decimal) = self.plain_decimal(missing)
            && let Some(value) = cells.plain_number(decimal)
        {
            return Ok(value);
        }
        self.read_written(cells, line, missing)
    }

    /// The mark under which any bare number in this column is just its value, if there is one.
    pub fn plain_decimal(&self, missing: &Missing) -> Option<Decimal> {
        self.notation.decimal.filter(|_| !missing.has_number)
    }

    #[inline(never)]
    fn read_written(&self, cells: &mut Cells, line: usize, missing: &Missing) -> Result<f64> {
        let cell = cells.next().unwrap_or_default();
        if missing.number(&cell) {
            Ok(f64::NAN)
        } else {
            self.notation.parse(&cell, line, &self.name)
        }
    }

    /// The notice that its numbers are read without their unit, if they have one.
    pub fn unit_notice(&self) -> Option<Notice> {
        let unit = &self.notation.unit;
        (!unit.is_empty()).then(|| Notice::Unit { column: self.name.clone(), unit: unit.clone() })
    }
}

/// The names in the header, one a column and empty where it gives none.
pub(super) fn header_names(
    header: &Sampled,
    body: &[Sampled],
    delimiter: u8,
) -> Result<Vec<String>> {
    let mut names =
        header.cells.iter().map(|cell| tidy(cell, header.line)).collect::<Result<Vec<_>>>()?;
    // NumPy writes the header as a comment, whose mark spaces make a cell of.
    if delimiter == b' '
        && header.cell(0) == b"#"
        && body.iter().all(|row| row.cells.len() < names.len())
    {
        names.remove(0);
    }
    // R writes row names, which are distinct, without a cell above them.
    let width = names.len();
    let is_longer = |row: &Sampled| row.cells.len() == width + 1;
    let mut first_cells: Vec<_> = body.iter().map(|row| row.cell(0)).collect();
    first_cells.sort_unstable();
    if width > 1
        && body.len() > 1
        && body.iter().all(is_longer)
        && body.iter().any(|row| !row.cell(width).is_empty())
        && first_cells.windows(2).all(|pair| pair[0] != pair[1])
        && !first_cells.iter().any(|cell| cell.contains(&b'.') && looks_numeric(cell))
    {
        names.insert(0, String::new());
    }
    Ok(names)
}

/// Whether the first row has no number, and a word in one of several numeric columns.
pub(super) fn starts_with_units(body: &[Sampled], missing: &Missing) -> bool {
    let [first, rest @ ..] = body else { return false };
    let is_numeric = |column: &usize| {
        2 * rest.iter().filter(|row| looks_numeric(row.cell(*column))).count() > rest.len()
    };
    let units = || (0..first.cells.len()).filter(is_numeric).map(|column| first.cell(column));
    !first.cells.iter().any(|cell| looks_numeric(cell))
        && units().count() > 1
        && units().any(|cell| !missing.number(cell))
}

/// Gives every column a distinct name, and reads its type and notation off the first rows.
pub(super) fn headings(
    names: Vec<String>,
    body: &[Sampled],
    delimiter: u8,
    dialect: &Dialect,
    notices: &mut Vec<Notice>,
) -> Vec<Heading> {
    let missing = Missing::new(dialect);
    let values = |column: usize| {
        body.iter().map(move |row| row.cell(column)).filter(|cell| !missing.number(cell))
    };
    let evidence: Vec<_> =
        (0..names.len()).map(|column| Evidence::gather(values(column))).collect();
    let notations = Evidence::notations(&evidence, delimiter, dialect.decimal, notices);

    let mut headings: Vec<Heading> = Vec::with_capacity(names.len());
    // For each name, the column that has it and the number of its last copy.
    let mut taken: HashMap<String, (usize, usize)> = HashMap::new();
    for (column, (name, notation)) in names.into_iter().zip(notations).enumerate() {
        let is_named = !name.is_empty();
        let mut name = if is_named { name } else { format!("column {}", column + 1) };
        while let Some((owner, copies)) = taken.get_mut(&name) {
            headings[*owner].is_repeated = true;
            *copies += 1;
            name = format!("{name} ({copies})");
            notices.push(Notice::Renamed { name: name.clone() });
        }
        taken.insert(name.clone(), (column, 1));
        let is_numeric = evidence[column].is_numeric();
        let holds_dates = is_numeric == Some(false)
            && 2 * values(column).filter(|cell| is_date(cell)).count() > values(column).count();
        let is_serial = is_named_like_identifier(&name)
            && values(column).all(|cell| !cell.iter().any(|byte| b".,".contains(byte)))
            && is_distinct(values(column).collect::<HashSet<_>>().len(), values(column).count());
        headings.push(Heading {
            name,
            is_named,
            is_repeated: false,
            is_numeric,
            holds_dates,
            is_serial,
            notation,
        });
    }
    headings
}
