//! Speed and accuracy benchmarks.
