//! The readers, through their public interface.

mod columns;
mod dialects;
mod laws;
mod stream;
mod svmlight;

use momfit_table::{Dialect, Error, Matrix, Roles, Table};

fn roles() -> Roles {
    Roles { target: Some("y".into()), ..Roles::default() }
}

fn list(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn read_with(file: impl AsRef<[u8]>, roles: &Roles) -> Result<Table, Error> {
    Table::read(file.as_ref(), &Dialect::default(), roles)
}

fn read(file: impl AsRef<[u8]>) -> Table {
    let file = file.as_ref();
    read_with(file, &roles())
        .unwrap_or_else(|error| panic!("{error} in\n{}", String::from_utf8_lossy(file)))
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, roles: &Roles, words: &str) {
    let message = read_with(file, roles).map(|table| table.columns).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[track_caller]
fn assert_noticed(table: &Table, words: &str) {
    assert!(
        table.notices.iter().any(|notice| notice.to_string().contains(words)),
        "{:?}",
        table.notices
    );
}

fn spread(entries: impl Iterator<Item = (usize, f64)>, width: usize) -> Vec<f64> {
    let mut row = vec![0.0; width];
    entries.for_each(|(column, value)| row[column] = value);
    row
}

fn rows(table: &Table) -> Vec<Vec<f64>> {
    let matrix: &Matrix = &table.matrix;
    (0..table.places.len()).map(|row| spread(matrix.row(row), matrix.width())).collect()
}

/// A header and `count` generated lines.
fn generate(header: &str, count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |file, i| file + &line(i) + "\n")
}
