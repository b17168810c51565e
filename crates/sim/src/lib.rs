//! Synthetic sparse problems with a known truth.
