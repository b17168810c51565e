//! Reading a whole svmlight file into a table. Its columns are named by their indices.

mod labels;
mod line;
mod positions;

use self::labels::{LABEL, Labels};
pub(crate) use self::line::parse;
pub(crate) use self::positions::Positions;
use crate::input::Input;
use crate::{
    Column, Dialect, Error, Format, Matrix, Names, Notice, Place, Result, Roles, Table, limits,
};

/// Lines from which the format is recognized.
const SAMPLE: usize = 100;
/// Every index up to the largest gets a column while they outnumber the entries by at most this.
/// Beyond it, memory would follow the size of an index, and not the size of the file.
const SPARE_COLUMNS: usize = 1 << 20;

/// Whether the caller says that the file is svmlight, or its first lines show it.
pub(crate) fn is_format_of(input: &Input, dialect: &Dialect) -> bool {
    if dialect.format.is_some() || dialect.delimiter.is_some() {
        return dialect.format == Some(Format::Svmlight);
    }
    let lines: Vec<bool> =
        input.ahead(None).filter_map(|record| line::has_entry(record.text)).take(SAMPLE).collect();
    // A table with times like 12:30 has a header, so its first line has no entry.
    lines.first() == Some(&true)
        && 2 * lines.iter().filter(|&&has_entry| has_entry).count() >= lines.len()
}

pub(crate) fn read(mut input: Input, roles: &Roles) -> Result<Table> {
    if roles.weights.is_some() || roles.folds.is_some() {
        return Err(Error::NotInSvmlight("column of weights or folds"));
    }
    if roles.categorical.iter().any(|name| name != LABEL) {
        return Err(Error::NotInSvmlight("categorical columns"));
    }
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    let (mut labels, mut places, mut entries) = (Labels::default(), Vec::new(), Vec::new());
    while let Some((line, range)) = input.advance(None)? {
        let Some(label) = parse(input.text(range), line, &mut entries)? else { continue };
        labels.push(label, line)?;
        indices.extend(entries.iter().map(|entry| entry.0));
        values.extend(entries.iter().map(|entry| entry.1));
        let too_large =
            |_| Error::TooLarge { line, what: "sparse entries", limit: limits::ENTRIES };
        starts.push(u32::try_from(indices.len()).map_err(too_large)?);
        places.push(Place { row: places.len() as u32 + 1, line: line as u32 });
    }
    if places.is_empty() {
        return Err(Error::NoRows);
    }

    let mut notices = Vec::new();
    let target = labels.finish(roles, &mut notices)?;
    let kept = choose_columns(&indices, roles, &mut notices)?;
    renumber(&mut starts, &mut indices, &mut values, &kept);
    let columns =
        kept.iter().map(|index| Column::Number { name: index.to_string(), fill: None }).collect();
    let matrix = Matrix::Sparse { width: kept.len(), starts, indices, values };
    Ok(Table {
        columns,
        matrix,
        target_name: LABEL.to_owned(),
        target,
        weights: None,
        folds: None,
        places,
        left_out: Vec::new(),
        notices,
    })
}

/// The indices that become columns, in rising order. They count from 1 unless a 0 occurs.
fn choose_columns(indices: &[u32], roles: &Roles, notices: &mut Vec<Notice>) -> Result<Vec<u32>> {
    let largest = indices.iter().copied().max().unwrap_or(0);
    let mut kept: Vec<u32>;
    if largest as usize <= indices.len() + SPARE_COLUMNS {
        kept = (u32::from(!indices.contains(&0))..=largest).collect();
    } else {
        kept = indices.to_vec();
        kept.sort_unstable();
        kept.dedup();
        notices.push(Notice::FewIndices { used: kept.len(), largest });
    }
    if roles.columns.is_empty() && roles.drop.is_empty() {
        return Ok(kept);
    }
    let names: Vec<String> = kept.iter().map(u32::to_string).collect();
    let names = Names::new(names.iter().map(String::as_str));
    let mut stays = vec![roles.columns.is_empty(); kept.len()];
    names.select(&roles.columns)?.into_iter().for_each(|column| stays[column] = true);
    names.select(&roles.drop)?.into_iter().for_each(|column| stays[column] = false);
    Ok(kept.into_iter().zip(stays).filter_map(|(index, stays)| stays.then_some(index)).collect())
}

/// Replaces each index by its position in `kept`, and removes the entries of the others.
fn renumber(starts: &mut [u32], indices: &mut Vec<u32>, values: &mut Vec<f64>, kept: &[u32]) {
    let positions = Positions::new(kept);
    let (mut from, mut to) = (0, 0);
    for end in &mut starts[1..] {
        for entry in from..*end as usize {
            if let Some(position) = positions.find(indices[entry]) {
                (indices[to], values[to]) = (position, values[entry]);
                to += 1;
            }
        }
        (from, *end) = (*end as usize, to as u32);
    }
    indices.truncate(to);
    values.truncate(to);
}
