//! The yardstick: plain ERM that is told the corrupted rows, the noise's scale and the best lambda.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use momfit::Settings;
use momfit::solve::{Control, Design, Problem, ProxNewton, Solver};
use momfit_sim::{Dataset, Task};

use crate::cells::Cell;
use crate::{Result, design};

/// Huber's delta, in noise scales.
const DELTA: f64 = 1.345;
/// The number of lambdas, and the smallest as a share of the largest useful one.
const LAMBDAS: i32 = 40;
const SMALLEST: f64 = 5e-4;
/// Above the largest useful lambda of every scenario.
const NULL_LAMBDA: f64 = 1e9;

/// The oracle's result on one problem.
#[derive(Clone, Copy)]
pub struct Oracle {
    pub error: f64,
    pub lambda: f64,
}

impl Oracle {
    /// Reads the result from `target/oracle/`, or computes it and leaves it there.
    pub fn cached(cell: &Cell, data: &Dataset) -> Result<Self> {
        let clean = data.clean();
        // The key is the clean rows themselves, so no change to a scenario can leave it stale.
        let mut key = DefaultHasher::new();
        cell.family().hash(&mut key);
        clean.x.iter().chain(&clean.y).for_each(|value| value.to_bits().hash(&mut key));
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../target/oracle");
        let file = folder.join(format!("{:016x}.json", key.finish()));
        if let Ok((error, lambda)) = serde_json::from_slice(&fs::read(&file).unwrap_or_default()) {
            return Ok(Self { error, lambda });
        }
        let oracle = Self::compute(cell, &clean)?;
        fs::create_dir_all(folder)?;
        fs::write(file, serde_json::to_vec(&(oracle.error, oracle.lambda))?)?;
        Ok(oracle)
    }

    fn compute(cell: &Cell, clean: &Dataset) -> Result<Self> {
        let signal = clean.predict(&clean.truth, clean.intercept);
        let noise: Vec<f64> = clean.y.iter().zip(signal).map(|(y, signal)| y - signal).collect();
        let delta = DELTA * momfit::median::mad(&noise, None)?;
        let delta = (cell.scenario.task == Task::Regression).then_some(delta);
        let settings = Settings { delta, ..cell.settings(clean) };
        let (loss, norm) = (settings.build_loss()?, settings.build_norm(clean.p)?);
        let design = design(clean);
        let problem = Problem::new(&design, &clean.y, &*loss, &*norm, NULL_LAMBDA);
        let (solver, control) = (ProxNewton, Control::default().with_tolerance(1e-6));

        let null = solver.solve(&problem, None, &control)?.coefficients;
        let (mut slopes, mut gradient) = (vec![0.0; clean.n], vec![0.0; clean.p]);
        loss.derivatives(&null.predict(&design), &clean.y, &mut slopes);
        design.correlate(&slopes, &mut gradient);
        let largest = norm.dual(&gradient) / clean.n as f64;
        let lambda = |k| largest * SMALLEST.powf(f64::from(k) / f64::from(LAMBDAS - 1));
        let lambdas: Vec<f64> = (0..LAMBDAS).map(lambda).collect();

        let path = solver.path(&problem, &lambdas, &control)?;
        let errors = path.iter().map(|fit| cell.scenario.error(clean, &fit.coefficients.slopes));
        let best = errors.zip(lambdas).min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.map(|(error, lambda)| Self { error, lambda }).expect("there are lambdas"))
    }
}
