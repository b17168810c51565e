//! The options that say what each column is for.

use momfit_table::{Gaps, Roles, Task};

#[derive(clap::Args)]
#[command(next_help_heading = "Columns (lists take commas, and patterns like 'gene_*')")]
pub struct RoleArgs {
    /// The column to predict; text or two values select classification
    #[arg(long, short, value_name = "COLUMN")]
    target: Option<String>,
    /// Use only these predictors, in this order
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    drop: Vec<String>,
    /// Read these columns as numbers
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    numeric: Vec<String>,
    /// Read these columns as categories
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    /// The column that weights the rows
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// The column whose values are the folds of cross-validation, such as a site or a month
    #[arg(long, value_name = "COLUMN", conflicts_with = "folds")]
    fold_column: Option<String>,
    /// Fill missing cells with the median, or the most frequent category
    #[arg(long)]
    fill_missing: bool,
    /// Leave out rows with missing cells, even if they are more than a tenth
    #[arg(long, conflicts_with = "fill_missing")]
    drop_missing: bool,
}

impl RoleArgs {
    pub fn roles(&self, task: Option<Task>, every_level: bool) -> Roles {
        Roles {
            target: self.target.clone(),
            task,
            weights: self.weights.clone(),
            folds: self.fold_column.clone(),
            columns: self.columns.clone(),
            drop: self.drop.clone(),
            numeric: self.numeric.clone(),
            categorical: self.categorical.clone(),
            gaps: match (self.fill_missing, self.drop_missing) {
                (true, _) => Gaps::Fill,
                (_, true) => Gaps::Drop,
                _ => Gaps::DropFew,
            },
            every_level,
        }
    }
}
