//! How trust falls as a row's score rises.
//!
//! A hard cut would cost efficiency, since rows near it would stay on whichever side the last fit
//! put them.

/// Trust is full up to this score, which costs Gaussian noise next to nothing.
pub(super) const START: f64 = 2.75;

/// There is none from this score on.
pub(super) const END: f64 = 4.5;

/// The trust in a row with this score, from 1 to 0.
pub(super) fn trust(score: f64) -> f64 {
    ((END - score) / (END - START)).clamp(0.0, 1.0)
}
