//! One table, saved in many ways.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use momfit_table::{Decimal, Dialect, Header, Roles, Table, Target};

use crate::{assert_noticed, assert_refused, generate, list, read, roles, rows};

const CLEAN: &str = "kind,x,y\nflat,1234.5,-3\nhouse,2,4.25\nflat,0.5,7\n";

#[track_caller]
fn assert_clean(file: impl AsRef<[u8]>) -> Table {
    let table = read(file);
    assert_eq!(table.feature_names(), ["kind=house", "x"]);
    assert_eq!(rows(&table), [[0.0, 1234.5], [1.0, 2.0], [0.0, 0.5]]);
    assert_eq!(table.target, Target::Numbers(vec![-3.0, 4.25, 7.0]));
    table
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn delimiters_line_ends_and_spaces_do_not_matter() {
    assert!(assert_clean(CLEAN).notices.is_empty());
    for delimiter in [",", ";", "\t", "|", " ", "   ", ", ", " ; "] {
        for end in ["\n", "\r\n", "\r", "\n\n", "\n  \n"] {
            let file = CLEAN.replace(',', delimiter).replace('\n', end);
            assert_clean(&file);
            assert_clean(file.trim_end());
        }
    }
    assert!(assert_clean(CLEAN.replace('\n', ",\n") + ",,,\n,,,\n").notices.is_empty());
}

#[test]
fn marked_encodings_and_gzip_are_read() {
    let marked = format!("\u{feff}{CLEAN}");
    assert_clean(&marked);
    assert_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_clean(gzip(CLEAN));
    assert_clean([gzip(&CLEAN[..20]), gzip(&CLEAN[20..])].concat());
}

#[test]
fn a_large_gzip_file_is_read_whole_or_refused() {
    let packed = gzip(&generate("x,y", 100_000, |i| format!("{},{i}", i % 7)));
    assert_eq!(read(&packed).places.len(), 100_000);
    for length in [packed.len() - 3, packed.len() - 8, packed.len() / 2, 10, 4, 2] {
        assert_refused(&packed[..length], &roles(), "reading failed");
    }
}

#[test]
fn no_text_is_taken_for_compressed() {
    for name in ["BZ", "BZh91AY", "PK", "x^2", "x y"] {
        assert_eq!(read(format!("{name},y\n1,2\n3,5\n4,7\n")).feature_names(), [name]);
    }
    assert_eq!(read("y\n1").target, Target::Numbers(vec![1.0]));
}

#[test]
fn the_spaced_tables_of_r_and_numpy_are_read() {
    let from_r = "'kind' 'x' 'y'\n'1' 'flat' 1234.5 -3\n'2' 'house' 2 4.25\n'3' 'flat' 0.5 7\n";
    assert_noticed(&assert_clean(from_r.replace('\'', "\"")), "identifier");
    assert_clean(format!("# {}", CLEAN.replace(',', " ")));
    assert_noticed(
        &assert_clean("# kind x y\n1 flat 1234.5 -3\n2 house 2 4.25\n3 flat 0.5 7\n"),
        "identifier",
    );
}

#[test]
fn a_first_row_of_dashes_is_a_data_row() {
    let table = read(generate("x,y\n-,-", 20, |i| format!("{i},{i}")));
    assert_eq!((table.left_out[0].row, table.places[0].row), (1, 2));
}

#[test]
fn another_encoding_must_be_named() {
    let file = b"town,y\nZ\xfcrich,1\nBern,2\nBern,4\n";
    assert_refused(file, &roles(), "line 2 is not UTF-8");
    let dialect = Dialect { encoding: Some("windows-1252".into()), ..Dialect::default() };
    assert_eq!(
        Table::read(&file[..], &dialect, &roles()).unwrap().feature_names(),
        ["town=Zürich"]
    );
}

#[test]
fn what_stands_around_the_data_is_skipped_and_reported() {
    let around = [
        ("Rents, by kind\n\n", ""),
        ("Rents,,\n,,\n", ""),
        ("# Exported: today\n# Source: a, b, c\n", ""),
        ("sep=,\n", ""),
        ("Details,Values,\n", ""),
        ("```csv\n", "```\n"),
        ("", "Total,1237,8.25\n"),
        ("", "\nSource: the spring survey,,\n"),
        ("", "kind,x,y\n"),
    ];
    for (above, below) in around {
        assert_noticed(&assert_clean(format!("{above}{CLEAN}{below}")), "skipped");
    }
    assert_noticed(&assert_clean(CLEAN.replace("y\n", "y\n,m²,EUR\n")), "units");
}

#[test]
fn rows_that_only_resemble_notes_are_data() {
    assert_eq!(read("who,x,y\nTotal,1,2\n# 1,2,3\n# 1,3,4\nTotal,4,5\n").places.len(), 4);
}

#[test]
fn rows_are_known_by_their_lines() {
    let table = read(
        "Title\n\nnote,x,y\n\"two\nlines\",1,2\n\n\"a, \"\"b\"\"\",2,3\r\n\"a, \"\"b\"\"\",3,5\n",
    );
    assert_eq!(
        table.places.iter().map(|place| (place.row, place.line)).collect::<Vec<_>>(),
        [(1, 4), (2, 7), (3, 8)]
    );
    assert_eq!(table.feature_names(), ["note=two lines", "x"]);
}

#[test]
fn an_index_column_is_left_out() {
    for header in [",kind,x,y", "kind,x,y", "Unnamed: 0,kind,x,y", "\"\",\"kind\",\"x\",\"y\""] {
        let file = format!("{header}\n0,flat,1234.5,-3\n1,house,2,4.25\n2,flat,0.5,7\n");
        assert_noticed(&assert_clean(file), "identifier");
    }
}

#[test]
fn numbers_are_read_as_people_write_them() {
    assert_noticed(&assert_clean(CLEAN.replace(',', ";").replace('.', ",")), "decimal");
    for spelling in ["1.234,5", "1\u{a0}234,5", "1 234,50", "1,2345E3"] {
        assert_clean(format!("kind;x;y\nflat;{spelling};-3\nhouse;2;4,25\nflat;0,5;7\n"));
    }
    for spelling in ["\"1,234.5\"", "1'234.5", "1.2345e+03", "+1234.50", "１２３４.５"] {
        assert_clean(CLEAN.replace("1234.5", spelling));
    }
    for spelling in ["\u{2212}3", "(3)", "3-"] {
        assert_clean(CLEAN.replace("-3", spelling));
    }
    for [a, b, c] in
        [["$1234.5", "$2", "$0.50"], ["1234.5%", "2%", "0.5%"], ["1234.5 kg", "2 kg", "0.5kg"]]
    {
        assert_noticed(
            &assert_clean(format!("kind,x,y\nflat,{a},-3\nhouse,{b},4.25\nflat,{c},7\n")),
            "as numbers in",
        );
    }
    let mixed = generate("x,y", 20, |i| format!("{i} kg,{i}")) + "300 g,3\n";
    assert_refused(mixed, &roles(), "line 22, column \"x\": \"300 g\"");
}

#[test]
fn an_ambiguous_mark_is_reported_or_refused() {
    assert_refused("x\ty\n1,234\t1\n2\t2\n3\t4\n", &roles(), "decimals or thousands");
    assert_refused("x;y\n1.234;1\n2;2\n3;4\n", &roles(), "decimals or thousands");
    let quoted = read("x,y\n\"1,234\",1\n2,2\n3,4\n");
    assert_noticed(&quoted, "thousands");
    assert_eq!(rows(&quoted)[0], [1234.0]);
    for (decimal, value) in [(Decimal::Point, 1234.0), (Decimal::Comma, 1.234)] {
        let dialect = Dialect { decimal: Some(decimal), ..Dialect::default() };
        assert_eq!(
            rows(&Table::read(&b"x\ty\n1,234\t1\n2\t2\n3\t4\n"[..], &dialect, &roles()).unwrap())
                [0],
            [value]
        );
    }
}

#[test]
fn a_first_row_of_numbers_is_never_taken_for_a_header() {
    let file = "1.5,2\n3,4\n5,7\n";
    let second = Roles { target: Some("2".into()), ..Roles::default() };
    assert_refused(file, &second, "line 1 looks like data");
    let dialect = Dialect { header: Header::Absent, ..Dialect::default() };
    assert_eq!(
        rows(&Table::read(file.as_bytes(), &dialect, &second).unwrap()),
        [[1.5], [3.0], [5.0]]
    );
    assert_eq!(read("400,402,y\n0.1,0.2,a\n0.3,0.1,b\n").feature_names(), ["400", "402"]);
    assert_eq!(read("a,,y\n1,2,3\n4,5,6\n7,8,8\n").feature_names(), ["a", "column 2"]);
}

#[test]
fn a_malformed_file_is_refused_by_line() {
    assert_refused("", &roles(), "empty");
    assert_refused("area,y\n", &roles(), "no data rows");
    assert_refused("x,y\n1,2\n3,4,5\n6,7\n", &roles(), "line 3 has 3 cells");
    assert_refused("x,y\n1,2\n\"3,4\n6,7\n", &roles(), "line 3 opens a quote");
    assert_refused("x,y\na,2\n\"b,4\n\"c,7\n", &roles(), "line 3 opens a quote");
    assert_refused([0; 100], &roles(), "not a text file");
    assert_refused("y,x,y\n1,2,3\n", &roles(), "more than one column");
    assert_refused("x,".repeat(1_000_001) + "y\n", &roles(), "limit of 1000000 columns");
}

#[test]
fn the_caller_may_say_what_is_missing() {
    let dialect = Dialect { missing: Some(list(&["-999"])), ..Dialect::default() };
    let file = generate("x,region,y", 20, |i| {
        format!("{},{},{i}", if i == 3 { "-999.0" } else { "1" }, ["NA", "EU"][i % 2])
    });
    let table = Table::read(file.as_bytes(), &dialect, &roles()).unwrap();
    assert_eq!((table.feature_names(), table.left_out.len()), (list(&["x", "region=NA"]), 1));
}
