//! The laws of SLOPE.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::Slope;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| {
        let mut weights = input.weights(p);
        weights.sort_by(|a, b| b.total_cmp(a));
        Slope::weighted(weights).unwrap()
    });
});
