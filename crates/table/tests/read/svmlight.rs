//! Sparse files.

use momfit_table::{Roles, Target};

use crate::{assert_noticed, assert_refused, list, read, read_with, roles, rows};

#[test]
fn entries_land_in_the_columns_of_their_indices() {
    let file = "# made by hand\n0.5\n2 qid:7 3:1.5 1:-2 # unsorted\r\n\n-1e1\t4:1 \n";
    let table = read(file);
    assert_eq!(table.feature_names(), ["1", "2", "3", "4"]);
    assert_eq!(rows(&table), [[0.0; 4], [-2.0, 0.0, 1.5, 0.0], [0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(table.target, Target::Numbers(vec![0.5, 2.0, -10.0]));
    assert_eq!(table.places[2].line, 5);
    assert_eq!(
        rows(&read_with(file, &Roles { drop: list(&["1"]), ..roles() }).unwrap())[1],
        [0.0, 1.5, 0.0]
    );
    assert_eq!(read("1 0:1 1:2\n").feature_names(), ["0", "1"]);
}

#[test]
fn labels_may_be_signs_or_words() {
    assert_eq!(
        read("+1 1:1\n-1 1:2\n").target,
        Target::Labels { classes: list(&["-1", "1"]), indices: vec![1, 0] }
    );
    assert_eq!(
        read("spam 1:1\nham 1:2\n").target,
        Target::Labels { classes: list(&["ham", "spam"]), indices: vec![1, 0] }
    );
}

#[test]
fn a_huge_index_costs_no_memory_or_is_refused() {
    let table = read("1 5:1 99999999:2\n2 5:3\n");
    assert_eq!(table.feature_names(), ["5", "99999999"]);
    assert_noticed(&table, "only 2 of the indices");
    assert_refused("1 100000001:1\n", &roles(), "limit of 100000000");
    assert_refused("1 99999999999999999999999:1\n", &roles(), "limit of 100000000");
}

#[test]
fn a_bad_line_is_named() {
    for bad in ["2:x", "2:", "-2:1", "2:nan", "2:1,5", "2"] {
        assert_refused(format!("1 1:1\n2 1:1 {bad}\n"), &roles(), &format!("line 2: \"{bad}\""));
    }
    assert_refused("1 2:1 2:1\n", &roles(), "index 2 twice");
    assert_refused("1 1:1\nl 1:1\n", &roles(), "line 2, column \"label\"");
    assert_refused("l 1:1\n1 1:1\n1 1:2\n", &roles(), "line 1, column \"label\"");
}

#[test]
fn a_table_of_times_is_not_svmlight() {
    assert_eq!(
        read("x\tat\ty\n1\t12:30\t2\n2\t12:30\t3\n3\t13:00\t5\n").feature_names(),
        ["x", "at=13:00"]
    );
}
