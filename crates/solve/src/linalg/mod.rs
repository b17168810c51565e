//! Plain `f64` functions over SIMD and faer, whose generics stay in here.

mod dots;
mod matrix;
mod vector;

pub(crate) use dots::{centred_dots, dot, dots, single_dots, widened_dots};
pub(crate) use matrix::{Cholesky, Square, add_lower_product};
pub(crate) use vector::{add_scaled, add_several, fold, simd, sum, weigh, weighted_moments};
