//! The laws of the clean rows.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Open01, StandardNormal};

use crate::Dataset;
use crate::names::named_enum;

/// The correlation of neighbouring columns in [`Base::Ar`].
const CORRELATION: f64 = 0.7;
/// In [`Base::Rare`]: how many columns are indicators, how often each is 1, and the factor on
/// their coefficients.
const RARE_COLUMNS: usize = 3;
const RARE_SHARE: f64 = 0.04;
const RARE_EFFECT: f64 = 15.0;
/// The share of targets below 0 in [`Base::Imbalanced`].
const NEGATIVE_SHARE: f64 = 0.95;

named_enum! {
    /// The law of the columns and of the noise. Whatever a variant does not name is standard
    /// Gaussian and independent.
    "scenario" Base {
        /// All Gaussian.
        Gauss = "gauss",
        /// Student(2) noise.
        T2Noise = "t2noise",
        /// Cauchy noise.
        Cauchy = "cauchy",
        /// Student(2) columns.
        T2Design = "t2design",
        /// Student(2) columns and noise.
        T2 = "t2",
        /// Neighbouring columns have correlation 0.7.
        Ar = "ar",
        /// Three true columns are indicators, 1 in 4% of the rows, with effects 15 times the usual.
        Rare = "rare",
        /// An intercept leaves 5% of the targets positive.
        Imbalanced = "imbalanced",
    }
}

impl Base {
    /// Draws `n` clean rows with real targets.
    pub(crate) fn draw(
        self,
        n: usize,
        mut truth: Vec<f64>,
        groups: Vec<usize>,
        rng: &mut ChaCha8Rng,
    ) -> Dataset {
        let p = truth.len();
        let (cell, noise): (Law, Law) = match self {
            Self::T2Noise => (gauss, student2),
            Self::Cauchy => (gauss, cauchy),
            Self::T2Design => (student2, gauss),
            Self::T2 => (student2, student2),
            Self::Gauss | Self::Ar | Self::Rare | Self::Imbalanced => (gauss, gauss),
        };
        let mut x: Vec<f64> = (0..n * p).map(|_| cell(rng)).collect();
        if self == Self::Ar {
            let fresh = (1.0 - CORRELATION * CORRELATION).sqrt();
            (n..n * p).for_each(|k| x[k] = CORRELATION * x[k - n] + fresh * x[k]);
        }
        if self == Self::Rare {
            let active = x.chunks_mut(n).zip(&mut truth).filter(|(_, effect)| **effect != 0.0);
            for (column, effect) in active.take(RARE_COLUMNS) {
                column.fill_with(|| f64::from(rng.random_bool(RARE_SHARE)));
                *effect *= RARE_EFFECT;
            }
        }
        let corrupted = vec![false; n];
        let mut data = Dataset { n, p, x, y: Vec::new(), truth, intercept: 0.0, corrupted, groups };
        data.y = data.predict(&data.truth, 0.0).into_iter().map(|u| u + noise(rng)).collect();
        if self == Self::Imbalanced {
            let rank = ((n - 1) as f64 * NEGATIVE_SHARE) as usize;
            data.intercept = -*data.y.clone().select_nth_unstable_by(rank, f64::total_cmp).1;
            data.y.iter_mut().for_each(|y| *y += data.intercept);
        }
        data
    }
}

type Law = fn(&mut ChaCha8Rng) -> f64;

pub(crate) fn gauss(rng: &mut ChaCha8Rng) -> f64 {
    rng.sample(StandardNormal)
}

/// By the quantile function, which has a closed form at 2 degrees of freedom.
fn student2(rng: &mut ChaCha8Rng) -> f64 {
    let level: f64 = rng.sample(Open01);
    (2.0 * level - 1.0) / (2.0 * level * (1.0 - level)).sqrt()
}

fn cauchy(rng: &mut ChaCha8Rng) -> f64 {
    (std::f64::consts::PI * (rng.sample::<f64, _>(Open01) - 0.5)).tan()
}
