//! Whether a fit that takes distrusted rows in serves the rows better than one that leaves them out.

use momfit_median::{mad, median};

use super::grounds::{ALIGNED, Ground};
use super::pilot::Pilot;
use crate::mom::parameters;
use crate::rows::{finite, mean, present, product};
use crate::validation::mean_and_error;
use crate::{Error, Task};

/// The share by which the mean absolute error must fall. Taking in rows that merely disagree with
/// the bulk lowers it by a few hundredths at most.
const BENEFIT: f64 = 0.05;

/// The strict fit is scored on rows that were chosen for suiting it. That flatters it by about the
/// error of this many rows.
const FLATTERY: f64 = 10.0;

/// The flattery fades out by this many rows. Beyond, it would mostly let in a loose cluster.
const AMPLE_ROWS: f64 = 200.0;

/// A fit relieves the rows that it takes in if it cuts their error by this share.
const RELIEF: f64 = 0.3;

/// It is cheap if it adds to the bulk's error less than this share of a constant's error there.
const COST: f64 = 0.06;

/// A fit is close to some rows if it has less than this share of a constant's error on them.
const CLOSE: f64 = 0.5;

/// Without this relief, the lenient fit gets no allowance for the flattery.
const LEAST_RELIEF: f64 = 0.15;

/// This relief is enough in itself, where the bulk has no objection.
const UNOPPOSED_RELIEF: f64 = 0.6;

/// Chance explains a rise in the bulk's log-error of up to this over its number of rows, and one
/// more for each of the strict fit's first [`PARAMETERS`].
const CHANCE: f64 = 6.0;

/// See [`CHANCE`]. Without a limit, a large fit could be bent unnoticed.
const PARAMETERS: usize = 12;

/// A fit with up to this many times a constant's error can be tuned to match the constant.
const NEAR_CONSTANT: f64 = 1.1;

/// Rows are spread if their predictions vary by this share of a constant's error on the bulk.
const SPREAD: f64 = 0.4;

/// A lenient fit beside the strict one.
pub(super) struct Merits<'a> {
    /// Its weights take in the rows that are heard.
    task: Task<'a>,
    strict: &'a Pilot,
    /// Those of the lenient fit.
    misfits: &'a [f64],
    /// The weights of the rows that it takes in.
    taken: Vec<f64>,
    bulk_rows: f64,
    all: Errors,
    bulk: Errors,
    tail: Errors,
}

/// The mean absolute error on some rows.
struct Errors {
    strict: f64,
    lenient: f64,
    /// That of the median of all rows.
    constant: f64,
}

impl<'a> Merits<'a> {
    pub fn new(task: Task<'a>, strict: &'a Pilot, misfits: &'a [f64]) -> Result<Self, Error> {
        let Task { targets, weights, .. } = task;
        let level = median(targets, Some(weights))?;
        let errors = |weights| Errors {
            strict: mean(strict.verdict.misfits.iter().copied(), weights),
            lenient: mean(misfits.iter().copied(), weights),
            constant: mean(targets.iter().map(|y| (y - level).abs()), weights),
        };
        let kept = product(weights, &strict.verdict.trust);
        let taken: Vec<f64> = weights.iter().zip(&kept).map(|(all, kept)| all - kept).collect();
        let (all, bulk, tail) = (errors(weights), errors(&kept), errors(&taken));
        let bulk_rows = present(weights).into_iter().map(|row| strict.verdict.trust[row]).sum();
        Ok(Self { task, strict, misfits, taken, bulk_rows, all, bulk, tail })
    }

