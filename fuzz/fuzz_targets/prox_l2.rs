//! The laws of the Euclidean norm.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::L2;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |_, _| L2);
});
