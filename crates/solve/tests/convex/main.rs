//! The convex solver, against an independent solver and against laws.

mod common;
mod difficult;
mod minmax;
mod reference;
