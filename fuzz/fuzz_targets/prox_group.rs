//! The laws of the group norm.
#![no_main]

use momfit_fuzz::check_norm;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| input.groups(p));
});
