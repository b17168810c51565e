//! From the indices of a file to the columns of a matrix.

use foldhash::HashMap;

/// Finds the column of an index.
pub(crate) enum Positions {
    /// Consecutive indices, which is the usual case and needs no table.
    Range {
        first: u32,
        count: usize,
    },
    Scattered(HashMap<u32, u32>),
}

impl Positions {
    pub fn new(indices: &[u32]) -> Self {
        if indices.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            Self::Range { first: indices.first().copied().unwrap_or(0), count: indices.len() }
        } else {
            Self::Scattered(indices.iter().copied().zip(0..).collect())
        }
    }

    #[inline]
    pub fn find(&self, index: u32) -> Option<u32> {
        match self {
            Self::Range { first, count } => {
                index.checked_sub(*first).filter(|&position| (position as usize) < *count)
            }
            Self::Scattered(positions) => positions.get(&index).copied(),
        }
    }
}
