//! The norms against their definitions and slow oracles. The crate `momfit-laws` checks their
//! certificates and optional methods on short inputs.

mod definitions;
mod long_inputs;
