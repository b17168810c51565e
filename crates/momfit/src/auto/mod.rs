//! The default fit: a high-breakdown start, then an efficient refit.

mod appeal;
mod atom;
mod crowds;
mod directions;
mod fade;
mod grounds;
mod influence;
mod label_noise;
mod merits;
mod mixture;
mod pilot;
mod rare;
mod run;
mod sample;
mod slope_test;
mod strays;
mod tails;
mod verdict;
mod weights;

use momfit_median::Blocks;
use momfit_solve::Minmax;

use influence::{LeftOut, needs_folds};
use pilot::Pilot;
use sample::Sample;
use verdict::{Judge, Verdict};

use crate::tuning::Search;
use crate::{Error, Estimate, Estimator, OUTLIER_SCORE, Profile, Scaling, Settings, Task};

/// The most times that lambda is chosen. It is chosen again when its fit changes which rows are
/// trusted, as it does under noisy labels.
const MAX_TUNINGS: usize = 4;

/// Depths are taken over at least this many blocks an outlier, so that the central ones are clean,
/// and at least a third as many as there are rows, so that a block says something of each row in it.
const BLOCKS_AN_OUTLIER: usize = 4;

/// Each row's depth comes from this many series of that many partitions.
const DEPTH_SERIES: u64 = 4;
const DEPTH_PARTITIONS: usize = 4;

/// The default fit, which needs no tuning.
///
/// Minmax MOM pilots find the rows that the bulk of the data vouches for. Cross-validation on those
/// rows then chooses lambda, and how much of its shrinkage to undo.
#[derive(Clone, Copy, Debug, Default)]
pub struct Auto;

/// A choice of lambda and relaxation, and a loose fit with it.
struct Tuned {
    scaling: Scaling,
    search: Search,
    verdict: Verdict,
}

impl Estimator for Auto {
    fn estimate(&self, task: &Task<'_>) -> Result<Estimate, Error> {
        task.report("scaling", 0, 1)?;
        let profile = Profile::new(task)?;
        // A huge table is screened and tuned on a sample, and only refitted on all rows.
        let sample = Sample::new(task, &profile);
        let small = sample.as_ref().map_or(*task, |sample| sample.task(task));
        let pilot = screen(&small, sample.as_ref(), &profile)?;
        let (blocks, tail, leverages) = (pilot.blocks, pilot.tail, profile.into_leverages());
        let sampled = sample.as_ref().map_or(&leverages, |sample| &sample.leverages);
        let tuned = tune(&Judge::new(&small, sampled, tail), pilot)?;
        let mut estimate = match atom::constant(task, tuned.search.validation.as_ref())? {
            Some(constant) => constant,
            None => refit(&Judge::new(task, &leverages, tail), tuned, small.rows())?,
        };
        if let Some(sample) = &sample {
            estimate.held_out.iter_mut().for_each(|(row, _)| *row = sample.origin(*row));
        }
        estimate.depths =
            estimate.scores.as_ref().map(|(_, scores)| depths(task, scores)).transpose()?;
        estimate.blocks = blocks;
        Ok(estimate)
    }
}

/// Runs the pilots. They only judge rows, so they scale the columns whatever the user has set.
fn screen(task: &Task<'_>, sample: Option<&Sample>, profile: &Profile) -> Result<Pilot, Error> {
    task.report("screening the rows", 0, 1)?;
    let settings = Settings { standardize: true, ..task.settings.clone() };
    let task = Task { settings: &settings, ..*task };
    let scaling = profile.scaling(&task);
    let design = scaling.apply(task.design);
    let leverages = sample.map_or(profile.leverages(), |sample| &sample.leverages);
    let judge = Judge::new(&Task { design: &*design, ..task }, leverages, 0.0);
    let pilot = pilot::best(&judge, !profile.witnesses().is_empty())?;
    Ok(Pilot { fit: scaling.restore(&pilot.fit), ..pilot })
}

/// Cross-validates on the trusted rows, until the fit that results trusts the same rows.
fn tune(judge: &Judge<'_>, pilot: Pilot) -> Result<Tuned, Error> {
    let Pilot { mut fit, mut verdict, spared, barred, .. } = pilot;
    let bar = |verdict: &mut Verdict| barred.iter().for_each(|&row| verdict.trust[row] = 0.0);
    bar(&mut verdict);
    let (held, mut tunings) = (verdict.scale, 0);
    loop {
        let (weights, loss) =
            (judge.weights(&verdict), judge.task.loss_at(judge.loss_scale(&verdict)));
        let task = Task { weights: &weights, loss: &*loss, ..judge.task };
        let (scaling, variances) = Scaling::standard(&task)?;
        let design = scaling.apply(task.design);
        let task = Task { design: &*design, ..task };
        let search = Search::relaxed(&task, &scaling.convert(fit), &variances, &spared)?;
        let mut left_out = LeftOut::new(&task, &search.fit, verdict.scale);
        if needs_folds(&task, &search.fit) {
            search.held_out.iter().for_each(|&(row, u)| left_out.predictions[row] = u);
        }
        let old = std::mem::replace(&mut verdict, judge.verdict(&left_out, Some(held))?);
        bar(&mut verdict);
        tunings += 1;
        if tunings == MAX_TUNINGS || judge.agree(&old, &verdict) {
            return Ok(Tuned { scaling, search, verdict });
        }
        fit = scaling.restore(&search.fit);
    }
}

/// The last, tight fit on all trusted rows. It was tuned on `tuned_rows` rows.
fn refit(judge: &Judge<'_>, tuned: Tuned, tuned_rows: usize) -> Result<Estimate, Error> {
    let growth = judge.task.rows() as f64 / tuned_rows as f64;
    let design = tuned.scaling.apply(judge.task.design);
    let task = Task { design: &*design, ..judge.task };
    let verdict = match growth > 1.0 {
        true => judge.verdict(&LeftOut::unseen(&task, &tuned.search.fit), None)?,
        false => tuned.verdict,
    };
    let (weights, loss_scale) = (judge.weights(&verdict), judge.loss_scale(&verdict));
    let task = Task { weights: &weights, loss: &*task.loss_at(loss_scale), ..task };
    let mut estimate = tuned.search.finish(&task, growth)?;

    let fit = &estimate.solution.coefficients;
    let verdict = match needs_folds(&task, fit) {
        true => verdict,
        false => judge.verdict(&LeftOut::new(&task, fit, verdict.scale), Some(verdict.scale))?,
    };
    estimate.scores = Some((verdict.scale, judge.final_scores(verdict)));
    estimate.loss_scale = loss_scale;
    Ok(estimate.unscale(&tuned.scaling))
}

/// How often each row's block is central in its squared outlier score.
fn depths(task: &Task<'_>, scores: &[f64]) -> Result<Vec<f64>, Error> {
    let outliers =
        scores.iter().zip(task.weights).filter(|&(&s, &w)| s > OUTLIER_SCORE && w > 0.0).count();
    let count = (BLOCKS_AN_OUTLIER * outliers).clamp(task.rows().div_ceil(3), task.rows());
    let squares: Vec<f64> = scores.iter().map(|score| score * score).collect();
    let series = task.map(0..DEPTH_SERIES, |series| {
        let mut blocks = Blocks::weighted(task.weights, count, task.settings.seed ^ series)?;
        Ok(blocks.depth(&squares, Minmax::new(count).band, DEPTH_PARTITIONS)?)
    })?;
    let depth = |row: usize| series.iter().map(|depths| depths[row]).sum::<f64>();
    Ok((0..scores.len()).map(|row| depth(row) / DEPTH_SERIES as f64).collect())
}
