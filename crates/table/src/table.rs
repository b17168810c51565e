//! A whole file, ready to fit.

use std::io::Read;

use crate::input::Input;
use crate::{Column, Dialect, Matrix, Notice, Result, Roles, gather, svmlight};

/// The usable rows of a file, as a design matrix and a target.
#[derive(Clone, Debug)]
pub struct Table {
    /// The predictors, in the order of their features in `matrix`.
    pub columns: Vec<Column>,
    /// The features. All are finite.
    pub matrix: Matrix,
    /// The name of the target's column.
    pub target_name: String,
    /// The target of each row.
    pub target: Target,
    /// The weight of each row, above zero, if a column gives them.
    pub weights: Option<Vec<f64>>,
    /// The fold of each row, numbered from 0, if a column gives them.
    pub folds: Option<Vec<usize>>,
    /// Where each row stands in the file.
    pub places: Vec<Place>,
    /// The data rows of the file that are not in `matrix`, for a missing cell or a weight of zero.
    pub left_out: Vec<Place>,
    /// What the reader decided.
    pub notices: Vec<Notice>,
}

/// What is to be predicted.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Finite numbers to regress on.
    Numbers(Vec<f64>),
    /// Labels to classify by.
    Labels {
        /// The distinct labels in sorted order, by value if all are numbers.
        classes: Vec<String>,
        /// Each row's position in `classes`.
        indices: Vec<usize>,
    },
}

/// Where a row stands in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Its number among the data rows, from 1. The header and blank rows do not count.
    pub row: u32,
    /// The line that it starts on, from 1.
    pub line: u32,
}

impl Table {
    /// Reads a delimited or svmlight file, which may be gzipped.
    ///
    /// # Errors
    /// An [`Error`](crate::Error) that names the cause, and the line and column where it has them.
    pub fn read(reader: impl Read, dialect: &Dialect, roles: &Roles) -> Result<Self> {
        let input = Input::open(reader, dialect)?;
        if svmlight::is_format_of(&input, dialect) {
            svmlight::read(input, roles)
        } else {
            gather::read(input, dialect, roles)
        }
    }

    /// The name of each column of the matrix.
    pub fn feature_names(&self) -> Vec<String> {
        self.columns.iter().flat_map(Column::feature_names).collect()
    }
}
