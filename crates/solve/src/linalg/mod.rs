//! Plain `f64` functions over SIMD and faer, whose generics stay in here.

mod matrix;
mod vector;

pub(crate) use matrix::{Cholesky, Square, add_lower_product};
pub(crate) use vector::{add_scaled, add_several, centred_dots, dot, fold, simd, sum};
