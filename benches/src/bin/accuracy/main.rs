//! Measures how far estimates lie from the truth, as a ratio to an oracle that knows the outliers.
//!
//! ```text
//! cargo run --release -p momfit-benches --bin accuracy -- [SUITE] [--only WORDS] [--seeds N]
//! ```

mod cells;
mod oracle;
mod ratios;
mod tails;

use std::ops::Range;

use clap::{Parser, ValueEnum};
use momfit::solve::Dense;
use momfit::solve::faer::MatRef;
use momfit::{Data, Fit, Fitter, LossKind, Method, Penalty, Settings};
use momfit_sim::{Dataset, Task};

use cells::Cell;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Every scenario, with nothing set but the penalty.
    Standard,
    /// Regression with 30% of the rows corrupted.
    Heavy,
    /// Regression with 10% to 45% of the rows corrupted.
    Breakdown,
    /// The oracle's errors beside those of an independent implementation.
    Oracle,
    /// Minmax MOM at the best lambda of a grid, for the paper's four estimators.
    Minmax,
    /// The tournament under squared loss, with 5% of gross outliers.
    Tournament,
    /// The tournament's error quantiles beside cross-validated ERM's, under Student(2) noise.
    Tails,
}

/// Prints accuracy tables in Markdown. The oracle's results are kept in target/oracle/.
#[derive(Parser)]
struct Options {
    #[arg(value_enum, default_value = "standard")]
    suite: Suite,
    /// Only the cells whose name has all these words, as in "regression l1 1000x400 gauss+flip10".
    /// A word that starts or ends with * may be part of a longer one. Repeat to add more cells.
    #[arg(long)]
    only: Vec<String>,
    /// The number of problems a cell [default: 10, and 200 for tails].
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
    /// The method, where the suite does not fix it [default: auto, and mom for minmax].
    #[arg(long)]
    method: Option<Method>,
    /// The threads of one fit.
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Print each seed's result to standard error.
    #[arg(long)]
    verbose: bool,
}

impl Options {
    fn seeds(&self, usual: u64) -> Range<u64> {
        self.first_seed..self.first_seed + self.seeds.unwrap_or(usual)
    }

    fn select(&self, mut cells: Vec<Cell>) -> Result<Vec<Cell>> {
        let has = |name: &str, wanted: &str| match wanted.trim_matches('*') {
            part if part != wanted => name.contains(part),
            whole => name.split(' ').any(|word| word == whole),
        };
        let matches = |name: &str, words: &String| words.split_whitespace().all(|w| has(name, w));
        if !self.only.is_empty() {
            cells.retain(|cell| self.only.iter().any(|words| matches(&cell.to_string(), words)));
        }
        if cells.is_empty() { Err("no cell matches --only".into()) } else { Ok(cells) }
    }

    fn fit(&self, data: &Dataset, settings: Settings) -> Result<Fit> {
        let settings = Settings { threads: Some(self.threads), ..settings };
        Ok(Fitter::new(&settings).fit(Data::new(&design(data), &data.y))?)
    }
}

fn design(data: &Dataset) -> Dense<'_> {
    Dense::new(MatRef::from_column_major_slice(&data.x, data.n, data.p))
}

fn main() -> Result<()> {
    let options = Options::parse();
    let default_fit = |cells| {
        let method = options.method.unwrap_or_default();
        ratios::table(&options, cells, &|cell, data, _| {
            vec![Settings { method, ..cell.settings(data) }]
        })
    };
    match options.suite {
        Suite::Standard => default_fit(cells::standard()),
        Suite::Heavy => default_fit(cells::heavy()),
        Suite::Breakdown => default_fit(cells::breakdown()),
        Suite::Oracle => ratios::oracle_table(&options, cells::standard()),
        Suite::Minmax => ratios::table(&options, cells::paper(), &|cell, data, oracle| {
            let outliers = cell.scenario.outliers();
            let blocks = Some(if outliers == 0 { 11 } else { outliers * 5 / 2 });
            let method = options.method.unwrap_or(Method::Mom);
            let lambdas = (-5..=2).map(|k| Some(oracle.lambda * 2f64.powf(f64::from(k) / 2.0)));
            lambdas
                .map(|lambda| Settings { method, blocks, lambda, ..cell.settings(data) })
                .collect()
        }),
        Suite::Tournament => {
            let names = ["t2noise+spike5", "t2noise+shift5", "t2noise+lever5", "t2noise+cell5"];
            let cells = [Penalty::L1, Penalty::Slope]
                .map(|penalty| names.map(|name| Cell::new(Task::Regression, penalty, name)));
            let (method, loss) = (Method::Tournament, LossKind::Squared);
            ratios::table(&options, cells.concat(), &|cell, data, _| {
                vec![Settings { method, loss, ..cell.settings(data) }]
            })
        }
        Suite::Tails => tails::table(&options),
    }
}
