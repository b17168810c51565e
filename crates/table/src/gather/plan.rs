//! Matching the roles that the caller gave with the columns of the file.

use super::field::Field;
use crate::sheet::Heading;
use crate::{Error, Names, Result, Roles, Task};

/// Which columns are read, and what for. A slot is a position in `fields`.
pub(super) struct Plan {
    pub fields: Vec<Field>,
    /// For each column of the file, whether it has a field.
    pub is_read: Vec<bool>,
    pub target: usize,
    pub weights: Option<usize>,
    pub folds: Option<usize>,
    pub predictors: Vec<usize>,
}

impl Plan {
    pub fn new(headings: Vec<Heading>, roles: &Roles) -> Result<Self> {
        let names = Names::new(headings.iter().map(|heading| heading.name.as_str()));
        let only = |name: &String| match names.find(name)? {
            column if headings[column].is_repeated => {
                Err(Error::DuplicateColumn { name: name.clone() })
            }
            column => Ok(column),
        };
        let clash = |column: usize, first, second| Error::TwoRoles {
            column: headings[column].name.clone(),
            first,
            second,
        };
        let no_target = || Error::NoTarget {
            columns: headings.iter().map(|heading| heading.name.clone()).collect(),
        };

        let target = only(roles.target.as_ref().ok_or_else(no_target)?)?;
        let weights = roles.weights.as_ref().map(only).transpose()?;
        if weights == Some(target) {
            return Err(clash(target, "the target", "the weights"));
        }

        let folds = roles.folds.as_ref().map(only).transpose()?;
        if folds == Some(target) {
            return Err(clash(target, "the target", "the folds"));
        }

        let mut is_numeric = vec![None; headings.len()];
        let regressed = (roles.task == Some(Task::Regression)).then_some(target);
        for column in names.select(&roles.numeric)?.into_iter().chain(weights).chain(regressed) {
            is_numeric[column] = Some(true);
        }
        for column in names.select(&roles.categorical)?.into_iter().chain(folds) {
            if is_numeric[column].replace(false) == Some(true) {
                return Err(clash(column, "numeric", "categorical"));
            }
        }

        let mut predictors = names.select(&roles.columns)?;
        let is_chosen = !predictors.is_empty();
        if !is_chosen {
            predictors.extend(0..headings.len());
        }
        let mut is_read = vec![false; headings.len()];
        predictors.iter().for_each(|&column| is_read[column] = true);
        names.select(&roles.drop)?.into_iter().for_each(|column| is_read[column] = false);
        let is_special = |column: usize| [Some(target), weights, folds].contains(&Some(column));
        predictors.retain(|&column| is_read[column] && !is_special(column));
        weights.into_iter().chain(folds).chain([target]).for_each(|column| is_read[column] = true);

        let (mut fields, mut slots) = (Vec::new(), Vec::new());
        for (column, heading) in headings.into_iter().enumerate() {
            slots.push(fields.len());
            if is_read[column] {
                fields.push(Field::new(
                    heading,
                    column,
                    is_numeric[column],
                    is_chosen || is_special(column),
                ));
            }
        }
        let predictors = predictors.into_iter().map(|column| slots[column]).collect();
        let [weights, folds] = [weights, folds].map(|column| column.map(|column| slots[column]));
        Ok(Self { fields, is_read, target: slots[target], weights, folds, predictors })
    }
}
