//! Centring and scaling that is applied as a column is read.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::Column;

/// The map `(x - centre) * factor` of one column.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Affine {
    pub centre: f64,
    pub factor: f64,
}

impl Affine {
    pub const IDENTITY: Self = Self { centre: 0.0, factor: 1.0 };

    /// A finite entry stays finite, so that a weight of 0 always cancels it.
    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        let scaled = (x - self.centre) * self.factor;
        if x.is_finite() { scaled.clamp(f64::MIN, f64::MAX) } else { x }
    }

    /// The mapped column of `n` rows, with every entry stored.
    pub fn fill(self, column: Column<'_>, n: usize) -> Vec<f64> {
        let mut values = vec![self.apply(0.0); n];
        column.entries().for_each(|(i, x)| values[i] = self.apply(x));
        values
    }
}

/// The maps of all columns, and the copies of those that were asked for.
#[derive(Default)]
pub(super) struct Scaling {
    /// Empty for the identity.
    maps: Vec<Affine>,
    copies: OnceLock<Vec<OnceLock<Vec<f64>>>>,
    copying: Mutex<()>,
}

impl Scaling {
    #[inline]
    pub fn of(&self, j: usize) -> Affine {
        self.maps.get(j).copied().unwrap_or(Affine::IDENTITY)
    }

    /// This scaling of `p` columns, followed by another.
    pub fn then(&self, p: usize, centres: &[f64], scales: &[f64]) -> Self {
        assert!(centres.len() == p && scales.len() == p, "one centre and one scale a column");
        let compose = |j: usize| {
            let Affine { centre, factor } = self.of(j);
            let shift = if factor == 0.0 { 0.0 } else { centres[j] / factor };
            Affine { centre: centre + shift, factor: (factor / scales[j]).min(f64::MAX) }
        };
        Self { maps: (0..p).map(compose).collect(), ..Self::default() }
    }

    /// Where the copy of column `j`, of `p`, is kept.
    pub fn copy(&self, j: usize, p: usize) -> &OnceLock<Vec<f64>> {
        &self.copies.get_or_init(|| vec![OnceLock::new(); p])[j]
    }

    /// The right to make copies.
    pub fn lock(&self) -> MutexGuard<'_, ()> {
        self.copying.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
