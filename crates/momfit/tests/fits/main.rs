//! Whole fits through the public API.

mod default_fit;
mod extension;
mod hard_inputs;
mod model;
mod properties;
mod rare_columns;
mod support;
mod tuning;
