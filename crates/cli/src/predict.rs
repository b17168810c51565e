//! `momfit predict`.

use std::io::Read;
use std::path::{Path, PathBuf};

use momfit::Model;
use momfit_table::{Expected, Stream};

use crate::failure::{Failure, Result};
use crate::input::{self, DialectArgs};
use crate::notes::tell;
use crate::output::Outputs;
use crate::prediction::{Predictions, decisions};
use crate::progress::Bar;
use crate::saved;
use crate::text::cell;

const EXAMPLES: &str = "\
Examples:
  momfit predict model.json new-houses.csv --keep id --out prices.csv
  zcat houses-*.csv.gz | momfit predict model.json - | head

Each data row gives one row of CSV: its line in the file, and the prediction. That is empty, with a
note that says why, where a value is missing or a category is new.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model that `momfit fit --out` or the Python package saved
    model: PathBuf,
    /// A CSV, TSV or svmlight file with the model's columns in any order, or - for standard input
    data: PathBuf,
    /// Write the predictions here, and not to standard output
    #[arg(long, short, value_name = "FILE.csv", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// Copy these columns, such as an identifier, to the output
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    keep: Vec<String>,
    #[command(flatten)]
    dialect: DialectArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if input::is_standard(&args.model) && input::is_standard(&args.data) {
        return Err(Failure::usage("the model and the data cannot both come from standard input"));
    }
    let output = Outputs::sparing(&[&args.model, &args.data]).claim(&args.out)?;
    let model = load(&args.model)?;
    let columns = saved::columns(&model);
    let expected = columns.as_deref().map_or(Expected::Count(model.width()), Expected::Named);

    let in_data = |error| Failure::from(error).about(&args.data);
    let bar = Bar::new("predicting").unless_among_rows(output.is_stdout());
    let mut stream =
        Stream::open(input::open(&args.data, &bar)?, &args.dialect.dialect(), expected, &args.keep)
            .map_err(in_data)?;
    let predictions = Predictions::new(&model);
    output.write(|sink| {
        write!(sink, "line")?;
        stream.copied_names().iter().try_for_each(|name| write!(sink, ",{}", cell(name)))?;
        writeln!(sink, ",{}", predictions.header())?;
        while let Some(row) = stream.next_row().map_err(in_data)? {
            write!(sink, "{}", row.line)?;
            row.copied.iter().try_for_each(|text| write!(sink, ",{}", cell(text)))?;
            let decisions = row.is_complete.then(|| decisions(&model, row.entries.iter().copied()));
            predictions.write(sink, decisions.as_deref())?;
            writeln!(sink)?;
        }
        Ok(())
    })?;
    let notices = stream.notices();
    drop(stream);
    drop(bar);
    tell(&notices);
    Ok(())
}

fn load(path: &Path) -> Result<Model> {
    let mut json = Vec::new();
    input::open(path, &Bar::new("reading"))?
        .read_to_end(&mut json)
        .map_err(|error| Failure::from(error).about(path))?;
    Model::from_json(json).map_err(|error| Failure::data(error).about(path))
}
