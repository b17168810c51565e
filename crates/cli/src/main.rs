//! The `momfit` command: a thin front that reads files, calls the library and writes what it says.

mod failure;
mod fit;
mod input;
mod notes;
mod output;
mod plot;
mod predict;
mod prediction;
mod progress;
mod report;
mod reproduce;
mod saved;
mod simulate;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  momfit fit houses.csv --target price
  momfit fit houses.csv --target price --report report.html --out model.json
  momfit predict model.json new-houses.csv

Exit codes: 0 success, 1 a file could not be opened or written, 2 bad usage, 3 bad data,
130 interrupted.";

/// Sparse linear models that need no tuning and survive outliers.
#[derive(Parser)]
#[command(name = "momfit", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Fit a model to a file, and name the rows that do not fit it
    Fit(Box<fit::Args>),
    /// Predict each row of a file with a saved model
    Predict(predict::Args),
    /// Write a synthetic data set and its truth
    Simulate(simulate::Args),
    /// Rerun the simulations of Chinot, Lecué and Lerasle, and draw their figures
    Reproduce(reproduce::Args),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(momfit completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    output::clean_up_on_interrupt();
    run(command).map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Fit(args) => fit::run(&args),
        Command::Predict(args) => predict::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Reproduce(args) => reproduce::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "momfit", &mut script);
            output::Output::stdout().write_all(script)
        }
    }
}
