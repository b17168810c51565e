//! What the fuzz targets share: reading numbers from bytes, and checking a norm on them.

mod input;
mod tables;

use momfit_laws::{Checker, NormCase};
use momfit_norm::Norm;

pub use input::Input;
pub use tables::{check_readers, spell};

/// Checks every law, the prox certificate among them, on the case and the norm that `bytes` hold.
/// `build` reads the norm's settings for the length that it is given.
pub fn check_norm<N: Norm + std::fmt::Debug>(
    bytes: &[u8],
    build: impl FnOnce(&mut Input, usize) -> N,
) {
    let mut input = Input::new(bytes);
    // Short vectors are checked far faster, and show most mistakes.
    let longest = input.choose(&[3, 3, 6, 6, 6, 12, 12, 150]);
    let (step, scale, p) = (input.weight(), input.scale(), input.length(longest));
    let norm = build(&mut input, p);
    let (x, y) = (input.list(p, Input::number), input.list(p, Input::number));
    let case = NormCase { x, y, kept: input.list(p, Input::flag), step, scale };
    if let Err(violation) = Checker::default().check_norm_case(&norm, &case) {
        panic!("{violation}\n  norm: {norm:?}");
    }
}
