#![doc = include_str!("../README.md")]

mod chain;
mod dual;
mod error;
mod face;
mod fused;
mod group;
mod group_block;
mod group_sweep;
mod hulls;
mod kernels;
mod l1;
mod l2;
mod norm;
#[cfg(feature = "nuclear")]
mod nuclear;
mod pooling;
mod quadratic;
mod ranking;
mod slope;
mod slope_weights;
mod sparse_group;
mod taut_string;
mod total_variation;
mod vectors;

pub use error::NormError;
pub use face::{Bend, Face};
pub use fused::Fused;
pub use group::Group;
pub use l1::L1;
pub use l2::L2;
pub use norm::Norm;
#[cfg(feature = "nuclear")]
pub use nuclear::Nuclear;
pub use quadratic::Quadratic;
pub use slope::Slope;
pub use sparse_group::SparseGroup;
pub use total_variation::TotalVariation;
pub use vectors::Vectors;
