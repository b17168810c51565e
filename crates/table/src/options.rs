//! What the caller may say about a file, in place of leaving it to the reader.

/// How a file is written. Whatever is `None` is read off its first rows.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// Delimited text or svmlight.
    pub format: Option<Format>,
    /// The byte between cells.
    pub delimiter: Option<u8>,
    /// The mark between a number's whole and fractional parts.
    pub decimal: Option<Decimal>,
    /// The label of the encoding, like `windows-1252`, of a file without a byte-order mark. The
    /// default is UTF-8.
    pub encoding: Option<String>,
    /// Where the column names are.
    pub header: Header,
    /// The spellings of a missing cell, in place of the usual ones. An empty cell is always missing.
    pub missing: Option<Vec<String>>,
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Rows of cells: CSV, TSV and their like.
    Delimited,
    /// Lines of `label index:value ...`, also known as the LIBSVM format.
    Svmlight,
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// Where the column names are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Below any title, and above the data.
    #[default]
    Find,
    /// On this line, counted from 1.
    Line(usize),
    /// Nowhere: the columns are called `1`, `2` and so on.
    Absent,
}

/// What each column is for. Lists hold names, or patterns like `gene_*`.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// The column to predict. An svmlight file needs none.
    pub target: Option<String>,
    /// How to read the target. By default, text or two values make labels.
    pub task: Option<Task>,
    /// The column of row weights.
    pub weights: Option<String>,
    /// The column whose values split the rows into folds for cross-validation.
    pub folds: Option<String>,
    /// The only predictors, in this order; empty for all. One named here is never left out as an
    /// identifier.
    pub columns: Vec<String>,
    /// Columns to ignore.
    pub drop: Vec<String>,
    /// Columns that hold numbers, whatever they look like.
    pub numeric: Vec<String>,
    /// Columns that hold categories, whatever they look like.
    pub categorical: Vec<String>,
    /// What to do with rows that have missing cells.
    pub gaps: Gaps,
    /// Give every category an indicator, as a model without an intercept needs. Otherwise one
    /// category in each column is the baseline.
    pub every_level: bool,
}

/// What is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A number.
    Regression,
    /// A label.
    Classification,
}

/// What to do with rows that have missing cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gaps {
    /// Leave them out, unless that loses more than a tenth of the rows.
    #[default]
    DropFew,
    /// Leave them out, however many they are.
    Drop,
    /// Fill in the column's median, or its most frequent category.
    Fill,
}
