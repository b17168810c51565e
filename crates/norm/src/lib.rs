//! Sparsity-inducing norms with exact prox operators and dual norms.

mod error;
mod face;
mod norm;
mod quadratic;
mod vectors;

pub use error::NormError;
pub use face::{Bend, Face};
pub use norm::Norm;
pub use quadratic::Quadratic;
pub use vectors::Vectors;
