//! The description of a problem, and its generation.

use std::fmt;
use std::str::FromStr;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::names::named_enum;
use crate::{Base, Corruption, Dataset, SimError, Structure, structure};

/// The most cells in a data set: 8 GB of them.
const MAX_CELLS: usize = 1_000_000_000;

named_enum! {
    /// The kind of target.
    "task" Task {
        /// `x . t + noise`.
        Regression = "regression",
        /// The sign of that, -1 or 1.
        Classification = "classification",
    }
}

/// A family of problems, one for each seed.
///
/// It parses from and displays as its name, such as `t2+spike10`, which covers `base` and
/// `corruption`. The other fields default to sparse regression with `n = 1000`, `p = 400`, `s = 30`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenario {
    /// The law of the clean rows.
    pub base: Base,
    /// What spoils rows, and what percentage of them.
    pub corruption: Option<(Corruption, f64)>,
    /// The kind of target.
    pub task: Task,
    /// The shape of the truth.
    pub structure: Structure,
    /// The number of rows.
    pub n: usize,
    /// The number of columns.
    pub p: usize,
    /// The number of non-zeros of a [`Structure::Sparse`] truth.
    pub s: usize,
}

/// Each part has its own random stream, so that scenarios which differ in one part share the rest.
enum Stream {
    Truth,
    Rows,
    Corruption,
    Holdout,
}

impl Scenario {
    /// Draws the problem of this seed.
    pub fn generate(&self, seed: u64) -> Result<Dataset, SimError> {
        self.draw(seed, Stream::Rows)
    }

    /// Draws `n` new clean rows with the truth of this seed, to test predictions on.
    pub fn holdout(&self, seed: u64, n: usize) -> Result<Dataset, SimError> {
        Self { n, corruption: None, ..*self }.draw(seed, Stream::Holdout)
    }

    /// The number of corrupted rows.
    pub fn outliers(&self) -> usize {
        // The margin keeps a product such as 0.3% of 1000 from rounding down to 2.
        self.corruption.map_or(0, |(_, percent)| (self.n as f64 * percent / 100.0 + 1e-6) as usize)
    }

    /// The error of an estimate: [`Dataset::error`], or [`Dataset::direction_error`] for labels.
    pub fn error(&self, data: &Dataset, coefficients: &[f64]) -> f64 {
        match self.task {
            Task::Regression => data.error(coefficients),
            Task::Classification => data.direction_error(coefficients),
        }
    }

    fn draw(&self, seed: u64, rows: Stream) -> Result<Dataset, SimError> {
        self.check()?;
        let rng = |stream: Stream| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(stream as u64);
            rng
        };
        let groups = structure::groups(self.p);
        let truth = self.structure.draw(&groups, self.s, &mut rng(Stream::Truth));
        let mut data = self.base.draw(self.n, truth, groups, &mut rng(rows));
        if let Some((corruption, _)) = self.corruption {
            corruption.apply(&mut data, self.outliers(), &mut rng(Stream::Corruption));
        }
        if self.task == Task::Classification {
            data.y.iter_mut().for_each(|y| *y = if *y > 0.0 { 1.0 } else { -1.0 });
        }
        Ok(data)
    }

    fn check(&self) -> Result<(), SimError> {
        let within = |name, value: f64, low: usize, high: usize| {
            let fits = (low as f64..=high as f64).contains(&value);
            fits.then_some(()).ok_or(SimError::Range { name, value, low, high })
        };
        within("the number of columns", self.p as f64, 1, MAX_CELLS)?;
        within("the number of rows", self.n as f64, 1, MAX_CELLS / self.p)?;
        if self.structure == Structure::Sparse {
            within("the number of non-zeros", self.s as f64, 1, self.p)?;
        }
        let percent = self.corruption.map_or(0.0, |(_, percent)| percent);
        within("the percentage of corrupted rows", percent, 0, 100)
    }
}

impl Default for Scenario {
    fn default() -> Self {
        let (task, structure) = (Task::Regression, Structure::Sparse);
        Self { base: Base::Gauss, corruption: None, task, structure, n: 1000, p: 400, s: 30 }
    }
}

impl FromStr for Scenario {
    type Err = SimError;

    fn from_str(name: &str) -> Result<Self, SimError> {
        let Some((base, suffix)) = name.split_once('+') else {
            return Ok(Self { base: name.parse()?, ..Self::default() });
        };
        let percent = suffix.trim_start_matches(char::is_alphabetic);
        let kind = suffix[..suffix.len() - percent.len()].parse()?;
        let percent = percent.parse().map_err(|_| SimError::NoPercent(suffix.to_owned()))?;
        Ok(Self { base: base.parse()?, corruption: Some((kind, percent)), ..Self::default() })
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.corruption {
            Some((kind, percent)) => f.pad(&format!("{}+{kind}{percent}", self.base)),
            None => self.base.fmt(f),
        }
    }
}
