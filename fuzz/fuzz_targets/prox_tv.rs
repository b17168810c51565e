//! The laws of total variation, anchored and free.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::TotalVariation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, _| {
        input.choose(&[TotalVariation::anchored(), TotalVariation::free()])
    });
});
