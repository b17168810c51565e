//! How a column of a file becomes features.

/// A predictor as it stands in the file, with all that is needed to read it again from another.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// One feature.
    Number {
        /// The name in the header.
        name: String,
        /// What stands in for a missing cell.
        fill: Option<f64>,
    },
    /// One indicator for each of `levels`.
    Category {
        /// The name in the header.
        name: String,
        /// The categories that have an indicator, in the order of the features.
        levels: Vec<String>,
        /// The category whose indicators are all zero.
        baseline: Option<String>,
        /// The category that stands in for a missing cell.
        fill: Option<String>,
    },
}

impl Column {
    /// The name in the header.
    pub fn name(&self) -> &str {
        let (Self::Number { name, .. } | Self::Category { name, .. }) = self;
        name
    }

    /// How many features it becomes.
    pub fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Category { levels, .. } => levels.len(),
        }
    }

    /// The names of its features: its own, or `name=level` for each indicator.
    pub fn feature_names(&self) -> Vec<String> {
        match self {
            Self::Number { name, .. } => vec![name.clone()],
            Self::Category { name, levels, .. } => {
                levels.iter().map(|level| format!("{name}={level}")).collect()
            }
        }
    }

    /// The offset and value of the one feature that a cell sets, if it sets any. The cell of a
    /// category holds its position in `levels`, or the position after them for the baseline.
    pub(crate) fn entry(&self, cell: f64) -> Option<(usize, f64)> {
        match self {
            Self::Number { .. } => Some((0, cell)),
            Self::Category { levels, .. } => {
                Some((cell as usize, 1.0)).filter(|(level, _)| *level < levels.len())
            }
        }
    }
}

/// The features that a row of cells sets, in order.
pub(crate) fn entries<'a>(
    columns: &'a [Column],
    cells: &'a [f64],
) -> impl Iterator<Item = (usize, f64)> + 'a {
    let mut next = 0;
    columns.iter().zip(cells).filter_map(move |(column, &cell)| {
        let first = next;
        next += column.width();
        column.entry(cell).map(|(offset, value)| (first + offset, value))
    })
}
