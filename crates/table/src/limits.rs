//! The sizes past which a file is refused, each well above what real tables reach.

/// Columns in a delimited file.
pub const COLUMNS: usize = 1_000_000;

/// The largest feature index in an svmlight file. Memory follows the indices in use, not this.
pub const INDEX: usize = 100_000_000;

/// Categories in one column.
pub const LEVELS: usize = 50_000;

/// Classes in the target. Each costs a fit of its own.
pub const CLASSES: usize = 1_000;

/// Bytes in one row, so that a quote that never closes cannot swallow all memory.
pub const ROW_BYTES: usize = 64 << 20;

/// Lines in a file, and stored entries in a sparse matrix: both are counted in 32 bits.
pub const ENTRIES: usize = u32::MAX as usize;
