//! Reading the target as numbers or as labels.

use crate::cell::Levels;
use crate::{Error, Notice, Result, Target, Task, limits};

/// The target from its cells, which are codes of `levels` if there are any.
pub(crate) fn build(
    cells: Vec<f64>,
    levels: Option<&Levels>,
    name: &str,
    task: Option<Task>,
    notices: &mut Vec<Notice>,
) -> Result<Target> {
    let too_many = || Error::TooManyLevels { column: name.to_owned(), limit: limits::CLASSES };
    if let Some(levels) = levels {
        let sorted = levels.sort(name, notices)?;
        if sorted.names.len() > limits::CLASSES {
            return Err(too_many());
        }
        let indices = cells.iter().map(|&code| sorted.positions[code as usize]).collect();
        return Ok(Target::Labels { classes: sorted.names, indices });
    }
    let values = match task {
        Some(Task::Regression) => None,
        Some(Task::Classification) => Some(distinct(&cells, limits::CLASSES).ok_or_else(too_many)?),
        None => distinct(&cells, 2).filter(|values| values.len() == 2),
    };
    Ok(match values {
        Some(values) => Target::Labels {
            // Adding zero turns -0 into 0.
            classes: values.iter().map(|value| (value + 0.0).to_string()).collect(),
            indices: cells
                .iter()
                .map(|cell| values.partition_point(|value| value < cell))
                .collect(),
        },
        None => Target::Numbers(cells),
    })
}

/// The distinct values in rising order, unless there are more than `most`.
fn distinct(cells: &[f64], most: usize) -> Option<Vec<f64>> {
    let mut values = Vec::new();
    for cell in cells {
        let at = values.partition_point(|value| value < cell);
        if values.get(at) != Some(cell) {
            values.insert(at, *cell);
        }
        if values.len() > most {
            return None;
        }
    }
    Some(values)
}
