//! Class labels.

use std::cmp::Ordering;
use std::fmt;

use momfit_solve::SolveError;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The name of a class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Label {
    /// A finite number.
    Number(f64),
    /// Any text.
    Word(String),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// The class of every row.
///
/// ```
/// let classes = momfit::Classes::from_words(["yes", "no", "yes"]);
/// assert_eq!(classes.labels()[0].to_string(), "no");
/// assert_eq!(classes.indices(), [1, 0, 1]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    labels: Vec<Label>,
    indices: Vec<usize>,
}

impl Classes {
    /// Classes in the caller's own order, with each row's position among them.
    pub fn new(labels: Vec<Label>, indices: Vec<usize>) -> Result<Self, Error> {
        match indices.iter().position(|&index| index >= labels.len()) {
            Some(row) => {
                let value = indices[row] as f64;
                Err(SolveError::Target { row, value, allowed: "the position of a class" }.into())
            }
            None => Ok(Self { labels, indices }),
        }
    }

    /// The distinct numbers, in rising order.
    pub fn from_numbers(numbers: &[f64]) -> Result<Self, Error> {
        if let Some(row) = numbers.iter().position(|number| !number.is_finite()) {
            return Err(SolveError::Target { row, value: numbers[row], allowed: "finite" }.into());
        }
        // Adding 0 makes one class of -0 and 0.
        let numbers = numbers.iter().map(|number| number + 0.0).collect();
        Ok(Self::sorted(numbers, f64::total_cmp, Label::Number))
    }

    /// The distinct words, in the order of their code points.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        Self::sorted(words.into_iter().collect(), Ord::cmp, |word| Label::Word(word.to_owned()))
    }

    fn sorted<T: Copy>(rows: Vec<T>, order: fn(&T, &T) -> Ordering, label: fn(T) -> Label) -> Self {
        let mut distinct = rows.clone();
        distinct.sort_unstable_by(order);
        distinct.dedup_by(|a, b| order(a, b).is_eq());
        let position = |row| distinct.partition_point(|other| order(other, row).is_lt());
        let indices = rows.iter().map(position).collect();
        Self { labels: distinct.into_iter().map(label).collect(), indices }
    }

    /// The name of each class.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The class of each row, as a position in [`labels`](Self::labels).
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// The number of rows in each class, without those of weight 0.
    pub(crate) fn counts(&self, weights: Option<&[f64]>) -> Vec<usize> {
        let mut counts = vec![0; self.labels.len()];
        for (row, &class) in self.indices.iter().enumerate() {
            counts[class] += usize::from(weights.is_none_or(|weights| weights[row] > 0.0));
        }
        counts
    }

    /// The labels 1 for `class` and -1 for the rest.
    pub(crate) fn against_rest(&self, class: usize) -> Vec<f64> {
        self.indices.iter().map(|&index| if index == class { 1.0 } else { -1.0 }).collect()
    }
}
