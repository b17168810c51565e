#![doc = include_str!("../README.md")]

mod control;
mod design;
mod error;
mod linalg;
mod minmax;
mod newton;
mod problem;
mod solution;
mod solver;

pub use faer;

pub use control::{Control, Observer, Progress};
pub use design::{Column, Dense, Design, Element, Span, Sparse};
pub use error::SolveError;
pub use minmax::{Descent, DescentAscent, Game, Minmax, MinmaxSolution, Step};
pub use newton::ProxNewton;
pub use problem::Problem;
pub use solution::{Coefficients, Solution, Status};
pub use solver::{Session, Solver};
