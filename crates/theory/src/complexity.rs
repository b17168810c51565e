//! Local complexities of a norm's ball, by Monte Carlo.

use momfit_norm::Norm;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::TheoryError;
use crate::error::{check_count, check_number};
use crate::support::supremum;

/// The most numbers that the draws may hold together: 8 GiB.
const MAX_ENTRIES: usize = 1 << 30;

/// The relative change at which the search for a fixed point stops.
const SETTLED: f64 = 1e-5;

/// How many random directions to average over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonteCarlo {
    /// The number of draws, at least 2; 200 by default.
    pub draws: usize,
    /// The same seed gives the same draws; 0 by default.
    pub seed: u64,
}

impl Default for MonteCarlo {
    fn default() -> Self {
        Self { draws: 200, seed: 0 }
    }
}

/// A mean over draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error.
    pub standard_error: f64,
}

/// The radii of the set in which the theory places an estimator's error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radii {
    /// The radius in the norm.
    pub rho: f64,
    /// The Euclidean radius.
    pub r: f64,
}

/// The expected supremum of a random linear function over `value(t) <= rho` and `|t| <= r`.
///
/// It keeps its draws, so that its answers are smooth and monotone in the radii.
///
/// ```
/// use momfit_norm::L2;
/// use momfit_theory::{Complexity, MonteCarlo};
///
/// // The width of the unit ball is about sqrt(p), so r sqrt(p) = sqrt(n) r^2 at r = sqrt(p / n).
/// let width = Complexity::gaussian(&L2, 100, MonteCarlo::default())?;
/// let r = width.fixed_point(5.0, 10_000f64.sqrt())?;
/// assert!((r - 0.1).abs() < 0.002);
/// # Ok::<(), momfit_theory::TheoryError>(())
/// ```
pub struct Complexity<'a> {
    norm: &'a dyn Norm,
    draws: Vec<Draw>,
}

/// A random direction `size * unit`, kept at an ordinary size whatever the design's scale.
struct Draw {
    size: f64,
    unit: Vec<f64>,
    dual_of_unit: f64,
}

impl<'a> Complexity<'a> {
    /// The Gaussian mean width `E sup <g, t>`, for `g` standard normal in `p` dimensions.
    pub fn gaussian(
        norm: &'a dyn Norm,
        p: usize,
        monte_carlo: MonteCarlo,
    ) -> Result<Self, TheoryError> {
        Self::draw(norm, p, monte_carlo, |rng, g| g.fill_with(|| rng.sample(StandardNormal)))
    }

    /// The empirical Rademacher complexity `E sup (1 / n) sum e_i <x_i, t>`, for random signs `e`.
    /// `rows` holds the `n` rows `x_i` one after another, each of `p` entries.
    pub fn rademacher(
        norm: &'a dyn Norm,
        rows: &[f64],
        p: usize,
        monte_carlo: MonteCarlo,
    ) -> Result<Self, TheoryError> {
        if p == 0 || !rows.len().is_multiple_of(p) {
            return Err(TheoryError::Shape { entries: rows.len(), columns: p });
        }
        let correlate = |factors: &[f64], out: &mut [f64]| {
            for (row, factor) in rows.chunks(p).zip(factors) {
                out.iter_mut().zip(row).for_each(|(out, x)| *out += factor * x);
            }
        };
        Self::rademacher_by(norm, rows.len() / p, p, correlate, monte_carlo)
    }

    /// The same for an `n` by `p` design stored in any way. `correlate(v, out)` writes `X' v`
    /// into `out`, which starts at zero.
    pub fn rademacher_by(
        norm: &'a dyn Norm,
        n: usize,
        p: usize,
        mut correlate: impl FnMut(&[f64], &mut [f64]),
        monte_carlo: MonteCarlo,
    ) -> Result<Self, TheoryError> {
        check_count("the number of rows", n, 1, MAX_ENTRIES)?;
        let mut factors = vec![0.0; n];
        Self::draw(norm, p, monte_carlo, |rng, g| {
            factors.fill_with(|| if rng.random() { 1.0 } else { -1.0 } / n as f64);
            correlate(&factors, g);
        })
    }

