//! The ways to write that a value is missing.

use crate::Dialect;

/// Missing in any column. Case counts, so that `Na` and `Nan` stay an element and a name.
const ANYWHERE: [&str; 13] = [
    "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "<NA>", "\\N", "#N/A", "#NULL!", "#REF!",
];
/// Missing among numbers, in any case. Some could be categories.
const AMONG_NUMBERS: [&str; 17] = [
    "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "missing", "-", "--", "\u{2013}",
    "\u{2014}", ".", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?",
];

/// Tells missing cells from values.
#[derive(Clone)]
pub(crate) struct Missing {
    /// The caller's spellings, which replace the usual ones.
    custom: Option<Vec<String>>,
    /// Whether one of them, like -999, would pass for a number.
    pub has_number: bool,
}

impl Missing {
    pub fn new(dialect: &Dialect) -> Self {
        let has_number = dialect.missing.iter().flatten().any(|word| word.parse::<f64>().is_ok());
        Self { custom: dialect.missing.clone(), has_number }
    }

    /// Whether a cell in a column of categories is missing.
    pub fn category(&self, cell: &[u8]) -> bool {
        let is_spelled = match &self.custom {
            Some(words) => words.iter().any(|word| word.as_bytes() == cell),
            None => ANYWHERE.iter().any(|word| word.as_bytes() == cell),
        };
        is_spelled || cell.is_empty() || cell == "\u{a0}".as_bytes()
    }

    /// Whether a cell in a column of numbers is missing.
    #[inline]
    pub fn number(&self, cell: &[u8]) -> bool {
        match &self.custom {
            None if cell.last().is_some_and(u8::is_ascii_digit) => false,
            None => {
                self.category(cell)
                    || AMONG_NUMBERS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
            }
            // -999 also stands for -999.0.
            Some(words) => {
                let value = fast_float2::parse::<f64, _>(cell).ok();
                self.category(cell)
                    || (value.is_some() && words.iter().any(|word| word.parse().ok() == value))
            }
        }
    }
}
