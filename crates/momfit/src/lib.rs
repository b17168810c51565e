//! Sparse linear models that need no tuning and survive outliers.