    fn draw(
        norm: &'a dyn Norm,
        p: usize,
        MonteCarlo { draws, seed }: MonteCarlo,
        mut fill: impl FnMut(&mut ChaCha8Rng, &mut [f64]),
    ) -> Result<Self, TheoryError> {
        check_count("the number of columns", p, 0, MAX_ENTRIES / 2)?;
        // A draw takes the room of eight numbers besides its own.
        check_count("draws", draws, 2, MAX_ENTRIES / (p + 8))?;
        norm.check(p)?;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let next = |_| {
            let mut unit = vec![0.0; p];
            fill(&mut rng, &mut unit);
            if let Some(column) = unit.iter().position(|g| !g.is_finite()) {
                return Err(TheoryError::NotFinite { column });
            }
            let size = unit.iter().fold(f64::MIN_POSITIVE, |size, g| size.max(g.abs()));
            unit.iter_mut().for_each(|g| *g /= size);
            Ok(Draw { size, dual_of_unit: norm.dual(&unit), unit })
        };
        Ok(Self { norm, draws: (0..draws).map(next).collect::<Result<_, _>>()? })
    }

    /// The complexity of the norm's ball of radius `rho`, cut by the Euclidean ball of radius `r`.
    /// An infinite `rho` leaves the Euclidean ball whole.
    pub fn at(&self, rho: f64, r: f64) -> Result<Estimate, TheoryError> {
        check_number("rho", "at least 0", rho, rho >= 0.0)?;
        check_number("r", "finite and at least 0", r, r >= 0.0 && r.is_finite())?;
        let one =
            |draw: &Draw| draw.size * supremum(self.norm, &draw.unit, draw.dual_of_unit, rho, r);
        let suprema: Vec<f64> = self.draws.iter().map(one).collect();
        let count = suprema.len() as f64;
        let mean: f64 = suprema.iter().map(|sup| sup / count).sum();
        let spread = suprema.iter().fold(0.0, |spread: f64, sup| spread.hypot(sup - mean));
        Ok(Estimate { mean, standard_error: spread / (count * (count - 1.0)).sqrt() })
    }

    /// The least `r` from which on the complexity at `rho` is at most `factor * r^2`.
    ///
    /// Up to constants, the paper's factor is `sqrt(n)` for a Gaussian mean width, and 1 for a
    /// Rademacher complexity.
    pub fn fixed_point(&self, rho: f64, factor: f64) -> Result<f64, TheoryError> {
        // Start from the fixed point of the uncut Euclidean ball, which is no smaller. The
        // complexity rises, but no faster than `r`, so each round halves the error of `log r`.
        let mut r = self.sparse_fixed_point(f64::INFINITY, factor)?.r;
        loop {
            let next = self.at(rho, r)?.mean.sqrt() / factor.sqrt();
            if next < r * (1.0 - SETTLED) {
                r = next;
            } else {
                return Ok(next);
            }
        }
    }

    /// The radii at which `r` is the [fixed point](Self::fixed_point) of `rho`, and `rho` is
    /// `ratio * r`. With a [sparsity ratio](crate::Structure::sparsity_ratio), `rho` is the radius
    /// that solves the sparsity equation.
    pub fn sparse_fixed_point(&self, ratio: f64, factor: f64) -> Result<Radii, TheoryError> {
        check_number("ratio", "at least 0", ratio, ratio >= 0.0)?;
        check_number("factor", "positive and finite", factor, factor > 0.0 && factor.is_finite())?;
        // Along this ray the complexity is proportional to `r`.
        let r = self.at(ratio, 1.0)?.mean / factor;
        Ok(Radii { rho: if r > 0.0 { ratio * r } else { 0.0 }, r })
    }
}
