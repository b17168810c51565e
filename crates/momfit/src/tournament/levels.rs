//! The hierarchy of sparsity levels, and the radii of each.
//!
//! The theory fixes how the radii grow and leaves their constants open. Ours are calibrated on
//! simulated problems, for the winner's error over that of the best player in the pool.

use momfit_norm::Norm;

use super::phases::Level;

/// The referee's radius, as a share of the rate `sigma sqrt(s log(e p / s) / N)`.
const RADIUS: f64 = 0.5;
/// The radius in the norm, as a share of the norm of an `s`-sparse error at that rate.
const NORM_RADIUS: f64 = 0.5;
/// Lambda, as a share of the squared rate over that norm.
const LAMBDA: f64 = 0.03;
/// The allowance of a home match, as a share of the squared rate.
const ALLOWANCE: f64 = 0.5;

/// What the rules depend on.
pub(super) struct Conditions {
    /// The noise scale, sigma.
    pub scale: f64,
    /// The loss's derivative over the residual, on a typical row.
    pub curvature: f64,
    /// The lambda that noise alone reaches on one part of the rows.
    pub lambda0: f64,
    /// The rows of one part, N.
    pub rows: usize,
    /// The fewest blocks that survive the outliers.
    pub blocks: usize,
    /// The most that the rows allow.
    pub most_blocks: usize,
}

/// The levels on `p` columns, from the least sparse down.
///
/// A norm that selects single columns, as L1 and SLOPE do, has one for each `s = p, p/2, ... 1` that
/// the rows can resolve. Any other has one level.
pub(super) fn hierarchy(norm: &dyn Norm, p: usize, conditions: &Conditions) -> Vec<Level> {
    let halves = std::iter::successors(Some(p), |&s| (s > 1).then(|| s.div_ceil(2)));
    let sparse = |s: usize| {
        let dimension = s as f64 * (1.0 + (p as f64 / s as f64).ln());
        // An error of length 1 on s columns has the norm sqrt(s) under L1, and sqrt(s log(e p / s))
        // under SLOPE. Asking the norm gives both named cases, whatever their weights.
        let mut error = vec![0.0; p];
        (0..s).for_each(|k| error[k * p / s] = 1.0 / (s as f64).sqrt());
        let stretch = norm.value(&error);
        (dimension <= conditions.rows as f64 && stretch > 0.0)
            .then(|| conditions.level(Some(s), dimension, conditions.rate(dimension) * stretch))
    };
    let levels: Vec<Level> = match p > 0 && selects_columns(norm, p) {
        true => halves.filter_map(sparse).collect(),
        false => Vec::new(),
    };
    if !levels.is_empty() {
        return levels;
    }
    let dimension = conditions.blocks as f64;
    let size = conditions.curvature * conditions.rate(dimension).powi(2) / conditions.lambda0;
    vec![conditions.level(None, dimension, size)]
}

impl Conditions {
    fn rate(&self, dimension: f64) -> f64 {
        self.scale * (dimension / self.rows as f64).sqrt()
    }

    /// The level whose errors have this `dimension`, and this `size` in the norm.
    fn level(&self, sparsity: Option<usize>, dimension: f64, size: f64) -> Level {
        let rate = self.rate(dimension);
        let excess_loss = self.curvature * rate * rate;
        Level {
            sparsity,
            blocks: (dimension.ceil() as usize).max(self.blocks).min(self.most_blocks),
            radius: RADIUS * rate,
            norm_radius: NORM_RADIUS * size,
            lambda: if size > 0.0 { LAMBDA * excess_loss / size } else { 0.0 },
            allowance: ALLOWANCE * excess_loss,
        }
    }
}

fn selects_columns(norm: &dyn Norm, p: usize) -> bool {
    let is_flat = || norm.face(&vec![1.0; p]).is_some_and(|face| face.bends.is_empty());
    !norm.shares_scale() && norm.restrict(&[]).is_some() && is_flat()
}

#[cfg(test)]
mod tests {
    use momfit_norm::{L1, Slope, TotalVariation};

    use super::*;

    const CONDITIONS: Conditions = Conditions {
        scale: 2.0,
        curvature: 1.0,
        lambda0: 0.5,
        rows: 100,
        blocks: 12,
        most_blocks: 100,
    };

    #[test]
    fn lasso_has_the_levels_that_its_rows_resolve() {
        // s log(e 256 / s) is 98.5 at s = 32, and 152.7 at s = 64.
        let levels = hierarchy(&L1::default(), 256, &CONDITIONS);
        let shape: Vec<_> =
            levels.iter().map(|level| (level.sparsity.unwrap(), level.blocks)).collect();
        assert_eq!(shape, [(32, 99), (16, 61), (8, 36), (4, 21), (2, 12), (1, 12)]);
        let rho = 2.0 * 32.0 * ((1.0 + 8f64.ln()) / 100.0).sqrt();
        assert!((levels[0].norm_radius / (NORM_RADIUS * rho) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn slope_has_the_wider_radius_and_other_norms_one_level() {
        let last = *hierarchy(&Slope::new(256), 256, &CONDITIONS).last().unwrap();
        let rho = 2.0 * (1.0 + 256f64.ln()) / 10.0;
        assert!((last.norm_radius / (NORM_RADIUS * rho) - 1.0).abs() < 1e-12);
        let levels = hierarchy(&TotalVariation::anchored(), 256, &CONDITIONS);
        assert_eq!((levels.len(), levels[0].sparsity, levels[0].blocks), (1, None, 12));
    }
}
