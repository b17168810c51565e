//! The [`Norm`] trait.

use crate::{Face, NormError, Quadratic, Vectors};

/// A norm or seminorm on coefficient vectors.
///
/// Only [`value`](Self::value) and [`prox`](Self::prox) are required, and a seminorm must also
/// declare its [`null_space`](Self::null_space). The other methods make solvers faster.
pub trait Norm: Send + Sync {
    /// The norm of `t`.
    fn value(&self, t: &[f64]) -> f64;

    /// Replaces `v` by the `x` that minimizes `step * value(x) + |x - v|^2 / 2`, for `step >= 0`.
    fn prox(&self, v: &mut [f64], step: f64);

    /// The dual norm, `max <g, x>` over `value(x) <= 1`, of `g` projected off the null space.
    fn dual(&self, g: &[f64]) -> f64 {
        crate::dual::from_prox(self, g)
    }

    /// Checks that the norm is defined on `p` coefficients. The other methods may assume so.
    fn check(&self, _p: usize) -> Result<(), NormError> {
        Ok(())
    }

    /// An orthonormal basis of the vectors of length `p` whose value is 0.
    fn null_space(&self, _p: usize) -> Vectors {
        Vectors::default()
    }

    /// Whether it compares coefficients with each other, so that columns must share one scale.
    fn shares_scale(&self) -> bool {
        false
    }

    /// Whether the value never depends on the signs of the coefficients. Solvers can then rule
    /// columns out from a bound on the size of their gradient.
    fn ignores_signs(&self) -> bool {
        false
    }

    /// The norm of the vectors that are zero outside `columns`, as a norm on those entries alone.
    ///
    /// `columns` is increasing and may be empty. A norm whose minimizers are sparse offers this so
    /// that solvers can work on a few columns at a time, and its restrictions offer it too.
    fn restrict(&self, _columns: &[usize]) -> Option<Box<dyn Norm>> {
        None
    }

    /// Lowers `model + lambda * value` by one pass of moves over blocks of `t`, telling `model` of
    /// each. Repeated passes must reach the minimum. Returns `false`, with nothing moved, if the
    /// norm has no such pass.
    fn sweep(&self, _model: &mut dyn Quadratic, _t: &mut [f64], _lambda: f64) -> bool {
        false
    }

    /// Vectors `a_k` with `value(t) = sum |<a_k, t>|` on `p` coefficients. Under a loss with a kink,
    /// solvers can then pivot to the exact minimum. They clear rounding from the terms that are 0
    /// in this order, each through its last entry.
    fn terms(&self, _p: usize) -> Option<Vectors> {
        None
    }

    /// The derivative of the prox at `v`, for `step > 0`: a symmetric matrix, column after column.
    /// At a kink, that of any side will do. It lets solvers take Newton steps where the
    /// [`face`](Self::face) leaves out directions in which the norm is smooth.
    fn prox_derivative(&self, _v: &[f64], _step: f64) -> Option<Vec<f64>> {
        None
    }

    /// The piece of space around `t` on which the norm is smooth. It lets solvers take Newton
    /// steps, and estimators undo shrinkage without losing the structure that the norm found.
    fn face(&self, _t: &[f64]) -> Option<Face> {
        None
    }
}
