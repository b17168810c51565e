//! Tables of errors over the oracle's.

use std::time::Instant;

use momfit::Settings;
use momfit::median::median;
use momfit_sim::Dataset;

use crate::cells::Cell;
use crate::oracle::Oracle;
use crate::{Options, Result};

const SEEDS: u64 = 10;

/// The settings to fit on one problem. Of several, the one nearest the truth counts.
type Grid<'a> = &'a dyn Fn(&Cell, &Dataset, Oracle) -> Vec<Settings>;

/// The result on one problem.
struct Trial {
    error: f64,
    oracle: f64,
    seconds: f64,
    /// The percentage of the clean rows that were flagged, and of the corrupted rows.
    flagged: [f64; 2],
    converged: bool,
}

/// Prints a table for each family of cells.
///
/// *Ratio* is the median over seeds of the error over the oracle's. *Worst* is the largest error
/// over the oracle's median error.
pub fn table(options: &Options, cells: Vec<Cell>, grid: Grid<'_>) -> Result<()> {
    for family in options.select(cells)?.chunk_by(|a, b| a.family() == b.family()) {
        println!(
            "\n| {:<28} | ratio | worst | error | oracle | clean flagged | bad flagged | seconds |",
            family[0].family()
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        let ratios = family.iter().map(|cell| row(options, cell, grid));
        let logs = ratios.map(|ratio| Ok(ratio?.ln())).sum::<Result<f64>>()?;
        let mean = (logs / family.len() as f64).exp();
        println!("| {:<28} | {mean:5.2} | | | | | | |", "geometric mean");
    }
    Ok(())
}

/// Prints the row of one cell, and returns its ratio.
fn row(options: &Options, cell: &Cell, grid: Grid<'_>) -> Result<f64> {
    let trials = options.seeds(SEEDS).map(|seed| trial(options, cell, seed, grid));
    let trials = trials.collect::<Result<Vec<_>>>()?;
    let middle = |of: fn(&Trial) -> f64| median(&trials.iter().map(of).collect::<Vec<_>>(), None);
    let (ratio, oracle) = (middle(|t| t.error / t.oracle)?, middle(|t| t.oracle)?);
    let worst = trials.iter().map(|t| t.error / oracle).fold(0.0, f64::max);
    let (error, seconds) = (middle(|t| t.error)?, middle(|t| t.seconds)?);
    let clean = middle(|t| t.flagged[0])?;
    let bad = cell.scenario.corruption.and(Some(middle(|t| t.flagged[1])?));
    let bad = bad.map_or(String::new(), |share| format!("{share:.0}%"));
    let name = match trials.iter().filter(|t| !t.converged).count() {
        0 => cell.scenario.to_string(),
        count => format!("{} ({count} not converged)", cell.scenario),
    };
    println!(
        "| {name:<28} | {ratio:5.2} | {worst:5.2} | {error:5.3} | {oracle:6.3} | {clean:12.1}% \
         | {bad:>11} | {seconds:7.3} |"
    );
    Ok(ratio)
}

fn trial(options: &Options, cell: &Cell, seed: u64, grid: Grid<'_>) -> Result<Trial> {
    let data = cell.scenario.generate(seed)?;
    let oracle = Oracle::cached(cell, &data)?;
    let mut trials = Vec::new();
    for settings in grid(cell, &data, oracle) {
        let start = Instant::now();
        let fit = options.fit(&data, settings)?;
        let seconds = start.elapsed().as_secs_f64();
        let error = cell.scenario.error(&data, &fit.predictor.coefficients);
        let flagged = [false, true].map(|kind| {
            let rows = (0..data.n).filter(|&row| data.corrupted[row] == kind);
            let flags = rows.clone().filter(|&row| fit.outliers[row]);
            100.0 * flags.count() as f64 / rows.count().max(1) as f64
        });
        if options.verbose {
            eprintln!(
                "{cell} seed {seed}: ratio {:.2}, lambda {:.2} of the oracle's, blocks {:?}, \
                 relaxation {:?}, flagged {flagged:.1?}%",
                error / oracle.error,
                fit.lambda / oracle.lambda,
                fit.blocks,
                fit.relaxation,
            );
        }
        let converged = fit.converged();
        trials.push(Trial { error, oracle: oracle.error, seconds, flagged, converged });
    }
    Ok(trials.into_iter().min_by(|a, b| a.error.total_cmp(&b.error)).ok_or("the grid is empty")?)
}

/// Prints the oracle's median error in each cell beside the independent one.
pub fn oracle_table(options: &Options, cells: Vec<Cell>) -> Result<()> {
    println!("| cell | oracle | independent | ratio |\n|---|--:|--:|--:|");
    for cell in options.select(cells)? {
        let error = |seed| Ok(Oracle::cached(&cell, &cell.scenario.generate(seed)?)?.error);
        let ours = median(&options.seeds(SEEDS).map(error).collect::<Result<Vec<_>>>()?, None)?;
        let theirs = cell.reference.unwrap_or(f64::NAN);
        println!("| {:<44} | {ours:.3} | {theirs:.3} | {:.2} |", cell.to_string(), ours / theirs);
    }
    Ok(())
}
