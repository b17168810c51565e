//! `momfit reproduce`: the simulations of Chinot, Lecué and Lerasle (JMLR 21, 2020, section 7).

mod figures;
mod study;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use clap::builder::RangedU64ValueParser;
use momfit_sim::Scenario;
use rayon::prelude::*;

use self::study::{FRAMEWORKS, MODELS, Outcome};
use crate::failure::{Failure, Result};
use crate::notes::note;
use crate::output::{Output, Outputs};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the eight figures and numbers.csv
    #[arg(long, short, value_name = "FOLDER", default_value = "reproduction")]
    out: PathBuf,
    /// The seed of the data
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of rows
    #[arg(long, short = 'n', default_value_t = Scenario::default().n, value_parser = at_least(50))]
    rows: usize,
    /// The number of columns
    #[arg(long, short = 'p', default_value_t = Scenario::default().p, value_parser = at_least(1))]
    columns: usize,
    /// The iterations of the two published algorithms
    #[arg(long, default_value_t = 1500, value_parser = at_least(4))]
    iterations: usize,
    /// Give them constant steps chosen by MOM cross-validation, as the paper does, in place of a
    /// line search; it takes several times as long
    #[arg(long)]
    constant_steps: bool,
}

fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..)
}

pub fn run(args: &Args) -> Result<()> {
    fs::create_dir_all(&args.out).map_err(|error| Failure::from(error).writing(&args.out))?;
    let mut outputs = Outputs::sparing(&[]);
    let mut claim = |name: &str| outputs.claim(&args.out.join(name));
    let names = MODELS
        .iter()
        .flat_map(|model| (1..=FRAMEWORKS.len()).map(|k| format!("{}-{k}.svg", model.name)));
    let figure_files = names.map(|name| claim(&name)).collect::<Result<Vec<_>>>()?;
    let numbers_file = claim("numbers.csv")?;

    let outcomes = run_experiments(args)?;
    let figure_of =
        |outcome: &Outcome| (outcome.experiment.model.name, outcome.experiment.framework);
    for (file, outcomes) in
        figure_files.iter().zip(outcomes.chunk_by(|a, b| figure_of(a) == figure_of(b)))
    {
        file.write_all(figures::figure(outcomes, args.iterations))?;
    }
    numbers_file.write_all(figures::numbers(&outcomes))?;
    Output::stdout().write_all(figures::table(&outcomes))?;
    note(format!("wrote {} figures and numbers.csv to {}", figure_files.len(), args.out.display()));
    Ok(())
}

fn run_experiments(args: &Args) -> Result<Vec<Outcome>> {
    let experiments = study::experiments(args);
    let (bar, done, total) = (Bar::new("reproducing"), AtomicU64::new(0), experiments.len() as u64);
    let run = |experiment: study::Experiment| {
        let outcome = experiment.run(args);
        bar.set(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        outcome
    };
    experiments.into_par_iter().with_max_len(1).map(run).collect()
}
