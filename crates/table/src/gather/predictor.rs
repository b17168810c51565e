//! Settling each predictor's categories, baseline and fill value on the rows that stay.

use momfit_median::median_in_place;

use super::Grid;
use super::field::Field;
use crate::cell::Sorted;
use crate::{Column, Gaps, Notice, Reason, Result, Roles};

/// A column of the grid on its way into the matrix.
pub(super) struct Predictor {
    pub slot: usize,
    pub column: Column,
    /// The cell that each code of a category becomes; empty for numbers.
    cells: Vec<f64>,
    /// The cell that a missing one becomes.
    fill: f64,
}

impl Predictor {
    /// Whether [`Self::recode`] can change a cell.
    pub fn is_recoded(&self) -> bool {
        !self.fill.is_nan()
    }

    /// A cell of the grid in the form that [`Column::entry`] takes.
    #[inline]
    pub fn recode(&self, cell: f64) -> f64 {
        match self.cells[..] {
            _ if cell.is_nan() => self.fill,
            [] => cell,
            _ => self.cells[cell as usize],
        }
    }
}

/// Describes the predictors in `slots`, but for those that the remaining rows leave useless.
pub(super) fn describe(
    fields: &[Field],
    slots: &[usize],
    grid: &Grid,
    roles: &Roles,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Predictor>> {
    let mut predictors = Vec::with_capacity(slots.len());
    for &slot in slots {
        let name = fields[slot].name();
        let predictor = match fields[slot].levels() {
            Some(levels) => category(slot, name, levels.sort(name, notices)?, roles),
            None => number(slot, name, grid, roles),
        };
        match predictor {
            Ok(predictor) => predictors.push(predictor),
            Err(reason) => notices.push(Notice::LeftOut { columns: vec![name.to_owned()], reason }),
        }
    }
    Ok(predictors)
}

fn number(
    slot: usize,
    name: &str,
    grid: &Grid,
    roles: &Roles,
) -> std::result::Result<Predictor, Reason> {
    let values = || grid.column(slot).filter(|value| !value.is_nan()).collect::<Vec<f64>>();
    let fill = (roles.gaps == Gaps::Fill).then(|| median_in_place(&mut values()));
    if fill.is_some_and(f64::is_nan) {
        return Err(Reason::Empty);
    }
    let column = Column::Number { name: name.to_owned(), fill };
    Ok(Predictor { slot, column, cells: Vec::new(), fill: fill.unwrap_or(f64::NAN) })
}

fn category(
    slot: usize,
    name: &str,
    sorted: Sorted,
    roles: &Roles,
) -> std::result::Result<Predictor, Reason> {
    let Sorted { names: mut levels, counts, positions } = sorted;
    let commonest =
        (0..levels.len()).rev().max_by_key(|&level| counts[level]).ok_or(Reason::Empty)?;
    // Effects are then sparse around the usual case. Of two, the first makes `yes` the indicator.
    let baseline = match levels.len() {
        1 => return Err(Reason::OneLevel),
        _ if roles.every_level => None,
        2 => Some(0),
        _ => Some(commonest),
    };
    let cell = |level: usize| match baseline {
        Some(baseline) if level == baseline => (counts.len() - 1) as f64,
        Some(baseline) if level > baseline => (level - 1) as f64,
        _ => level as f64,
    };
    let fill = (roles.gaps == Gaps::Fill).then(|| levels[commonest].clone());
    let baseline = baseline.map(|level| levels.remove(level));
    let column = Column::Category { name: name.to_owned(), levels, baseline, fill };
    Ok(Predictor {
        slot,
        column,
        cells: positions.into_iter().map(cell).collect(),
        fill: cell(commonest),
    })
}
