//! Convex losses for regression and classification.

mod absolute;
mod bracket;
mod defaults;
mod elementwise;
mod error;
mod hinge;
mod huber;
mod logistic;
mod loss;
mod quantile;
mod squared;

pub use absolute::Absolute;
pub use error::LossError;
pub use hinge::Hinge;
pub use huber::Huber;
pub use logistic::Logistic;
pub use loss::{Loss, Target};
pub use quantile::Quantile;
pub use squared::Squared;
