//! The laws of the L1 norm.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::L1;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| L1::weighted(input.weights(p)).unwrap());
});
