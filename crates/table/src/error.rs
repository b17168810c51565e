//! Why a file could not be read.

use crate::notice::{counts, quoted};

/// Why a file could not be read. Lines count from 1, as in an editor.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("reading failed: {0}")]
    Io(#[from] std::io::Error),
    #[error("there is no encoding called {}", quoted(.0))]
    UnknownEncoding(String),
    #[error("line {line} is not UTF-8 text: {}", quoted(text))]
    NotUtf8 { line: usize, text: String },
    #[error("this is not a text file, plain or gzipped")]
    Binary,
    #[error("the file is empty")]
    Empty,
    #[error("the file has no data rows")]
    NoRows,
    #[error("line {line} looks like data, and no line above it names the columns")]
    NoHeader { line: usize },
    #[error("no row starts on line {line}, so it cannot be the header")]
    NoSuchLine { line: usize },
    #[error("line {line} opens a quote that is not closed at the end of a cell")]
    OpenQuote { line: usize },
    #[error("line {line} has {cells} cells, but the header has {columns}")]
    ExtraCells { line: usize, cells: usize, columns: usize },
    #[error("line {line}, column {}: {} is not a finite number", quoted(column), quoted(value))]
    NotANumber { line: usize, column: String, value: String },
    #[error(
        "line {line}, column {}: the mark in {} could set off decimals or thousands",
        quoted(column),
        quoted(value)
    )]
    AmbiguousNumber { line: usize, column: String, value: String },
    #[error("line {line}, column {}: the weight {value} is negative", quoted(column))]
    NegativeWeight { line: usize, column: String, value: f64 },
    #[error("every weight in column {} is zero", quoted(column))]
    ZeroWeights { column: String },
    #[error("no target column is named; the columns are {}", crate::notice::list(columns))]
    NoTarget { columns: Vec<String> },
    #[error("there is no column {}; {}", quoted(name), alternatives(suggestion.as_deref(), columns))]
    UnknownColumn { name: String, suggestion: Option<String>, columns: Vec<String> },
    #[error(
        "the model needs a column {}, which the file lacks; {}",
        quoted(name),
        alternatives(suggestion.as_deref(), columns)
    )]
    MissingColumn { name: String, suggestion: Option<String>, columns: Vec<String> },
    #[error("more than one column is called {}", quoted(name))]
    DuplicateColumn { name: String },
    #[error("column {} cannot be both {first} and {second}", quoted(column))]
    TwoRoles { column: String, first: &'static str, second: &'static str },
    #[error("the model takes {expected} columns by position, but the file has {found}")]
    WrongWidth { expected: usize, found: usize },
    #[error("{lost} of the {rows} rows have missing cells ({})", counts(by_column))]
    TooManyGaps { lost: usize, rows: usize, by_column: Vec<(String, usize)> },
    #[error("column {} has no values in the rows that can be used", quoted(column))]
    NoValues { column: String },
    #[error("column {} has more than {limit} categories, which is the limit", quoted(column))]
    TooManyLevels { column: String, limit: usize },
    #[error("line {line} passes the limit of {limit} {what}")]
    TooLarge { line: usize, what: &'static str, limit: usize },
    #[error(
        "line {line}: {} is not an svmlight entry, a whole index and a finite value like 3:0.5",
        quoted(text)
    )]
    BadEntry { line: usize, text: String },
    #[error("line {line} holds index {index} twice")]
    RepeatedIndex { line: usize, index: u32 },
    #[error("line {line} holds index {index}, but the model's indices run from {first} to {last}")]
    IndexOutOfRange { line: usize, index: u32, first: usize, last: usize },
    #[error("the model needs a column {}, but an svmlight file has only indices", quoted(name))]
    NotAnIndex { name: String },
    #[error("an svmlight file has no {0}")]
    NotInSvmlight(&'static str),
}

impl Error {
    /// Whether the fault lies with the [`Dialect`](crate::Dialect) or [`Roles`](crate::Roles), and
    /// not with the file.
    pub fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::UnknownEncoding(_)
                | Self::NoSuchLine { .. }
                | Self::NoTarget { .. }
                | Self::UnknownColumn { .. }
                | Self::TwoRoles { .. }
                | Self::NotInSvmlight(_)
        )
    }
}

fn alternatives(suggestion: Option<&str>, columns: &[String]) -> String {
    match suggestion {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None => format!("the columns are {}", crate::notice::list(columns)),
    }
}
