//! Every data row's prediction and outlier score, as CSV.

use std::io::Write;

use momfit_table::Target;

use super::Analysis;
use crate::failure::Result;
use crate::prediction::Predictions;
use crate::text::cell;

/// Writes one row for each data row of the file. Those that the fit left out have empty cells.
pub fn write(sink: &mut dyn Write, analysis: &Analysis) -> Result<()> {
    let (table, predictions) = (analysis.table, Predictions::new(&analysis.model));
    writeln!(sink, "row,line,observed,{},score,outlier", predictions.header())?;
    let mut left_out = table.left_out.iter().peekable();
    for row in 0..=analysis.rows() {
        let place = table.places.get(row);
        while let Some(gap) = left_out.next_if(|gap| place.is_none_or(|place| *gap < place)) {
            write!(sink, "{},{},", gap.row, gap.line)?;
            predictions.write(sink, None)?;
            writeln!(sink, ",,")?;
        }
        let Some(place) = place else { break };
        write!(sink, "{},{},", place.row, place.line)?;
        match &table.target {
            Target::Numbers(targets) => write!(sink, "{:?}", targets[row])?,
            Target::Labels { classes, indices } => {
                write!(sink, "{}", cell(&classes[indices[row]]))?
            }
        }
        predictions.write(sink, Some(&analysis.decisions(row)))?;
        writeln!(sink, ",{:?},{}", analysis.score(row), analysis.is_flagged(row))?;
    }
    Ok(())
}
