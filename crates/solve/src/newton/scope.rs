//! Some columns, with the norm and the gradient on them.

use std::borrow::Cow;

use momfit_norm::Norm;

use crate::design::column_dots;
use crate::linalg::all_finite;
use crate::{Column, Design, SolveError};

pub(super) struct Scope<'a> {
    design: &'a dyn Design,
    /// Increasing.
    pub ids: Vec<usize>,
    /// Empty until they are needed. A pass over all columns does not need them.
    pub columns: Vec<Column<'a>>,
    whole: &'a dyn Norm,
    restricted: Option<Box<dyn Norm>>,
    pub gradient: Vec<f64>,
    /// The [`State::version`](super::state::State::version) that the gradient belongs to.
    version: Option<usize>,
}

impl<'a> Scope<'a> {
    /// All columns, with their `gradient` at `version`, or a mere guess of it.
    pub fn all(
        design: &'a dyn Design,
        whole: &'a dyn Norm,
        gradient: Vec<f64>,
        version: Option<usize>,
    ) -> Self {
        let ids = (0..design.ncols()).collect();
        Self { design, ids, columns: Vec::new(), whole, restricted: None, gradient, version }
    }

    /// The columns `ids` of this scope, or all of them if the norm cannot be restricted.
    pub fn part(&self, ids: Vec<usize>) -> Self {
        let part = self.narrow(ids);
        Self { columns: self.design.columns(&part.ids), ..part }
    }

    /// The same without the columns themselves, for work on the gradient as it is.
    pub fn narrow(&self, ids: Vec<usize>) -> Self {
        let restricted =
            (ids.len() < self.design.ncols()).then(|| self.whole.restrict(&ids)).flatten();
        let ids = if restricted.is_some() { ids } else { (0..self.design.ncols()).collect() };
        let gradient =
            ids.iter().map(|&id| self.place(id).map_or(0.0, |k| self.gradient[k])).collect();
        let version = self.version.filter(|_| restricted.is_some() || self.is_all());
        Self { columns: Vec::new(), ids, restricted, gradient, version, ..*self }
    }

    pub fn is_all(&self) -> bool {
        self.ids.len() == self.design.ncols()
    }

    pub fn place(&self, id: usize) -> Option<usize> {
        if self.is_all() { Some(id) } else { self.ids.binary_search(&id).ok() }
    }

    pub fn norm(&self) -> &dyn Norm {
        self.restricted.as_deref().unwrap_or(self.whole)
    }

    /// This scope's entries of a vector over all columns.
    pub fn gather<'x>(&self, x: &'x [f64]) -> Cow<'x, [f64]> {
        if self.is_all() { x.into() } else { self.ids.iter().map(|&j| x[j]).collect() }
    }

    pub fn is_current(&self, version: usize) -> bool {
        self.version == Some(version)
    }

    /// Takes `gradient` as that of `version`, or as a mere guess.
    pub fn assume(&mut self, gradient: Vec<f64>, version: Option<usize>) {
        (self.gradient, self.version) = (gradient, version);
    }

    /// Makes the gradient `X' slopes`, unless it is of this `version` already.
    pub fn refresh(&mut self, slopes: &[f64], version: usize) -> Result<(), SolveError> {
        if self.version.replace(version) == Some(version) {
            return Ok(());
        }
        if self.columns.len() < self.ids.len() {
            self.design.correlate(slopes, &mut self.gradient);
        } else {
            column_dots(&self.columns, slopes, &mut self.gradient);
        }
        if all_finite(&self.gradient) { Ok(()) } else { Err(SolveError::Overflow) }
    }
}
