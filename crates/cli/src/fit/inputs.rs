//! Handing a table to the library.

use momfit::faer::MatRef;
use momfit::faer::sparse::{SparseRowMatRef, SymbolicSparseRowMatRef};
use momfit::{Classes, Data, Dense, Design, Fit, Fitter, Label, Settings, Sparse};
use momfit_table::{Matrix, Table, Target};

use crate::failure::Result;
use crate::progress::Bar;

/// A table in the form that the library takes.
pub struct Inputs<'a> {
    pub table: &'a Table,
    pub design: Box<dyn Design + 'a>,
}

impl<'a> Inputs<'a> {
    pub fn new(table: &'a Table) -> Result<Self> {
        let rows = table.places.len();
        let design: Box<dyn Design> = match &table.matrix {
            Matrix::Dense { width, values } => {
                Box::new(Dense::new(MatRef::from_row_major_slice(values, rows, *width)))
            }
            Matrix::Sparse { width, starts, indices, values } => {
                let pattern =
                    SymbolicSparseRowMatRef::new_checked(rows, *width, starts, None, indices);
                Box::new(
                    Sparse::from_rows(SparseRowMatRef::new(pattern, values))
                        .map_err(momfit::Error::from)?,
                )
            }
        };
        Ok(Self { table, design })
    }

    pub fn weights(&self) -> Option<&'a [f64]> {
        self.table.weights.as_deref()
    }

    /// One fit, or one a class if there are more than two. `work` names it on the progress bar.
    pub fn fit(
        &self,
        settings: &Settings,
        work: &str,
    ) -> std::result::Result<Vec<Fit>, momfit::Error> {
        let (bar, design, weights) = (Bar::new(work), &*self.design, self.weights());
        let fitter = Fitter::new(settings).observer(&bar);
        match &self.table.target {
            Target::Numbers(targets) => Ok(vec![fitter.fit(Data { design, targets, weights })?]),
            Target::Labels { indices, .. } => {
                fitter.fit_classes(design, &Classes::new(self.labels(), indices.clone())?, weights)
            }
        }
    }

    /// The classes: numbers, if all are spelt as numbers are printed, and else words.
    pub fn labels(&self) -> Vec<Label> {
        let Target::Labels { classes, .. } = &self.table.target else { return Vec::new() };
        let number = |class: &String| {
            class
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite() && value.to_string() == *class)
        };
        let numbers: Option<Vec<_>> =
            classes.iter().map(|class| number(class).map(Label::Number)).collect();
        numbers.unwrap_or_else(|| classes.iter().cloned().map(Label::Word).collect())
    }
}
