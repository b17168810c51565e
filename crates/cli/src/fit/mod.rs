//! `momfit fit`.

mod analysis;
mod facts;
mod groups;
mod inputs;
mod json;
mod roles;
mod scores;
mod settings;
mod summary;

use std::io::Write;
use std::path::PathBuf;

use momfit::Folds;
use momfit_table::{Table, Target};

pub use self::analysis::{Analysis, Term};
use self::groups::GroupArgs;
use self::inputs::Inputs;
use self::roles::RoleArgs;
pub use self::settings::SettingArgs;
use crate::failure::{Failure, Result};
use crate::input::{self, DialectArgs};
use crate::notes::{tell, warn};
use crate::output::{Output, Outputs};
use crate::progress::Bar;
use crate::report;

const EXAMPLES: &str = "\
Examples:
  momfit fit houses.csv --target price
  momfit fit houses.csv --target price --fill-missing --report report.html --out model.json
  momfit fit patients.tsv --target outcome --drop 'note_*' --unpenalized age,sex
  momfit fit houses.csv --target price --penalty group --group width,depth
  momfit fit houses.csv --target price --quantile 0.9 --json
  momfit fit reviews.svm.gz --penalty slope

Whatever is not set is chosen from the data.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A CSV, TSV or svmlight file, which may be gzipped, or - for standard input
    data: PathBuf,
    #[command(flatten)]
    roles: RoleArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    settings: SettingArgs,
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    dialect: DialectArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Save the model, for `momfit predict`
    #[arg(long, short, value_name = "MODEL.json")]
    out: Option<PathBuf>,
    /// Write a report as one HTML page
    #[arg(long, value_name = "REPORT.html")]
    report: Option<PathBuf>,
    /// Write every row's prediction and outlier score
    #[arg(long, value_name = "SCORES.csv")]
    scores: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = [args.data.as_path()];
    let mut outputs = Outputs::sparing(&inputs);
    let mut claim =
        |path: &Option<PathBuf>| path.as_deref().map(|path| outputs.claim(path)).transpose();
    let [model, page, scores] =
        [claim(&args.outputs.out)?, claim(&args.outputs.report)?, claim(&args.outputs.scores)?];
    let printed =
        [&model, &page, &scores].into_iter().flatten().filter(|output| output.is_stdout()).count();
    if printed + usize::from(args.outputs.json) > 1 {
        return Err(Failure::usage("only one output can go to standard output"));
    }

    let mut settings = args.settings.settings(args.groups.has_groups())?;
    let table = read(args)?;
    tell(&table.notices);
    args.settings.suit_target(&mut settings, matches!(table.target, Target::Labels { .. }));
    args.groups.apply(&mut settings, &table.columns)?;
    settings.folds = table.folds.clone().map_or(settings.folds, Folds::Labels);

    let inputs = Inputs::new(&table)?;
    let analysis = Analysis::new(&inputs, &settings, &input::name(&args.data))?;
    if let Some(fit) = analysis.fits.iter().find(|fit| !fit.converged()) {
        warn(format_args!("the fit did not converge: it {}", fit.status));
    }

    // All the slow work comes before any file is replaced, so that Ctrl-C leaves them as they were.
    let html = page.as_ref().map(|_| report::page(&analysis)).transpose()?.unwrap_or_default();
    let summary =
        if args.outputs.json { json::render(&analysis)? } else { summary::render(&analysis)? };
    let write_text = |text: &str, sink: &mut dyn Write| Ok(sink.write_all(text.as_bytes())?);
    let mut writes: [(Option<Output>, Content); 4] = [
        (scores, &|sink| scores::write(sink, &analysis)),
        (page, &|sink| write_text(&html, sink)),
        (model, &|sink| write_text(&(analysis.model.to_json() + "\n"), sink)),
        ((printed == 0).then(Output::stdout), &|sink| write_text(&summary, sink)),
    ];
    // Standard output comes last, so that a closed pipe costs no file.
    writes.sort_by_key(|(output, _)| output.as_ref().is_some_and(Output::is_stdout));
    writes.iter().try_for_each(|(output, content)| {
        output.as_ref().map_or(Ok(()), |output| output.write(content))
    })
}

/// Writes one of the outputs.
type Content<'a> = &'a dyn Fn(&mut dyn Write) -> Result<()>;

fn read(args: &Args) -> Result<Table> {
    let bar = Bar::new("reading");
    let roles = args.roles.roles(args.settings.task(), !args.settings.has_intercept());
    Table::read(input::open(&args.data, &bar)?, &args.dialect.dialect(), &roles)
        .map_err(|error| Failure::from(error).about(&args.data))
}
