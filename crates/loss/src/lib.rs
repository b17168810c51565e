#![doc = include_str!("../README.md")]

mod absolute;
mod bracket;
mod defaults;
mod elementwise;
mod error;
mod exp_log;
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
