//! Median of means, depth weights and robust scales.
