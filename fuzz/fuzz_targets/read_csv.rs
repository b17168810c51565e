//! The reader of delimited files, on any text and under any options.
#![no_main]

use momfit_fuzz::{Input, check_readers, spell};
use momfit_table::{Decimal, Dialect, Gaps, Header, Roles, Task};

const HEADERS: [&str; 6] = ["", "x,y\n", "x;c;y\r\n", "\tx\ty\n", "id,x,c,y\n", "Title\n\nx c y\n"];
const WORDS: [&str; 24] = [
    "1,2\n",
    "3;a;4,5\n",
    "1,2.5,b,3\n",
    "\t1\t2\n",
    ",",
    ";",
    "\n",
    "\r\n",
    "\"",
    "1.234",
    "1,234",
    "1e308",
    "NA",
    "Total",
    " kg",
    "€",
    "\u{2212}",
    "\u{a0}",
    "\u{feff}",
    "e\u{301}",
    "2024-01-31",
    "North",
    "north",
    "# ",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((options, text)) = bytes.split_at_checked(8) else { return };
    let mut input = Input::new(options);
    let file = [input.choose(&HEADERS).as_bytes(), &spell(text, &WORDS)].concat();
    let dialect = Dialect {
        header: input.choose(&[Header::Find, Header::Find, Header::Absent, Header::Line(2)]),
        decimal: input.choose(&[None, None, Some(Decimal::Comma)]),
        ..Dialect::default()
    };
    let roles = Roles {
        target: Some(if dialect.header == Header::Absent { "1" } else { "y" }.into()),
        task: input.choose(&[None, Some(Task::Regression), Some(Task::Classification)]),
        weights: input.choose(&[None, None, Some("x")]).map(Into::into),
        folds: input.choose(&[None, None, Some("c")]).map(Into::into),
        gaps: input.choose(&[Gaps::DropFew, Gaps::Drop, Gaps::Fill]),
        every_level: input.flag(),
        ..Roles::default()
    };
    check_readers(&file, &dialect, &roles);
});
