#![doc = include_str!("../README.md")]

mod base;
mod corruption;
mod dataset;
mod error;
mod names;
mod scenario;
mod structure;

pub use base::Base;
pub use corruption::Corruption;
pub use dataset::Dataset;
pub use error::SimError;
pub use scenario::{Scenario, Task};
pub use structure::Structure;
