//! The minmax median-of-means estimator of Chinot, Lecué and Lerasle, and ways to compute it.

mod block;
mod depth;
mod descent;
mod duel;
mod step;

pub use depth::{Game, Minmax, MinmaxSolution};
pub use descent::{Descent, DescentAscent};
pub use step::Step;
