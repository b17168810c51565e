//! Types, roles and missing cells.

use momfit_table::{Column, Gaps, Matrix, Roles, Target, Task};

use crate::{assert_noticed, assert_refused, generate, list, read, read_with, roles, rows};

#[test]
fn text_becomes_indicators_around_the_commonest_category() {
    let file = "x,side,y\n1,north,1\n2,east,2\n3,west,3\n4,North.,4\n5,north,5\n";
    let table = read(file);
    assert_eq!(table.feature_names(), ["x", "side=east", "side=west"]);
    assert_eq!(
        rows(&table),
        [[1., 0., 0.], [2., 1., 0.], [3., 0., 1.], [4., 0., 0.], [5., 0., 0.]]
    );
    assert_noticed(&table, "read \"North.\" as \"north\"");
    assert_eq!(read_with(file, &Roles { every_level: true, ..roles() }).unwrap().matrix.width(), 4);
    assert_eq!(
        read(generate("g,y", 9, |i| format!("{},{i}", ["AA", "Aa", "aa"][i % 3]))).matrix.width(),
        2
    );
}

#[test]
fn many_categories_make_a_sparse_matrix() {
    let table = read(generate("shop,x,y", 3000, |i| format!("s{:03},{},{i}", i % 300, i + 1)));
    assert!(matches!(table.matrix, Matrix::Sparse { .. }));
    assert_eq!(table.matrix.row(305).collect::<Vec<_>>(), [(4, 1.0), (299, 306.0)]);
    assert_eq!(table.matrix.row(300).collect::<Vec<_>>(), [(299, 301.0)]);
}

#[test]
fn too_many_categories_are_refused_but_an_identifier_is_not() {
    assert_refused(
        generate("c,y", 110_000, |i| format!("c{},{i}", i / 2)),
        &roles(),
        "more than 50000 categories",
    );
    assert_noticed(&read(generate("c,x,y", 60_000, |i| format!("c{i},1,{i}"))), "identifier");
    assert_refused(
        generate("x,y", 2000, |i| format!("{i},c{i}")),
        &roles(),
        "more than 1000 categories",
    );
}

#[test]
fn a_typo_is_an_error_wherever_it_stands() {
    for typo in ["1O.5", "about 3", "inf", "1e999", "1.2.3", "12x"] {
        for at in [0, 7, 4999] {
            let file = generate("x,y", 5000, |i| {
                if i == at { format!("{typo},1") } else { format!("{}.5,{i}", i % 3) }
            });
            assert_refused(file, &roles(), &format!("line {}, column \"x\": \"{typo}\"", at + 2));
        }
    }
    let late_numbers =
        generate("x,y", 5000, |i| if i < 1500 { format!("tbd,{i}") } else { format!("{i},{i}") });
    assert_refused(late_numbers, &roles(), "line 2, column \"x\": \"tbd\"");
    assert_refused("x,y\n1,2\n2,3\n3,4o\n", &roles(), "line 4, column \"y\"");
    assert_refused("NO,y\n1.5,2\n2.5,3\n3.S,4\n", &roles(), "line 4, column \"NO\"");
    assert_noticed(&read("no,x,y\n1,1,2\n2,1,3\n2-B,2,4\n"), "identifier");
}

#[test]
fn ranks_and_open_ended_counts_are_categories() {
    let file = generate("class,children,y", 40, |i| {
        format!("{},{},{i}", ["1st", "2nd", "3rd"][(i % 5).min(2)], ["0", "1", "2", "3+"][i % 4])
    });
    let table = read(&file);
    assert_eq!(
        table.feature_names(),
        ["class=1st", "class=2nd", "children=1", "children=2", "children=3+"]
    );
    assert_noticed(&table, "read \"children\" as categories");
    assert_refused(file + "1st,O,1\n", &roles(), "line 42, column \"children\": \"O\"");
}

#[test]
fn identifiers_and_dates_are_left_out_but_years_are_not() {
    let file = generate("id,PassengerId,order no,name,day,year,paid,price index,y", 20, |i| {
        format!("{i},{i},{i},n{i},2024-01-{:02},{},{i},{i},{i}", 1 + i / 2, 2000 + i)
    });
    let table = read(&file);
    assert_eq!(table.feature_names(), ["year", "paid", "price index"]);
    assert_noticed(&table, "\"id\", \"PassengerId\", \"order no\", \"name\": an identifier");
    assert_noticed(&table, "\"day\": dates");
    assert_noticed(&read("date,y\n45300,1\n45310,2\n"), "count of days");
    assert_eq!(
        read_with(&file, &Roles { numeric: list(&["id"]), ..roles() }).unwrap().matrix.width(),
        4
    );
}

