//! The convex solver, against an independent solver and against laws.

mod common;
mod dependent;
mod designs;
mod difficult;
mod endings;
mod known;
mod minmax;
mod pivots;
mod reference;
mod series;
mod shortcuts;
