//! What holds for every file that the readers accept.

use momfit_table::{Dialect, Expected, Roles, Stream, Table, Target};

/// Text in which each byte from 128 up stands for one of `words`, so that a short run reaches
/// spellings that it would take long to guess. The last few bytes stay, as text that is not UTF-8.
pub fn spell(bytes: &[u8], words: &[&str]) -> Vec<u8> {
    let word = |byte: &'_ u8| match byte {
        128..250 => words[usize::from(*byte) % words.len()].as_bytes().to_vec(),
        _ => vec![*byte],
    };
    bytes.iter().flat_map(word).collect()
}

/// Reads a file whole and as a stream. The table is sound, and the stream gives the same rows.
pub fn check_readers(file: &[u8], dialect: &Dialect, roles: &Roles) {
    let table = match Table::read(file, dialect, roles) {
        Ok(table) => table,
        Err(error) => {
            assert!(!error.to_string().is_empty());
            if let Ok(mut stream) = Stream::open(file, dialect, Expected::Count(2), &[]) {
                while let Ok(Some(_)) = stream.next_row() {}
            }
            return;
        }
    };
    let (rows, width) = (table.places.len(), table.matrix.width());
    assert!(rows > 0 && table.places.is_sorted_by(|a, b| a.row < b.row && a.line < b.line));
    assert_eq!(width, table.columns.iter().map(|column| column.width()).sum::<usize>());
    assert!(table.weights.iter().flatten().all(|&weight| weight > 0.0 && weight.is_finite()));
    assert!(table.notices.iter().all(|notice| !notice.to_string().is_empty()));
    match &table.target {
        Target::Numbers(numbers) => {
            assert!(numbers.len() == rows && numbers.iter().all(|number| number.is_finite()))
        }
        Target::Labels { classes, indices } => {
            assert!(indices.len() == rows && indices.iter().all(|&index| index < classes.len()))
        }
    }
    assert!(
        (0..rows)
            .flat_map(|row| table.matrix.row(row))
            .all(|(column, value)| column < width && value.is_finite())
    );

    // A stream knows other names than the target's, and so may settle on another header.
    let Ok(mut stream) = Stream::open(file, dialect, Expected::Named(&table.columns), &[]) else {
        return;
    };
    while let Ok(Some(row)) = stream.next_row() {
        if let Ok(position) =
            table.places.binary_search_by_key(&row.line, |place| place.line as usize)
            && row.is_complete
        {
            let is_set = |entry: &(usize, f64)| entry.1 != 0.0;
            assert!(
                table.matrix.row(position).filter(is_set).eq(row
                    .entries
                    .iter()
                    .copied()
                    .filter(is_set))
            );
        }
    }
}
