//! What the text of one cell means.

mod levels;
mod missing;
mod notation;
mod number;
mod scale;
mod text;

pub use levels::Lookup;
pub(crate) use levels::{Levels, Sorted};
pub(crate) use missing::Missing;
pub(crate) use notation::{Evidence, Notation};
pub(crate) use number::looks_numeric;
pub(crate) use text::{is_date, tidy};
