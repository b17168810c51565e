//! Large effects of columns that few rows have.
//!
//! Under a loss with a bounded pull, ten rows pull on their column no harder than chance does,
//! however large their residuals. So a pilot may miss an effect and blame its rows, or take up a
//! column whose rows happen to be outliers. A [`SlopeTest`] tells the two apart.

use momfit_solve::Coefficients;

use super::pilot::Pilot;
use super::run::Run;
use super::slope_test::{Entry, SlopeTest};
use super::verdict::Judge;
use crate::rows::product;
use crate::scan::{Keeps, scan};
use crate::tuning::Parts;
use crate::{Error, OUTLIER_SCORE, Task};

/// A column is rare up to this many entries, and a quarter of the rows. With more, its pull stands
/// out among any number of columns.
const RARE: usize = 100;

/// The log of the odds at which an effect is believed, or disbelieved.
const ODDS: f64 = 1.0;

/// The most searches. A later one finds what other effects had hidden, by sharing its rows or by
/// making large residuals common.
const MAX_SEARCHES: usize = 5;

/// The pilot that spares the rare columns whose effect is clear, and has none that only explains
/// outliers away. `task` and `strength` are the pilots'.
pub(super) fn review(
    judge: &Judge<'_>,
    task: Task<'_>,
    strength: f64,
    mut pilot: Pilot,
) -> Result<Pilot, Error> {
    if !(task.classifies() || task.has_plain_residuals()) {
        return Ok(pilot);
    }
    for _ in 0..MAX_SEARCHES {
        let Some(fit) = search(judge, &mut pilot)? else { break };
        let norm = pilot.spared.norm(&task)?;
        let task = Task { norm: norm.as_deref().unwrap_or(task.norm), ..task };
        let start = judge.usable(product(task.weights, &pilot.verdict.trust), task.weights);
        let mut run = Run::new(judge, task, strength, Some(fit))?;
        // A norm that cannot spare a column would shrink it away again. Its rows are now trusted,
        // so the tuning will go as far down the path as they need.
        pilot.verdict = match Parts::exist(task.norm) {
            true => run.concentrate(&start)?,
            false => run.verdict(&start)?,
        };
        pilot.fit = run.fit;
    }
    Ok(pilot)
}

/// Tests the rare columns that are not yet spared, and spares those that pass. Returns the fit
/// with the slopes that the tests call for, unless they call for no change.
fn search(judge: &Judge<'_>, pilot: &mut Pilot) -> Result<Option<Coefficients>, Error> {
    let mut test = SlopeTest::new(judge, &pilot.fit, &pilot.verdict);
    let (suspects, columns) = suspects(&judge.task, &test, pilot)?;
    let (mut fit, mut is_changed) = (pilot.fit.clone(), false);
    let selects = Parts::exist(judge.task.norm);
    for (j, entries) in suspects {
        // Before its rows are seen, a column is as likely to matter as the others have proved.
        let prior = ((pilot.spared.count() + 1) as f64 / columns as f64).ln();
        let (evidence, best) = test.best_slope(&entries, fit.slopes[j]);
        let excuses = |&(_, x): &Entry| (fit.slopes[j] * x).abs() > OUTLIER_SCORE * test.scale();
        let slope = if evidence + prior > ODDS {
            pilot.spared.insert(j);
            best
        } else if evidence + prior < -ODDS && selects && entries.iter().any(excuses) {
            0.0
        } else {
            continue;
        };
        test.add(&entries, slope - fit.slopes[j]);
        (fit.slopes[j], is_changed) = (slope, true);
    }
    Ok(is_changed.then_some(fit))
}

/// A column, and its entries.
type Suspect = (usize, Vec<Entry>);

/// What some columns show.
#[derive(Default)]
struct Findings {
    rare: usize,
    /// With the evidence for each.
    suspects: Vec<(f64, Suspect)>,
    /// Room for a column.
    entries: Vec<Entry>,
}

/// The rare columns that are in the pilot's fit or may belong there, and the number of all rare
/// ones. Columns that share rows compete for them, so the clearest come first.
fn suspects(
    task: &Task<'_>,
    test: &SlopeTest<'_>,
    pilot: &Pilot,
) -> Result<(Vec<Suspect>, usize), Error> {
    let most = RARE.min(task.rows() / 4);
    let pieces =
        scan(task.design, Some(task), Keeps::Findings, Findings::default, |found, j, column| {
            let Findings { rare, suspects, entries } = found;
            entries.clear();
            let counted = column.entries().filter(|&(i, x)| x != 0.0 && task.weights[i] > 0.0);
            entries.extend(counted.take(most + 1));
            if !(2..=most).contains(&entries.len()) {
                return;
            }
            *rare += 1;
            let slope = pilot.fit.slopes[j];
            if !pilot.spared.contains(j) && (slope != 0.0 || test.ceiling(entries) > ODDS) {
                let (evidence, _) = test.best_slope(entries, slope);
                if slope != 0.0 || evidence > ODDS {
                    suspects.push((evidence, (j, entries.clone())));
                }
            }
        })?;
    let rare = pieces.iter().map(|piece| piece.rare).sum();
    let mut suspects: Vec<_> = pieces.into_iter().flat_map(|piece| piece.suspects).collect();
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok((suspects.into_iter().map(|suspect| suspect.1).collect(), rare))
}
