//! The laws of losses.

mod duality;
mod shape;
mod subject;

use momfit_loss::Loss;

use crate::violation::Verdict;
use subject::Subject;

/// Two predictions of ordinary size, and a target that the loss accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// The prediction that every law uses.
    pub u: f64,
    /// A second prediction, for the laws that need two.
    pub v: f64,
    /// The target.
    pub y: f64,
}

/// One input to the laws of losses.
#[derive(Clone, Debug, PartialEq)]
pub struct LossCase {
    /// The rows.
    pub rows: Vec<Row>,
    /// The step of the prox.
    pub step: f64,
    /// A huge prediction, tried with both signs.
    pub margin: f64,
}

/// What every [`Loss`] obeys, up to rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LossLaw {
    /// Each method overwrites all of its output, and each entry depends on its own row alone.
    #[error("each output depends on its own row alone")]
    RowByRow,
    /// `first_bad_target` finds the first target that is not finite, and a loss for labels takes
    /// both -1 and 1.
    #[error("first_bad_target refuses what is not finite, and takes both labels")]
    Targets,
    /// The value is finite and at least 0.
    #[error("the value is finite and at least 0")]
    NonNegative,
    /// The value at a midpoint is at most the mean of the values at the ends.
    #[error("convexity")]
    Convexity,
    /// The derivative lies between the differences of the value to the left and to the right.
    #[error("the derivative agrees with differences of the value")]
    Derivative,
    /// The derivative of a smooth loss does not jump.
    #[error("a loss that says is_smooth has no kink")]
    Smoothness,
    /// The curvature agrees with differences of the derivative, and is constant if the loss says
    /// that it is quadratic. One that says it is V-shaped bends at the target alone.
    #[error(
        "the curvature agrees with differences of the derivative, is_quadratic and is_v_shaped"
    )]
    Curvature,
    /// The derivative keeps within the Lipschitz bound.
    #[error("the derivative keeps within the Lipschitz bound")]
    Lipschitz,
    /// `z` is the prox of `u` exactly when `(u - z) / step` is a subgradient at `z`.
    #[error("the prox certificate: z = prox(u) has the subgradient (u - z) / step")]
    Prox,
    /// The conjugate at the slope `s` of `u` is `s u - loss(u)`, and elsewhere it agrees with the
    /// default.
    #[error("the conjugate meets Fenchel's equality, and agrees with the default")]
    Conjugate,
    /// A probability lies from 0 to 1, rises with the prediction, and matches its log-odds.
    #[error("a probability is from 0 to 1, rises with the prediction, and matches its log-odds")]
    Probability,
    /// Values, derivatives and curvatures stay finite and convex at huge margins: up to 1e150, and
    /// beyond it for a loss with a Lipschitz bound.
    #[error("the loss is finite at huge margins")]
    HugeMargins,
}

impl LossLaw {
    /// Every law, the most basic first.
    pub const ALL: [Self; 12] = [
        Self::RowByRow,
        Self::Targets,
        Self::NonNegative,
        Self::Convexity,
        Self::Derivative,
        Self::Smoothness,
        Self::Curvature,
        Self::Lipschitz,
        Self::Prox,
        Self::Conjugate,
        Self::Probability,
        Self::HugeMargins,
    ];

    pub(crate) fn check(self, loss: &dyn Loss, case: &LossCase, tolerance: f64) -> Verdict {
        let law = match self {
            Self::RowByRow => return subject::row_by_row(loss, case, tolerance),
            Self::Targets => shape::targets,
            Self::NonNegative => shape::non_negative,
            Self::Convexity => shape::convexity,
            Self::Derivative => shape::derivative,
            Self::Smoothness => shape::smoothness,
            Self::Curvature => shape::curvature,
            Self::Lipschitz => shape::lipschitz,
            Self::Prox => duality::prox,
            Self::Conjugate => duality::conjugate,
            Self::Probability => shape::probability,
            Self::HugeMargins => shape::huge_margins,
        };
        let LossCase { step, margin, .. } = *case;
        case.rows.iter().try_for_each(|&Row { u, v, y }| {
            law(&Subject { loss, y, step, margin, tolerance }, u, v)
        })
    }
}
