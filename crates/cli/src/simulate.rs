//! `momfit simulate`: a synthetic data set and its truth.

use std::io::Write;
use std::path::PathBuf;

use momfit_sim::{Dataset, Scenario, SimError, Structure, Task};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::output::Outputs;

const SCENARIOS: &str = "\
A scenario is a base, then optionally +, a corruption and its percentage of the rows.

Bases:
  gauss       Gaussian columns and noise (the paper's framework 1)
  t2noise     Student(2) noise (framework 2)
  t2design    Student(2) columns (framework 3)
  t2          both; with +spike it is framework 4
  cauchy      Cauchy noise
  ar          neighbouring columns have correlation 0.7
  rare        three rare indicators have large effects
  imbalanced  5% of the targets are positive

Corruptions:
  spike       every cell is 1e5 and the target is 1
  shift       the target is far too high
  flip        the target has the wrong sign
  lever       a wide row that follows the opposite model
  cell        one cell is 1000 times too large
  cluster     near-copies of one row with a wrong target

Example:
  momfit simulate t2+spike10 --out data.csv --truth truth.json
  momfit fit data.csv --target y";

#[derive(clap::Args)]
#[command(after_help = SCENARIOS)]
pub struct Args {
    /// The law of the rows and what spoils them, such as gauss or t2+spike10
    #[arg(default_value = "gauss")]
    scenario: Scenario,
    /// Where to write the CSV, with columns x1, x2, ... and y
    #[arg(long, short, value_name = "DATA.csv", default_value = "-")]
    out: PathBuf,
    /// Where to write the truth [default: DATA.truth.json, unless the data go to standard output]
    #[arg(long, value_name = "TRUTH.json")]
    truth: Option<PathBuf>,
    /// regression, or classification with the labels -1 and 1
    #[arg(long, default_value_t = Scenario::default().task)]
    task: Task,
    /// The true coefficients: sparse, group (5 of 30 groups) or steps (8 jumps)
    #[arg(long, default_value_t = Scenario::default().structure)]
    structure: Structure,
    /// The number of rows
    #[arg(long, short = 'n', default_value_t = Scenario::default().n)]
    rows: usize,
    /// The number of columns
    #[arg(long, short = 'p', default_value_t = Scenario::default().p)]
    columns: usize,
    /// The non-zeros of a sparse truth [default: 30, or half of the columns if that is fewer]
    #[arg(long, short = 's')]
    non_zeros: Option<usize>,
    /// The seed; the same one gives the same file
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl From<SimError> for Failure {
    fn from(error: SimError) -> Self {
        Self::usage(error)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut outputs = Outputs::sparing(&[]);
    let out = outputs.claim(&args.out)?;
    let is_file = !out.is_stdout() && (args.out.is_file() || !args.out.exists());
    let beside = is_file.then(|| args.out.with_extension("truth.json"));
    let truth_out = args.truth.clone().or(beside).map(|path| outputs.claim(&path)).transpose()?;
    if out.is_stdout() && truth_out.as_ref().is_some_and(|truth| truth.is_stdout()) {
        return Err(Failure::usage("the data and the truth cannot both go to standard output"));
    }

    let (n, p, task, structure) = (args.rows, args.columns, args.task, args.structure);
    let s = args.non_zeros.unwrap_or(args.scenario.s.min(p.div_ceil(2)));
    let scenario = Scenario { n, p, s, task, structure, ..args.scenario };
    let data = scenario.generate(args.seed)?;
    out.write(|sink| write_rows(&data, sink))?;
    truth_out
        .map_or(Ok(()), |out| out.write_all(format!("{:#}\n", truth(&scenario, args.seed, &data))))
}

fn name(column: usize) -> String {
    format!("x{}", column + 1)
}

fn write_rows(data: &Dataset, sink: &mut dyn Write) -> Result<()> {
    writeln!(sink, "{},y", (0..data.p).map(name).collect::<Vec<_>>().join(","))?;
    for (row, y) in data.y.iter().enumerate() {
        data.x[row..].iter().step_by(data.n).try_for_each(|cell| write!(sink, "{cell},"))?;
        writeln!(sink, "{y}")?;
    }
    Ok(())
}

/// It has the keys of `momfit fit --json`, so that the two can be compared.
fn truth(scenario: &Scenario, seed: u64, data: &Dataset) -> serde_json::Value {
    let coefficients: serde_json::Map<_, _> =
        (0..data.p).map(|j| (name(j), json!(data.truth[j]))).collect();
    let groups: serde_json::Map<_, _> =
        (0..data.p).map(|j| (name(j), json!(data.groups[j] + 1))).collect();
    json!({
        "scenario": scenario.to_string(),
        "task": scenario.task.name(),
        "structure": scenario.structure.name(),
        "seed": seed,
        "intercept": data.intercept,
        "coefficients": coefficients,
        "groups": groups,
        "outlier_rows": (1..=data.n).filter(|row| data.corrupted[row - 1]).collect::<Vec<_>>(),
    })
}
