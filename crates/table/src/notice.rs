//! What the reader decided, for the caller to pass on.

use std::fmt;

/// Items of a list that a message spells out.
const LISTED: usize = 8;
/// Characters of a value that a message shows.
const SHOWN: usize = 60;

/// Something that the reader decided, and that the user should hear of.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant says what its fields mean")]
pub enum Notice {
    /// `count` lines that are not data, such as a title, were skipped; the first is `line`.
    Skipped { what: &'static str, count: usize, line: usize },
    /// `count` rows end early, and the cells that they lack count as missing; the first is `line`.
    ShortRows { count: usize, line: usize },
    /// A column whose name was taken is called `name`.
    Renamed { name: String },
    /// These columns are not predictors.
    LeftOut { columns: Vec<String>, reason: Reason },
    /// A column is named like an identifier but repeats its values, and is used as a number.
    CodesAsNumbers { column: String },
    /// A column is called a date and holds what spreadsheets save dates as; it is used as a number.
    SerialDates { column: String },
    /// A column of a few numbers and a recurring `word` holds categories.
    Scale { column: String, word: String },
    /// Commas in numbers were taken as decimal marks.
    DecimalComma,
    /// Commas in numbers like 1,234 were taken to set off thousands.
    ThousandsComma,
    /// The numbers of a column were read without their unit.
    Unit { column: String, unit: String },
    /// Two spellings were taken as one category.
    Merged { column: String, spelling: String, level: String },
    /// `lost` of all `rows` were left out for their missing cells.
    Gaps { lost: usize, rows: usize, by_column: Vec<(String, usize)> },
    /// Missing cells were filled in.
    Filled { by_column: Vec<(String, usize)> },
    /// `count` rows were left out for their weight of zero.
    ZeroWeights { count: usize },
    /// `count` rows hold a category that the model never saw; the first is `value` on `line`.
    Unseen { column: String, value: String, count: usize, line: usize },
    /// `count` rows lack a value that the model needs; the first is `line`.
    Incomplete { column: String, count: usize, line: usize },
    /// Of the svmlight indices up to `largest`, only the `used` ones that occur became columns.
    FewIndices { used: usize, largest: u32 },
    /// `count` svmlight entries have an index that the model never saw; the first is on `line`.
    UnseenIndices { count: usize, line: usize },
    /// The model has no names, so columns were taken in order, from svmlight index `first` if any.
    ByPosition { first: Option<u32> },
}

/// Why a column is not a predictor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It tells rows apart: an unnamed index, distinct text, or distinct integers called `id`.
    Identifier,
    /// It holds dates or times.
    Dates,
    /// It has no values.
    Empty,
    /// It has a single category.
    OneLevel,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped { what, count: 1, line } => write!(f, "skipped line {line}: {what}"),
            Self::Skipped { what, count, line } => {
                write!(f, "skipped {count} lines from line {line} on: {what}")
            }
            Self::ShortRows { count, line } => {
                write!(
                    f,
                    "fewer cells than the header in {}; the last cells count as missing",
                    rows_from(*count, *line)
                )
            }
            Self::Renamed { name } => {
                write!(f, "a column that repeats a name is called {}", quoted(name))
            }
            Self::LeftOut { columns, reason } => {
                let why = match reason {
                    Reason::Identifier => {
                        "an identifier, with a value of its own in (nearly) every row"
                    }
                    Reason::Dates => "dates or times, not numbers",
                    Reason::Empty => "no values",
                    Reason::OneLevel => "a single category",
                };
                write!(f, "left out {}: {why}", list(columns))
            }
            Self::CodesAsNumbers { column } => {
                write!(
                    f,
                    "{} is named like an identifier but repeats values, so it is used as a number",
                    quoted(column)
                )
            }
            Self::Scale { column, word } => write!(
                f,
                "read {} as categories, since {} recurs among its few numbers",
                quoted(column),
                quoted(word)
            ),
            Self::SerialDates { column } => {
                write!(f, "{} seems to hold dates, and is used as a count of days", quoted(column))
            }
            Self::DecimalComma => write!(f, "read commas in numbers as decimal marks"),
            Self::ThousandsComma => {
                write!(f, "read commas in numbers like 1,234 as thousands separators")
            }
            Self::Unit { column, unit } => {
                write!(f, "read {} as numbers in {}", quoted(column), quoted(unit))
            }
            Self::Merged { column, spelling, level } => {
                write!(
                    f,
                    "read {} as {} in column {}",
                    quoted(spelling),
                    quoted(level),
                    quoted(column)
                )
            }
            Self::Gaps { lost, rows, by_column } => {
                write!(
                    f,
                    "left out {lost} of {rows} rows for missing cells ({})",
                    counts(by_column)
                )
            }
            Self::Filled { by_column } => {
                write!(
                    f,
                    "filled missing cells with the median or the most frequent category ({})",
                    counts(by_column)
                )
            }
            Self::ZeroWeights { count } => write!(f, "left out {} of weight 0", rows(*count)),
            Self::Unseen { column, value, count, line } => write!(
                f,
                "no prediction for {}: column {} holds a category that the model never saw, {}",
                rows_from(*count, *line),
                quoted(column),
                quoted(value)
            ),
            Self::Incomplete { column, count, line } => {
                write!(
                    f,
                    "no prediction for {}: the value of {} is missing",
                    rows_from(*count, *line),
                    quoted(column)
                )
            }
            Self::FewIndices { used, largest } => {
                write!(
                    f,
                    "only {used} of the indices up to {largest} occur; the others get no coefficient"
                )
            }
            Self::UnseenIndices { count, line } => {
                write!(
                    f,
                    "indices that the model never saw count as zero ({count}, the first on line {line})"
                )
            }
            Self::ByPosition { first: None } => {
                write!(f, "the model has no column names, so columns are taken in order")
            }
            Self::ByPosition { first: Some(first) } => {
                write!(
                    f,
                    "the model has no column names, so index {first} is taken as its first column"
                )
            }
        }
    }
}

/// How often something happened, and where it first did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub count: usize,
    pub line: usize,
}

impl Tally {
    pub fn add(&mut self, line: usize) {
        if self.count == 0 {
            self.line = line;
        }
        self.count += 1;
    }

    pub fn notice(self, make: impl FnOnce(usize, usize) -> Notice) -> Option<Notice> {
        (self.count > 0).then(|| make(self.count, self.line))
    }
}

fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

fn rows_from(count: usize, line: usize) -> String {
    if count == 1 {
        format!("line {line}")
    } else {
        format!("{count} rows (the first is line {line})")
    }
}

/// A user's text, short and without control characters that a terminal would obey.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown: String =
        text.chars().take(SHOWN).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    format!("\"{shown}\"")
}

pub(crate) fn list(names: &[String]) -> String {
    abridged(names.iter().map(|name| quoted(name)))
}

pub(crate) fn counts(by_column: &[(String, usize)]) -> String {
    abridged(by_column.iter().map(|(name, count)| format!("{count} in {}", quoted(name))))
}

fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(LISTED);
    let shown = items.take(LISTED).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
