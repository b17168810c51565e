//! Convex losses for regression and classification.

mod loss;

pub use loss::{Loss, Target};