#[test]
fn columns_are_chosen_dropped_and_typed_by_name() {
    let file =
        "Floor Area,g_1,g_2,zip,w,y\n1,2,3,10,1,4\n5,6,7,9,2.5,8\n9,9,9,10,0,9\n1,1,1,10,1,1\n";
    let chosen = Roles { columns: list(&["g_*", "floor_area"]), drop: list(&["g_2"]), ..roles() };
    assert_eq!(rows(&read_with(file, &chosen).unwrap())[1], [6.0, 5.0]);
    let typed = Roles {
        categorical: list(&["zip"]),
        weights: Some("w".into()),
        drop: list(&["g*"]),
        ..roles()
    };
    let table = read_with(file, &typed).unwrap();
    assert_eq!(table.feature_names(), ["Floor Area", "zip=10"]);
    assert_eq!(table.weights, Some(vec![1.0, 2.5, 1.0]));
    assert_refused(
        file,
        &Roles { drop: list(&["flor area"]), ..roles() },
        "did you mean \"Floor Area\"?",
    );
}

#[test]
fn a_column_may_give_the_folds() {
    let by_site = Roles { folds: Some("site".into()), ..roles() };
    let table = read_with("x,site,y\n1,20,1\n2,3,2\n3,20,4\n", &by_site).unwrap();
    assert_eq!((table.feature_names(), table.folds), (list(&["x"]), Some(vec![1, 0, 1])));
}

#[test]
fn bad_weights_are_refused() {
    let weighted = Roles { weights: Some("w".into()), ..roles() };
    assert_refused("x,w,y\n1,0,2\n2,0,3\n", &weighted, "every weight");
    assert_refused("x,w,y\n1,1,2\n2,-1,3\n", &weighted, "line 3, column \"w\": the weight -1");
}

#[test]
fn few_gaps_are_counted_and_many_stop_the_reader() {
    let with_gaps = |gaps: usize| {
        generate("x,c,y", 20, |i| {
            format!(
                "{},{},{i}",
                if i < gaps { "NA".into() } else { i.to_string() },
                ["a", "b"][i % 2]
            )
        })
    };
    let table = read(with_gaps(2));
    assert_noticed(&table, "left out 2 of 20 rows for missing cells (2 in \"x\")");
    assert_eq!((table.places[0].row, rows(&table)[1].clone()), (3, vec![3.0, 1.0]));
    assert_refused(with_gaps(3), &roles(), "3 of the 20 rows");
    let filled = read_with(with_gaps(4), &Roles { gaps: Gaps::Fill, ..roles() }).unwrap();
    assert_eq!(filled.columns[0], Column::Number { name: "x".into(), fill: Some(11.5) });
    assert_eq!(rows(&filled)[3], [11.5, 1.0]);
    assert_noticed(&read(with_gaps(0) + "5,a\n"), "fewer cells than the header in line 22");
}

#[test]
fn classes_are_sorted_whatever_their_counts_or_order() {
    let labels = |cells: &[&str], task| {
        let file = generate("x,y", cells.len(), |i| format!("{i},{}", cells[i]));
        read_with(file, &Roles { task, ..roles() }).unwrap().target
    };
    let expect = |classes: &[&str], indices: &[usize]| Target::Labels {
        classes: list(classes),
        indices: indices.to_vec(),
    };
    assert_eq!(labels(&["b", "b", "a"], None), expect(&["a", "b"], &[1, 1, 0]));
    assert_eq!(labels(&["a", "a", "b"], None), expect(&["a", "b"], &[0, 0, 1]));
    assert_eq!(labels(&["10", "9.0", "9"], None), expect(&["9", "10"], &[1, 0, 0]));
    assert_eq!(
        labels(&["3", "1", "2"], Some(Task::Classification)),
        expect(&["1", "2", "3"], &[2, 0, 1])
    );
    assert_eq!(
        labels(&["1", "0", "1"], Some(Task::Regression)),
        Target::Numbers(vec![1.0, 0.0, 1.0])
    );
}

#[test]
fn id_is_known_without_a_mark_before_it() {
    let file = generate("customerid,PATIENTID,acid,y", 20, |i| format!("{i},{i},{i},{i}"));
    assert_eq!(read(file).feature_names(), ["acid"]);
}

#[test]
fn a_list_may_name_a_column_that_has_commas() {
    let file = generate("\"area, net\",area,age,y", 20, |i| format!("{i},{i},{i},{i}"));
    let roles = Roles { drop: list(&["age", "area", " net"]), ..roles() };
    assert_eq!(read_with(file, &roles).unwrap().feature_names(), ["area"]);
}
