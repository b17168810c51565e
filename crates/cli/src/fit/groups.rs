//! Groups and penalty weights, from columns of the file to features of the matrix.

use std::iter::repeat_n;

use momfit::{Penalty, Settings};
use momfit_table::{Column, Names};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Groups and penalty weights")]
pub struct GroupArgs {
    /// Columns that enter the model together; repeat it for each group
    #[arg(long, value_name = "COLUMNS")]
    group: Vec<String>,
    /// Or one group label for each predictor, in order
    #[arg(long, value_name = "LABELS", value_delimiter = ',', conflicts_with = "group")]
    groups: Vec<String>,
    /// Columns that the l1 or group penalty leaves alone
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    unpenalized: Vec<String>,
    /// One weight for each predictor (l1), rank (slope) or group
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    penalty_weights: Option<Vec<f64>>,
}

impl GroupArgs {
    pub fn has_groups(&self) -> bool {
        !self.group.is_empty() || !self.groups.is_empty()
    }

    /// Sets the groups and penalty weights for the features of `columns`.
    pub fn apply(&self, settings: &mut Settings, columns: &[Column]) -> Result<()> {
        let free = select(columns, &self.unpenalized)?;
        if !free.is_empty() && !matches!(settings.penalty, Penalty::L1 | Penalty::Group) {
            return Err(Failure::usage(format!(
                "--unpenalized needs the l1 or the group penalty, not {}",
                settings.penalty
            )));
        }
        settings.penalty_weights = self.penalty_weights.clone();
        match settings.penalty {
            Penalty::L1 if self.penalty_weights.is_some() || !free.is_empty() => {
                let mut weights =
                    self.penalty_weights.clone().unwrap_or_else(|| vec![1.0; columns.len()]);
                check_length("penalty-weights", weights.len(), columns)?;
                free.iter().for_each(|&column| weights[column] = 0.0);
                settings.penalty_weights = Some(per_feature(columns, &weights));
            }
            Penalty::Group | Penalty::SparseGroup => {
                let labels = self.labels(columns)?;
                settings.groups = Some(per_feature(columns, &labels));
                if !free.is_empty() {
                    settings.penalty_weights = Some(self.weights_freeing(&free, columns, &labels)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Each column's group, numbered from 0 without gaps. A column in none is a group of its own.
    fn labels(&self, columns: &[Column]) -> Result<Vec<usize>> {
        if !self.groups.is_empty() {
            check_length("groups", self.groups.len(), columns)?;
            let keys: Vec<_> = self
                .groups
                .iter()
                .map(|label| label.trim().parse::<i64>().map_err(|_| label.trim()))
                .collect();
            let mut sorted = keys.clone();
            sorted.sort_unstable();
            sorted.dedup();
            return Ok(keys
                .iter()
                .map(|key| sorted.partition_point(|other| other < key))
                .collect());
        }
        let mut labels = vec![None; columns.len()];
        for (label, members) in self.group.iter().enumerate() {
            for column in
                select(columns, &members.split(',').map(str::to_owned).collect::<Vec<_>>())?
            {
                if labels[column].replace(label).is_some() {
                    return Err(Failure::usage(format!(
                        "column \"{}\" is in two groups",
                        columns[column].name()
                    )));
                }
            }
        }
        let mut unused = self.group.len()..;
        Ok(labels.into_iter().filter_map(|label| label.or_else(|| unused.next())).collect())
    }

    /// The weights of the groups, with 0 for those of the `free` columns.
    fn weights_freeing(
        &self,
        free: &[usize],
        columns: &[Column],
        labels: &[usize],
    ) -> Result<Vec<f64>> {
        let mut sizes = vec![0; labels.iter().max().map_or(0, |last| last + 1)];
        columns.iter().zip(labels).for_each(|(column, &label)| sizes[label] += column.width());
        let mut weights = self
            .penalty_weights
            .clone()
            .unwrap_or_else(|| sizes.iter().map(|&size| (size as f64).sqrt()).collect());
        free.iter().for_each(|&column| sizes[labels[column]] -= columns[column].width());
        for &column in free {
            if sizes[labels[column]] > 0 {
                let name = columns[column].name();
                return Err(Failure::usage(format!(
                    "column \"{name}\" cannot be unpenalized while the rest of its group is not"
                )));
            }
            // The library refuses a list of the wrong length.
            if let Some(weight) = weights.get_mut(labels[column]) {
                *weight = 0.0;
            }
        }
        Ok(weights)
    }
}

fn select(columns: &[Column], list: &[String]) -> Result<Vec<usize>> {
    if list.is_empty() {
        return Ok(Vec::new());
    }
    let names = Names::new(columns.iter().map(Column::name));
    names.select(list).map_err(|error| Failure::usage(format!("among the predictors, {error}")))
}

fn check_length(option: &str, found: usize, columns: &[Column]) -> Result<()> {
    match columns.len() {
        expected if expected == found => Ok(()),
        expected => Err(Failure::usage(format!(
            "--{option} needs one item for each of the {expected} predictors, but has {found}"
        ))),
    }
}

fn per_feature<T: Copy>(columns: &[Column], values: &[T]) -> Vec<T> {
    columns
        .iter()
        .zip(values)
        .flat_map(|(column, &value)| repeat_n(value, column.width()))
        .collect()
}
