#![doc = include_str!("../README.md")]

mod complexity;
mod error;
mod rates;
mod structure;
mod support;

pub use complexity::{Complexity, Estimate, MonteCarlo, Radii};
pub use error::TheoryError;
pub use rates::Rates;
pub use structure::Structure;