    /// Whether the lenient fit wins an appeal on this ground.
    pub fn uphold(&self, ground: Ground) -> bool {
        let Self { all, bulk, tail, .. } = self;
        let scarcity = 1.0 / self.task.rows() as f64 - 1.0 / AMPLE_ROWS;
        let allowance = match self.is_wide() {
            // On wide data any refit suits the bulk a little better, whatever rows it takes in.
            true => (bulk.lenient - bulk.strict).min(0.0),
            false if self.relieves(LEAST_RELIEF) => FLATTERY * scarcity.max(0.0) * all.strict,
            false => 0.0,
        };
        let gains = all.lenient - allowance < (1.0 - BENEFIT) * all.strict;
        if !gains || self.extends_the_relation() {
            return gains;
        }
        let (gain, error) = self.gain();
        if gain + allowance <= error {
            return false;
        }
        if self.is_unopposed() && self.relieves(UNOPPOSED_RELIEF) {
            return true;
        }
        // Wild rows also gain, from a fit that merely shrinks. But it still predicts them worse
        // than a constant does, and what it gains on them the bulk pays for.
        let is_cheap = self.is_cheap();
        match ground {
            Ground::Tail => {
                (tail.lenient < tail.constant && (is_cheap || self.keeps_a_relation()))
                    || (is_cheap && self.relieves(RELIEF))
            }
            Ground::Plateau => true,
            Ground::Numbers => {
                (is_cheap || (all.lenient < CLOSE * all.constant && self.keeps_a_relation()))
                    && self.tells_apart().unwrap_or(false)
            }
            Ground::Alignment => false,
        }
    }

    /// Whether the rows are the far end of the bulk's relation. The strict fit, which never saw
    /// them, then predicts them better than a constant, and the lenient one better still.
    fn extends_the_relation(&self) -> bool {
        let Errors { strict, constant, .. } = self.tail;
        !self.is_wide()
            && strict < ALIGNED * constant
            && self.relieves(RELIEF)
            && (self.is_unopposed()
                || (self.is_cheap() && strict < CLOSE * constant)
                || (self.keeps_a_relation() && self.are_spread()))
    }

    fn is_cheap(&self) -> bool {
        self.bulk.lenient - self.bulk.strict < COST * self.bulk.constant
    }

    /// Whether chance explains what the lenient fit costs the bulk.
    fn is_unopposed(&self) -> bool {
        let Errors { strict, lenient, constant } = self.bulk;
        let reachable =
            if lenient < NEAR_CONSTANT * constant { lenient.min(constant) } else { lenient };
        let chance = CHANCE + parameters(&self.strict.fit).min(PARAMETERS) as f64;
        !self.is_wide() && self.bulk_rows * (reachable / strict).ln() < chance
    }

    fn relieves(&self, share: f64) -> bool {
        self.tail.lenient < (1.0 - share) * self.tail.strict
    }

    /// Whether the lenient fit still predicts the bulk. A narrow bulk is measured against all rows.
    fn keeps_a_relation(&self) -> bool {
        self.bulk.lenient < self.bulk.constant.max(CLOSE * self.all.constant)
    }

    /// Whether the strict fit's predictions of the rows differ by more than noise, and about as
    /// the bulk's targets do. Those of a cluster do not.
    fn are_spread(&self) -> bool {
        let predictions = self.strict.fit.predict(self.task.design).into_iter().map(finite);
        mad(&Vec::from_iter(predictions), Some(&self.taken))
            .is_ok_and(|spread| spread > self.strict.verdict.scale.max(SPREAD * self.bulk.constant))
    }

    /// Whether the lenient fit predicts the rows better than their own median does, on average and
    /// for the typical row. A cluster is one point however many rows it has, and cannot pass.
    fn tells_apart(&self) -> Result<bool, Error> {
        let (targets, weights) = (self.task.targets, Some(&self.taken[..]));
        let level = median(targets, weights)?;
        let own: Vec<f64> = targets.iter().map(|y| (y - level).abs()).collect();
        Ok(median(self.misfits, weights)? < median(&own, weights)?
            && self.tail.lenient < mean(own, &self.taken))
    }

    /// The fall in the mean absolute error, and its standard error.
    fn gain(&self) -> (f64, f64) {
        let (weights, strict) = (self.task.weights, &self.strict.verdict.misfits);
        let gain = |i: usize| weights[i] * (strict[i] - self.misfits[i]);
        mean_and_error(&Vec::from_iter(present(weights).into_iter().map(gain)))
    }

    fn is_wide(&self) -> bool {
        self.task.design.ncols() > self.task.rows()
    }
}
