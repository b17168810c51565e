//! New files against known columns.

use momfit_table::{Dialect, Error, Expected, Stream};

use crate::{read, spread};

type Rows = Vec<Option<Vec<f64>>>;

/// The rows, `None` where incomplete, and the notices.
pub fn stream(file: &str, expected: Expected, width: usize) -> Result<(Rows, String), Error> {
    let mut stream = Stream::open(file.as_bytes(), &Dialect::default(), expected, &[])?;
    let mut rows = Vec::new();
    while let Some(row) = stream.next_row()? {
        rows.push(row.is_complete.then(|| spread(row.entries.iter().copied(), width)));
    }
    Ok((rows, stream.notices().iter().map(ToString::to_string).collect()))
}

#[test]
fn columns_are_found_by_name_and_every_row_is_kept() {
    let columns = read("area,side,y\n1,north,1\n2,east,2\n3,north,3\n4,west,4\n").columns;
    let (rows, notices) = stream(
        "Side;more;AREA\nwest;a;1,5\nsouth;b;2\nNORTH;c;3\neast;d;\n",
        Expected::Named(&columns),
        3,
    )
    .unwrap();
    assert_eq!(rows, [Some(vec![1.5, 0.0, 1.0]), None, Some(vec![3.0, 0.0, 0.0]), None]);
    assert!(
        notices.contains(
            "line 3: column \"Side\" holds a category that the model never saw, \"south\""
        ),
        "{notices}"
    );
    assert!(notices.contains("line 5: the value of \"AREA\" is missing"), "{notices}");
    let message =
        stream("side,aera\nwest,1\n", Expected::Named(&columns), 3).unwrap_err().to_string();
    assert!(
        message.contains("needs a column \"area\"") && message.contains("did you mean \"aera\""),
        "{message}"
    );
}

#[test]
fn a_lone_column_is_read() {
    let columns = read("floor area,y\n1,1\n2,2\n3,3\n").columns;
    let rows = |file| stream(file, Expected::Named(&columns), 1).map(|(rows, _)| rows);
    assert_eq!(rows("floor area\n5\n\"\"\n6\n").unwrap(), [Some(vec![5.0]), None, Some(vec![6.0])]);
    assert_eq!(rows("floor area\n1,5\n2,5\n").unwrap(), [Some(vec![1.5]), Some(vec![2.5])]);
}

#[test]
fn svmlight_indices_keep_their_meaning() {
    let columns = read("1 1:1 3:1\n").columns;
    let (rows, notices) = stream("0 2:5 9:1\n3:2\n", Expected::Named(&columns), 3).unwrap();
    assert_eq!(rows, [Some(vec![0.0, 5.0, 0.0]), Some(vec![0.0, 0.0, 2.0])]);
    assert!(notices.contains("never saw"));
}

#[test]
fn a_model_without_names_takes_columns_in_order() {
    assert_eq!(stream("b,a\n1,2\n", Expected::Count(2), 2).unwrap().0, [Some(vec![1.0, 2.0])]);
    assert_eq!(stream("0 0:1 1:2\n", Expected::Count(2), 2).unwrap().0, [Some(vec![1.0, 2.0])]);
    assert!(matches!(
        stream("b,a,y\n1,2,3\n", Expected::Count(2), 2),
        Err(Error::WrongWidth { .. })
    ));
    assert!(matches!(stream("0 3:1\n", Expected::Count(2), 2), Err(Error::IndexOutOfRange { .. })));
}

#[test]
fn a_row_without_values_keeps_its_place_among_the_data() {
    let rows = |file: &str| stream(file, Expected::Count(2), 2).unwrap().0;
    let whole = || Some(vec![1.0, 2.0]);
    assert_eq!(rows("a,b\n,\n1,2\n\n,\n,\n1,2\n,\n,\n"), [None, whole(), None, None, whole()]);
    assert_eq!(rows("a,b\n-,-\n1,2\n"), [None, whole()]);
    assert_eq!(rows(&format!("a,b\n1,2\n{}", ",\n".repeat(300_000))), [whole()]);
    assert!(rows("a,b").is_empty());
}
