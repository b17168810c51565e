//! The laws of the fused norm.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::Fused;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| Fused::new(p, input.share()).unwrap());
});
