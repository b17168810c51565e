//! From names to the objects that they stand for.

use momfit_loss::{Absolute, Hinge, Huber, Logistic, Loss, Quantile, Squared};
use momfit_norm::{Fused, Group, L1, L2, Norm, Nuclear, Slope, SparseGroup, TotalVariation};

use super::{LossKind, Method, Penalty, Settings, SlopeSequence};
use crate::{Auto, Erm, Estimator, Mom, MomGda, SettingError, Tournament};

impl Method {
    /// The estimator of this name.
    pub fn estimator(self) -> &'static dyn Estimator {
        match self {
            Self::Auto => &Auto,
            Self::Mom => &Mom,
            Self::MomGda => &MomGda,
            Self::Tournament => &Tournament,
            Self::Erm => &Erm,
        }
    }
}

impl Settings {
    /// The loss. An unset `delta` is that for residuals of scale 1.
    pub fn build_loss(&self) -> Result<Box<dyn Loss>, SettingError> {
        self.loss_in_units_of(1.0)
    }

    /// The loss for targets that have been divided by `unit`.
    pub(crate) fn loss_in_units_of(&self, unit: f64) -> Result<Box<dyn Loss>, SettingError> {
        let rescale = |delta: f64| (delta / unit).clamp(f64::MIN_POSITIVE, f64::MAX);
        Ok(match self.loss {
            LossKind::Huber => {
                Box::new(Huber::new(self.delta.map_or(Huber::EFFICIENT_DELTA, rescale))?)
            }
            LossKind::Squared => Box::new(Squared),
            LossKind::Absolute => Box::new(Absolute),
            LossKind::Quantile => Box::new(Quantile::new(self.quantile)?),
            LossKind::Logistic => Box::new(Logistic),
            LossKind::Hinge => Box::new(Hinge),
        })
    }

    /// The norm on `p` coefficients.
    pub fn build_norm(&self, p: usize) -> Result<Box<dyn Norm>, SettingError> {
        let (penalty, weights) = (self.penalty, self.penalty_weights.as_deref());
        let norm: Box<dyn Norm> = match (penalty, weights) {
            (Penalty::L1, None) => Box::new(L1::default()),
            (Penalty::L1, Some(weights)) => Box::new(L1::weighted(weights)?),
            (Penalty::Slope, None) => Box::new(match self.slope_sequence {
                SlopeSequence::Log => Slope::new(p),
                SlopeSequence::BenjaminiHochberg { rate } => Slope::benjamini_hochberg(p, rate)?,
                SlopeSequence::Oscar { step } => Slope::oscar(p, 1.0, step)?,
            }),
            (Penalty::Slope, Some(weights)) => Box::new(Slope::weighted(weights)?),
            (Penalty::Group, _) => Box::new(self.group_norm()?),
            (Penalty::SparseGroup, _) => {
                Box::new(SparseGroup::new(self.group_norm()?, self.l1_ratio)?)
            }
            (_, Some(_)) => return Err(SettingError::Unweighted { penalty }),
            (Penalty::Tv, None) => Box::new(TotalVariation::anchored()),
            (Penalty::TvFree, None) => Box::new(TotalVariation::free()),
            (Penalty::Fused, None) => Box::new(Fused::new(p, self.l1_ratio)?),
            (Penalty::L2, None) => Box::new(L2),
            (Penalty::Nuclear, None) => {
                let missing = SettingError::Missing { penalty, setting: "shape" };
                let (rows, columns) = self.shape.ok_or(missing)?;
                Box::new(Nuclear::new(rows, columns))
            }
        };
        norm.check(p)?;
        Ok(norm)
    }

    fn group_norm(&self) -> Result<Group, SettingError> {
        let missing = SettingError::Missing { penalty: self.penalty, setting: "groups" };
        let groups = Group::new(self.groups.as_deref().ok_or(missing)?);
        Ok(match self.penalty_weights.as_deref() {
            Some(weights) => groups.with_weights(weights)?,
            None => groups,
        })
    }
}
