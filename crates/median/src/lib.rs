#![doc = include_str!("../README.md")]

mod blocks;
mod count;
mod error;
mod quantile;
mod scale;

pub use blocks::{Blocks, median_of_means};
pub use count::{blocks_for_confidence, blocks_for_outliers, outliers_survived};
pub use error::MedianError;
pub use quantile::{median, median_in_place, quantile};
pub use scale::{MAD_TO_SIGMA, mad, residual_scale};
