//! Reading a whole delimited file into a table.
//!
//! Cells are first read into a grid of one number each: the value, a category's code, or NaN. Only
//! then is it known which columns and rows stay, and the grid becomes the matrix in place.

mod field;
mod gaps;
mod plan;
mod predictor;
mod scan;
mod screen;
pub(crate) mod target;

use self::plan::Plan;
use self::predictor::Predictor;
use crate::cell::Missing;
use crate::input::Input;
use crate::sheet::Sheet;
use crate::{Dialect, Matrix, Place, Result, Roles, Table};

/// The cells of the columns that are read, row by row.
struct Grid {
    cells: Vec<f64>,
    width: usize,
    places: Vec<Place>,
}

impl Grid {
    fn column(&self, slot: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.cells.iter().skip(slot).step_by(self.width).copied()
    }

    /// Keeps only the cells of the predictors, in the form that their columns take.
    fn narrow(mut self, predictors: &[Predictor]) -> (Vec<f64>, Vec<Place>) {
        let slots: Vec<_> = predictors.iter().map(|predictor| predictor.slot).collect();
        let runs: Vec<_> =
            slots.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
        let recoded: Vec<_> =
            predictors.iter().enumerate().filter(|(_, predictor)| predictor.is_recoded()).collect();
        let mut row = Vec::with_capacity(slots.len());
        for i in 0..self.places.len() {
            if let ([run], []) = (&runs[..], &recoded[..]) {
                let start = i * self.width + run.start;
                self.cells.copy_within(start..start + run.len(), i * run.len());
                continue;
            }
            row.clear();
            runs.iter()
                .for_each(|run| row.extend_from_slice(&self.cells[i * self.width..][run.clone()]));
            recoded
                .iter()
                .for_each(|&(position, predictor)| row[position] = predictor.recode(row[position]));
            self.cells[i * slots.len()..][..slots.len()].copy_from_slice(&row);
        }
        self.cells.truncate(self.places.len() * slots.len());
        (self.cells, self.places)
    }
}

pub(crate) fn read(input: Input, dialect: &Dialect, roles: &Roles) -> Result<Table> {
    let missing = Missing::new(dialect);
    let (mut sheet, headings) = Sheet::open(input, dialect, roles.target.as_deref())?;
    let mut plan = Plan::new(headings, roles)?;
    let mut grid = scan::scan(&mut sheet, &mut plan.fields, &plan.is_read, &missing)?;

    let mut notices = sheet.notices();
    plan.predictors = screen::screen(&plan.fields, plan.predictors, &grid, &missing, &mut notices)?;
    plan.fields[plan.target].check_words(&missing)?;
    let left_out = gaps::drop_rows(&mut grid, &mut plan, roles.gaps, &mut notices)?;
    let Plan { ref fields, ref predictors, target, weights, folds, .. } = plan;
    for &slot in predictors.iter().chain([&target]).chain(&weights) {
        notices.extend(fields[slot].notice(&missing));
    }

    let target_name = fields[target].name().to_owned();
    let target = target::build(
        grid.column(target).collect(),
        fields[target].levels(),
        &target_name,
        roles.task,
        &mut notices,
    )?;
    let weights = weights.map(|slot| grid.column(slot).collect());
    let folds =
        folds.map(|slot| fields[slot].positions(grid.column(slot), &mut notices)).transpose()?;
    let predictors = predictor::describe(fields, predictors, &grid, roles, &mut notices)?;

    let (cells, places) = grid.narrow(&predictors);
    let columns: Vec<_> = predictors.into_iter().map(|predictor| predictor.column).collect();
    let matrix = Matrix::expand(cells, places.len(), &columns)?;
    Ok(Table { columns, matrix, target_name, target, weights, folds, places, left_out, notices })
}
