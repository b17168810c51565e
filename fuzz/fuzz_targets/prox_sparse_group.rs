//! The laws of the sparse-group norm.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::SparseGroup;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| SparseGroup::new(input.groups(p), input.share()).unwrap());
});
