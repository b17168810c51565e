//! What holds for every file.

use momfit_table::{Expected, Gaps, Roles, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::stream::stream;
use crate::{generate, read, read_with, roles, rows};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn written_numbers_come_back_with_the_same_bits(
        values in prop::collection::vec(prop::num::f64::NORMAL, 3..40),
        (delimiter, mark) in prop::sample::select(&[(',', "."), ('\t', "."), (';', ","), (';', "."), ('\t', ",")][..]),
    ) {
        let cell = |i: usize| format!("{:e}", values[i]).replace('.', mark);
        let table = read(generate(&format!("x{delimiter}y"), values.len(), |i| format!("{}{delimiter}{}", cell(i), cell(i))));
        prop_assert_eq!(rows(&table).concat(), &values[..]);
        prop_assert_eq!(table.target, Target::Numbers(values));
    }

    #[test]
    fn short_decimals_are_correctly_rounded(cells in prop::collection::vec("-?[0-9]{1,10}(\\.[0-9]{0,10})?", 1..40)) {
        let bits: Vec<_> = cells.iter().map(|cell| cell.parse::<f64>().unwrap().to_bits()).collect();
        let file = generate("x;y;z", cells.len(), |i| format!("{0};0.5;{0}", cells[i]));
        for file in [file.replace('.', ","), file] {
            for column in 0..2 {
                prop_assert_eq!(&rows(&read(&file)).iter().map(|row| row[column].to_bits()).collect::<Vec<_>>(), &bits);
            }
        }
    }

    #[test]
    fn a_stream_gives_the_rows_of_the_table(cells in prop::collection::vec(("[0-9]{0,2}", "(a|b|c c|d,d|e\ne|)"), 3..60)) {
        let file = generate("x,c,y", cells.len(), |i| format!("{},\"{}\",{i}", cells[i].0, cells[i].1));
        let table = read_with(&file, &Roles { gaps: Gaps::Fill, ..roles() }).unwrap();
        let (streamed, _) = stream(&file, Expected::Named(&table.columns), table.matrix.width()).unwrap();
        prop_assert_eq!(streamed, rows(&table).into_iter().map(Some).collect::<Vec<_>>());
    }

    #[test]
    fn any_text_gives_finite_rows_or_an_error(body in "([-0-9.,;:\"a# \n\r()%é]|\n1,2){0,60}") {
        if let Ok(table) = read_with(format!("x,y\n{body}"), &roles()) {
            prop_assert!(rows(&table).concat().iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn rows_that_straddle_the_read_buffer_are_whole() {
    let count = 60_000;
    let table =
        read(generate("c,x,y", count, |i| format!("\"a\r\n\"\"{}\",{i},{i}\r", ["p", "q"][i % 2])));
    assert_eq!(
        rows(&table),
        (0..count).map(|i| vec![(i % 2) as f64, i as f64]).collect::<Vec<_>>()
    );
    assert_eq!(table.places[count - 1].line as usize, 2 * count);
}
