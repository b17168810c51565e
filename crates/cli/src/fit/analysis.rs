//! A fit beside the table that it came from.

use std::cell::OnceCell;

use momfit::{Fit, Model, Settings};
use momfit_table::{Column, Table};

use super::inputs::Inputs;
use crate::failure::Result;
use crate::prediction::decisions;
use crate::saved;

/// A coefficient that is not zero.
pub struct Term {
    /// Which of the fits has it.
    pub fit: usize,
    pub feature: usize,
    pub coefficient: f64,
    /// The coefficient times the spread of its column, which compares across units.
    pub effect: f64,
}

/// The result of `momfit fit`.
pub struct Analysis<'a> {
    pub inputs: &'a Inputs<'a>,
    pub table: &'a Table,
    /// What the file is called.
    pub source: String,
    pub settings: &'a Settings,
    pub fits: Vec<Fit>,
    pub model: Model,
    scales: OnceCell<Vec<f64>>,
}

impl<'a> Analysis<'a> {
    pub fn new(inputs: &'a Inputs<'a>, settings: &'a Settings, source: &str) -> Result<Self> {
        let fits = inputs.fit(settings, "fitting")?;
        let mut model = Model::new(settings, &fits, &inputs.labels());
        saved::describe(&mut model, inputs.table);
        Ok(Self {
            inputs,
            table: inputs.table,
            source: source.to_owned(),
            settings,
            fits,
            model,
            scales: OnceCell::new(),
        })
    }

    pub fn rows(&self) -> usize {
        self.table.places.len()
    }

    pub fn converged(&self) -> bool {
        self.fits.iter().all(Fit::converged)
    }

    /// The class that one of the fits sets against the rest.
    pub fn class_of(&self, fit: usize) -> Option<usize> {
        let classes = self.model.classes.len();
        (classes > 0).then(|| fit + classes - self.fits.len())
    }

    /// The robust spread of each feature.
    pub fn scales(&self) -> Result<&[f64]> {
        if let Some(scales) = self.scales.get() {
            return Ok(scales);
        }
        let scales = momfit::column_scales(&*self.inputs.design, self.inputs.weights())?;
        Ok(self.scales.get_or_init(|| scales))
    }

    /// The terms of some fits to this table, from the largest effect down.
    pub fn terms(&self, fits: &[Fit]) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for (position, fit) in fits.iter().enumerate() {
            let all = fit.predictor.coefficients.iter().zip(self.scales()?).enumerate();
            terms.extend(all.filter(|(_, (coefficient, _))| **coefficient != 0.0).map(
                |(feature, (&coefficient, scale))| Term {
                    fit: position,
                    feature,
                    coefficient,
                    effect: (coefficient * scale).clamp(f64::MIN, f64::MAX),
                },
            ));
        }
        terms.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        Ok(terms)
    }

    /// The category that an indicator is compared with.
    pub fn baseline(&self, feature: usize) -> Option<&str> {
        let mut end = 0;
        let mut reaches = |column: &&Column| {
            end += column.width();
            end > feature
        };
        match self.table.columns.iter().find(&mut reaches)? {
            Column::Category { baseline, .. } => baseline.as_deref(),
            Column::Number { .. } => None,
        }
    }

    /// A row's highest outlier score in any of the fits.
    pub fn score(&self, row: usize) -> f64 {
        self.fits.iter().map(|fit| fit.outlier_scores[row]).fold(f64::MIN, f64::max)
    }

    pub fn is_flagged(&self, row: usize) -> bool {
        self.fits.iter().any(|fit| fit.outliers[row])
    }

    /// The flagged rows, in the order of the file.
    pub fn flagged(&self) -> Vec<usize> {
        (0..self.rows()).filter(|&row| self.is_flagged(row)).collect()
    }

    /// The flagged rows, the most suspect first.
    pub fn suspects(&self) -> Vec<usize> {
        let mut rows = self.flagged();
        rows.sort_by(|&a, &b| self.score(b).total_cmp(&self.score(a)));
        rows
    }

    pub fn decisions(&self, row: usize) -> Vec<f64> {
        decisions(&self.model, self.table.matrix.row(row))
    }
}
