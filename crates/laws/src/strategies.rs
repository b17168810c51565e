//! Proptest strategies for the inputs that break norms and losses. They shrink towards short
//! vectors of small whole numbers.
//!
//! ```
//! use momfit_laws::strategies::{step, vector};
//! use momfit_norm::{L1, Norm};
//! use proptest::prelude::*;
//!
//! proptest!(|(v in vector(0..10), step in step())| {
//!     let mut x = v.clone();
//!     L1::default().prox(&mut x, step);
//!     prop_assert!(x.iter().zip(&v).all(|(x, v)| x.abs() <= v.abs()));
//! });
//! ```

use momfit_loss::Loss;
use proptest::bool::weighted;
use proptest::collection::{SizeRange, vec};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{LossCase, NormCase, Row};

/// A number that is often zero or tied with another, and now and then tiny or large.
pub fn entry() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        2 => Just(0.0),
        6 => (-3..=3).prop_map(f64::from),
        // The flag is always set, until shrinking clears it.
        7 => (weighted(1.0), -5.0..5.0).prop_map(|(is_exact, x): (_, f64)| if is_exact { x } else { x.round() }),
        1 => (-1.0..1.0, -12..=2).prop_map(|(x, power)| x * 10f64.powi(power)),
    ]
}

/// A vector of [`entry`] values.
pub fn vector(length: impl Into<SizeRange>) -> impl Strategy<Value = Vec<f64>> + Clone {
    vec(entry(), length)
}

/// A prox step: one that ties with the entries, 0, or anything from 1e-6 to 1e3.
pub fn step() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        3 => select(vec![1.0, 2.0, 0.5, 0.25, 0.0]),
        3 => 0.0..3.0,
        2 => (-6.0..3.0).prop_map(|power| 10f64.powf(power)),
    ]
}

/// A power of ten from `1 / largest` to `largest`, and often one of those two.
pub fn scale(largest: f64) -> impl Strategy<Value = f64> + Clone {
    let top = largest.log10().abs().round() as i32;
    prop_oneof![2 => -top..=top, 1 => Just(top), 1 => Just(-top)]
        .prop_map(|power| 10f64.powi(power))
}

/// An input to the laws of norms, with one of `lengths`, which rise, and a [`scale`].
///
/// # Panics
///
/// If `lengths` is empty.
pub fn norm_case(lengths: Vec<usize>, largest: f64) -> impl Strategy<Value = NormCase> {
    // Most mistakes show on a few entries, and some long inputs reach the code that only they take.
    // Each column is drawn whole, so that shrinking can drop any of them.
    let up_to = |rank: usize| {
        vec((entry(), entry(), any::<bool>()), lengths[0]..=lengths[rank.min(lengths.len() - 1)])
    };
    let columns = prop_oneof![3 => up_to(4), 3 => up_to(10), 1 => up_to(usize::MAX)];
    (columns, step(), scale(largest)).prop_map(move |(columns, step, scale)| {
        let length = lengths[lengths.partition_point(|&length| length <= columns.len()) - 1];
        let (x, y, kept) = columns.into_iter().take(length).collect();
        NormCase { x, y, kept, step, scale }
    })
}

/// An input to the laws of losses, with targets that `loss` accepts, and a margin up to `largest`.
pub fn loss_case(loss: &dyn Loss, largest: f64) -> impl Strategy<Value = LossCase> {
    let target = entry().prop_filter_map("the loss refuses the target", move |y| {
        let guesses = [y, y.abs(), y.abs().round(), y.abs().fract(), y.signum(), 1.0];
        guesses.into_iter().find(|&y| loss.first_bad_target(&[y]).is_none())
    });
    let rows = vec((entry(), entry(), target).prop_map(|(u, v, y)| Row { u, v, y }), 0..=20);
    let margin =
        prop_oneof![select(vec![40.0, 750.0, 1e4]), scale(largest).prop_map(|s| s.max(1.0 / s))];
    (rows, step(), margin).prop_map(|(rows, step, margin)| LossCase { rows, step, margin })
}
