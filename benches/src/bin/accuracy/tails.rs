//! The tournament's promise: a light tail of errors under heavy-tailed noise.

use momfit::median::quantile;
use momfit::{LossKind, Method, Penalty, Settings};
use momfit_sim::Task;

use crate::cells::Cell;
use crate::{Options, Result};

const DRAWS: u64 = 200;

/// Prints quantiles of the error over many draws, under squared loss and Student(2) noise.
pub fn table(options: &Options) -> Result<()> {
    let cells = [Penalty::L1, Penalty::Slope].map(|at| Cell::new(Task::Regression, at, "t2noise"));
    println!("| penalty | method | median | 90th percentile | 98th percentile | largest |");
    println!("|---|---|--:|--:|--:|--:|");
    for cell in options.select(cells.to_vec())? {
        for method in [Method::Erm, options.method.unwrap_or(Method::Tournament)] {
            let error = |seed| {
                let data = cell.scenario.generate(seed)?;
                let settings = Settings { method, loss: LossKind::Squared, ..cell.settings(&data) };
                Ok(data.error(&options.fit(&data, settings)?.predictor.coefficients))
            };
            let errors = options.seeds(DRAWS).map(error).collect::<Result<Vec<_>>>()?;
            print!("| {} | {method} |", cell.penalty);
            for level in [0.5, 0.9, 0.98, 1.0] {
                print!(" {:.3} |", quantile(&errors, None, level)?);
            }
            println!();
        }
    }
    Ok(())
}
