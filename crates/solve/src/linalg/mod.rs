//! Plain functions over SIMD and faer, whose generics stay in here.

mod cholesky;
mod dots;
mod singles;
mod square;
mod vector;

pub(crate) use cholesky::Cholesky;
pub(crate) use dots::{centred_dots, dot, dots, gathered_dot, single_dots, widened_dots};
pub(crate) use singles::{Packable, SINGLES_PADDING, Scattered, add_then_dot, fits_single, pack};
pub(crate) use square::{Square, add_lower_product};
pub(crate) use vector::{
    add_difference, add_scaled, add_several, all_finite, differences, fold, grow, mask, non_zeros,
    simd, sum, update, weighted_moments,
};
