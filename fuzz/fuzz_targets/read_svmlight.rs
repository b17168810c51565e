//! The reader of svmlight files, on any text.
#![no_main]

use momfit_fuzz::{check_readers, spell};
use momfit_table::{Dialect, Format, Roles};

const WORDS: [&str; 12] = [
    "\n1",
    "\n-1",
    "\nspam",
    " 0:1",
    " 1:0.5",
    " 2:-3e2",
    " 7:",
    " 99999999:1",
    " 4294967296:1",
    " qid:3",
    " # ",
    "\r",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((option, text)) = bytes.split_first() else { return };
    let dialect =
        Dialect { format: (option & 1 == 0).then_some(Format::Svmlight), ..Dialect::default() };
    let drop = if option & 2 == 0 { Vec::new() } else { vec!["2".to_owned()] };
    check_readers(&spell(text, &WORDS), &dialect, &Roles { drop, ..Roles::default() });
});
