//! The default fit: a high-breakdown start, then an efficient refit.

mod appeal;
mod crowds;
mod directions;
mod influence;
mod label_noise;
mod pilot;
mod sample;
mod tails;
mod verdict;

use momfit_median::Blocks;

use influence::LeftOut;
use pilot::Pilot;
use sample::Sample;
use verdict::{Judge, Verdict};

use crate::tuning::Search;
use crate::{Error, Estimate, Estimator, Profile, Scaling, Settings, Task};

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    static KNOBS: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    let knobs = KNOBS.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    knobs.iter().find(|knob| knob.0 == name).map_or(default, |knob| knob.1)
}

/// The most times that lambda is chosen. It is chosen again when its fit changes which rows are
/// trusted, as it does under noisy labels.
const MAX_TUNINGS: usize = 3;

/// The partitions behind each row's depth.
const DEPTH_PARTITIONS: usize = 16;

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
        let t0 = std::time::Instant::now();
        task.report("scaling", 0, 1)?;
        let profile = Profile::new(task)?;
        let sample = Sample::new(task, &profile);
        let mut judge = Judge::new(task, profile.leverages());
        let of_sample =
            sample.as_ref().map(|sample| Judge::new(&sample.task(task), &sample.leverages));
        let small = of_sample.as_ref().unwrap_or(&judge);
        let t1 = t0.elapsed();
        let pilot = screen(small, &profile)?;
        let t2 = t0.elapsed();
        let tuned = tune(&Judge { cleared: pilot.cleared.clone(), ..small.clone() }, &pilot)?;
        let growth = task.rows() as f64 / small.task.rows() as f64;
        if sample.is_none() {
            judge.cleared = pilot.cleared;
        }
        let t3 = t0.elapsed();
        let mut estimate = refit(&judge, tuned, growth)?;
        if let Some(sample) = &sample {
            estimate.held_out.iter_mut().for_each(|(row, _)| *row = sample.origin(*row));
        }
        estimate.blocks = pilot.blocks;
        if knob("TIME", 0.0) > 0.0 {
            eprintln!(
                "profile {t1:?} pilots {:?} tune {:?} refit {:?}",
                t2 - t1,
                t3 - t2,
                t0.elapsed() - t3
            );
        }
        Ok(estimate)
    }
}

/// Runs the pilots. They only judge rows, so they scale the columns whatever the user has set.
fn screen(judge: &Judge<'_>, profile: &Profile) -> Result<Pilot, Error> {
    let settings = Settings { standardize: true, ..judge.task.settings.clone() };
    let task = Task { settings: &settings, ..judge.task };
    let scaling = profile.scaling(&task);
    let design = scaling.apply(task.design);
    let pilot = pilot::best(&Judge::new(&Task { design: &*design, ..task }, judge.leverages))?;
    Ok(Pilot { fit: scaling.restore(&pilot.fit), ..pilot })
}

/// Cross-validates on the trusted rows, until the fit that results trusts the same rows.
fn tune(judge: &Judge<'_>, pilot: &Pilot) -> Result<Tuned, Error> {
    let (mut fit, mut verdict, mut tunings) = (pilot.fit.clone(), pilot.verdict.clone(), 0);
    loop {
        let (weights, loss) =
            (judge.weights(&verdict)?, judge.task.loss_at(judge.loss_scale(&verdict)));
        let task = Task { weights: &weights, loss: &*loss, ..judge.task };
        let (scaling, variances) = Scaling::standard(&task)?;
        let design = scaling.apply(task.design);
        let task = Task { design: &*design, ..task };
        let search = Search::relaxed(&task, &scaling.adopt(&fit), &variances)?;
        let mut left_out = LeftOut::new(&task, &search.fit, verdict.scale);
        if task.classifies() {
            // A label near the boundary also sways which columns are chosen, which only folds undo.
            search.held_out.iter().for_each(|&(row, u)| left_out.predictions[row] = u);
        }
        let old =
            std::mem::replace(&mut verdict, judge.verdict(&left_out, Some(pilot.verdict.scale))?);
        tunings += 1;
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "  tuned: scale {} -> {} support {} delta {}",
                old.scale,
                verdict.scale,
                search.fit.support().len(),
                judge.loss_scale(&verdict) / verdict.scale * 1.345
            );
        }
        if tunings == knob("TUNINGS", MAX_TUNINGS as f64) as usize || judge.agree(&old, &verdict) {
            return Ok(Tuned { scaling, search, verdict });
        }
        fit = scaling.restore(&search.fit);
    }
}

/// The last, tight fit on all trusted rows, which are `growth` times those it was tuned on.
fn refit(judge: &Judge<'_>, tuned: Tuned, growth: f64) -> Result<Estimate, Error> {
    let design = tuned.scaling.apply(judge.task.design);
    let task = Task { design: &*design, ..judge.task };
    let verdict = match growth > 1.0 {
        true => judge.verdict(&LeftOut::unseen(&task, &tuned.search.fit), None)?,
        false => tuned.verdict,
    };
    let (weights, loss_scale) = (judge.weights(&verdict)?, judge.loss_scale(&verdict));
    let task = Task { weights: &weights, loss: &*task.loss_at(loss_scale), ..task };
    let mut estimate = tuned.search.finish(&task, growth)?;

    let verdict = match task.classifies() {
        true => verdict,
        false => judge.verdict(
            &LeftOut::new(&task, &estimate.solution.coefficients, verdict.scale),
            Some(verdict.scale),
        )?,
    };
    estimate.depths = Some(depths(&judge.task, &verdict)?);
    estimate.scores = Some((verdict.scale, verdict.scores));
    estimate.loss_scale = loss_scale;
    Ok(estimate.unscale(&tuned.scaling))
}

/// How often each row's block is central in its squared outlier score.
fn depths(task: &Task<'_>, verdict: &Verdict) -> Result<Vec<f64>, Error> {
    let mut blocks = Blocks::weighted(task.weights, task.rows().div_ceil(3), task.settings.seed)?;
    let squares: Vec<f64> = verdict.scores.iter().map(|score| score * score).collect();
    Ok(blocks.depth(&squares, 0.35, DEPTH_PARTITIONS)?)
}
