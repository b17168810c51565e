//! The laws of the nuclear norm.
#![no_main]

use momfit_fuzz::check_norm;
use momfit_norm::Nuclear;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_norm(bytes, |input, p| {
        let divisors: Vec<usize> = (1..=p.max(1)).filter(|&rows| p.is_multiple_of(rows)).collect();
        let rows = input.choose(&divisors);
        Nuclear::new(rows, p / rows)
    });
});
