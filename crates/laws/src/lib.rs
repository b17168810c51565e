#![doc = include_str!("../README.md")]

mod checker;
mod loss;
mod norm;
mod required;
pub mod strategies;
mod violation;

pub use checker::{Checker, check_loss, check_norm};
pub use loss::{LossCase, LossLaw, Row};
pub use norm::{NormCase, NormLaw};
pub use required::Required;
pub use violation::{Law, Violation};
