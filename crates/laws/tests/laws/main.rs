//! The laws pass what is right, and name what is wrong.

mod broken_losses;
mod broken_norms;
mod built_in;
mod third_party;
