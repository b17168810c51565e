//! The laws of norms.

mod face;
mod prox;
mod restriction;
mod subject;
mod sweep;
mod value;

use momfit_norm::Norm;

use crate::violation::Verdict;
use subject::Subject;

/// One input to the laws of norms. Its three vectors have one length, which the norm accepts.
#[derive(Clone, Debug, PartialEq)]
pub struct NormCase {
    /// The vector that every law uses. Its largest entry is of ordinary size.
    pub x: Vec<f64>,
    /// A second vector, for the laws that need two.
    pub y: Vec<f64>,
    /// The columns that a restriction keeps, and that carry data in a sweep.
    pub kept: Vec<bool>,
    /// The step of the prox, and the lambda of a sweep.
    pub step: f64,
    /// The factor that takes `x` and `step` to an extreme size.
    pub scale: f64,
}

/// What every [`Norm`] obeys, up to rounding. A law of an optional method holds if the method is
/// not offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NormLaw {
    /// The value is finite, at least 0, and 0 at the origin. The prox is finite.
    #[error("the value is finite and at least 0, and the prox is finite")]
    Defined,
    /// `value(c x) = |c| value(x)`.
    #[error("homogeneity: value(c x) = |c| value(x)")]
    Homogeneity,
    /// `value(x + y) <= value(x) + value(y)`.
    #[error("the triangle inequality")]
    Triangle,
    /// A norm that says so has the same value whatever the signs of the entries.
    #[error("a norm that says ignores_signs keeps its value when signs change")]
    Signs,
    /// The null space is an orthonormal basis of all the vectors whose value is 0.
    #[error("null_space is an orthonormal basis of the vectors of value 0")]
    NullSpace,
    /// `z` is the prox of `x` exactly when `dual(x - z) <= step`, `x - z` is orthogonal to the
    /// null space, and `<x - z, z> = step * value(z)`.
    #[error(
        "the prox certificate: z = prox(x) has dual(x - z) <= step and <x - z, z> = step value(z)"
    )]
    ProxCertificate,
    /// No point near the prox has a lower objective.
    #[error("no point near the prox does better")]
    ProxMinimal,
    /// `|prox(x) - prox(y)|^2 <= <prox(x) - prox(y), x - y>`.
    #[error("the prox is firmly non-expansive")]
    FirmlyNonExpansive,
    /// The derivative of the prox agrees with its differences, wherever those show no kink.
    #[error("prox_derivative agrees with differences of the prox")]
    ProxDerivative,
    /// The dual norm agrees with the default, which uses only the value and the prox, and bounds
    /// inner products.
    #[error("dual agrees with the default, and bounds inner products")]
    Dual,
    /// The face has an orthogonal basis that spans the point and the null space, and its formula
    /// gives the value everywhere within its walls.
    #[error("the face's formula gives the value within its walls")]
    Face,
    /// The absolute values of the terms sum to the value.
    #[error("the terms sum to the value")]
    Terms,
    /// A sweep tells the model of each move and never raises the objective, and repeated sweeps
    /// reach the minimum, whether or not the model offers a rough `block` of second derivatives.
    #[error("sweeps descend to the minimum")]
    Sweep,
    /// A restriction has the value of the vector filled up with zeros, can be restricted again,
    /// and obeys every law itself.
    #[error("a restriction is the same norm on fewer columns")]
    Restriction,
    /// The value, the prox and the dual norm scale with their inputs, however large or small.
    #[error("value, prox and dual hold at extreme scales")]
    ExtremeScales,
}

impl NormLaw {
    /// Every law, the most basic first.
    pub const ALL: [Self; 15] = [
        Self::Defined,
        Self::Homogeneity,
        Self::Triangle,
        Self::Signs,
        Self::NullSpace,
        Self::ProxCertificate,
        Self::ProxMinimal,
        Self::FirmlyNonExpansive,
        Self::ProxDerivative,
        Self::Dual,
        Self::Face,
        Self::Terms,
        Self::Sweep,
        Self::Restriction,
        Self::ExtremeScales,
    ];

    pub(crate) fn check(self, norm: &dyn Norm, case: &NormCase, tolerance: f64) -> Verdict {
        let law = match self {
            Self::Defined => value::defined,
            Self::Homogeneity => value::homogeneity,
            Self::Triangle => value::triangle,
            Self::Signs => value::signs,
            Self::NullSpace => value::null_space,
            Self::ProxCertificate => prox::certificate,
            Self::ProxMinimal => prox::minimal,
            Self::FirmlyNonExpansive => prox::firmly_non_expansive,
            Self::ProxDerivative => prox::derivative,
            Self::Dual => value::dual,
            Self::Face => face::formula,
            Self::Terms => value::terms,
            Self::Sweep => sweep::descends,
            Self::Restriction => restriction::agrees,
            Self::ExtremeScales => value::extreme_scales,
        };
        law(&Subject::new(norm, case.x.len(), tolerance), case)
    }
}
