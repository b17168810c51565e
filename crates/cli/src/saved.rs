//! Between the columns of a table and those of a saved model.

use momfit::Model;
use momfit_table::{Column, Table};

/// Records in `model` what is needed to read its columns from another file.
pub fn describe(model: &mut Model, table: &Table) {
    model.target = Some(table.target_name.clone());
    model.features = table.feature_names();
    if table.columns.iter().all(|column| matches!(column, Column::Number { fill: None, .. })) {
        return;
    }
    let save = |column| match column {
        Column::Number { name, fill } => momfit::Column::Number { name, fill },
        Column::Category { name, levels, baseline, fill } => {
            momfit::Column::Category { name, levels, baseline, fill }
        }
    };
    model.columns = table.columns.iter().cloned().map(save).collect();
}

/// The columns that `model` reads; `None` if it knows them only by position.
pub fn columns(model: &Model) -> Option<Vec<Column>> {
    let load = |column| match column {
        momfit::Column::Number { name, fill } => Column::Number { name, fill },
        momfit::Column::Category { name, levels, baseline, fill } => {
            Column::Category { name, levels, baseline, fill }
        }
    };
    let mut columns: Vec<Column> = if model.columns.is_empty() {
        model
            .features
            .iter()
            .map(|name| Column::Number { name: name.clone(), fill: None })
            .collect()
    } else {
        model.columns.iter().cloned().map(load).collect()
    };
    // A cell that no coefficient multiplies may as well be missing.
    let mut features = 0..0;
    for column in &mut columns {
        features = features.end..features.end + column.width();
        let mut coefficients =
            model.predictors.iter().flat_map(|predictor| &predictor.coefficients[features.clone()]);
        if coefficients.all(|&coefficient| coefficient == 0.0) {
            match column {
                Column::Number { fill, .. } => *fill = Some(0.0),
                Column::Category { levels, fill, .. } => *fill = levels.first().cloned(),
            }
        }
    }
    (!columns.is_empty() || model.width() == 0).then_some(columns)
}
