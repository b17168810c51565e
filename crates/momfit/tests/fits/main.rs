//! Whole fits through the public API.

mod default_fit;
mod extension;
mod hard_inputs;
mod model;
mod properties;
mod support;
mod tuning;
