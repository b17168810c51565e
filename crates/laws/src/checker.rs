//! Runs the laws on random inputs, and shrinks the input that breaks one.

use std::fmt::Debug;

use momfit_loss::Loss;
use momfit_norm::Norm;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

use crate::violation::Verdict;
use crate::{Law, LossCase, LossLaw, NormCase, NormLaw, Violation, strategies};

/// The longest input to a norm that takes short ones.
const USUAL_LENGTH: usize = 100;

/// How far to look for a length that a norm accepts.
const LONGEST: usize = 1 << 20;

/// The residual scale at which a loss with a parameter in the target's units is checked again.
const OTHER_SCALE: f64 = 0.3;

/// Checks every [`NormLaw`] with the default [`Checker`].
pub fn check_norm(norm: &dyn Norm) -> Result<(), Violation> {
    Checker::default().check_norm(norm)
}

/// Checks every [`LossLaw`] with the default [`Checker`].
pub fn check_loss(loss: &dyn Loss) -> Result<(), Violation> {
    Checker::default().check_loss(loss)
}

/// How hard to check.
///
/// ```
/// use momfit_laws::Checker;
///
/// let thorough = Checker { cases: 1000, largest: 1e290, ..Checker::default() };
/// thorough.check_norm(&momfit_norm::L2).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checker {
    /// The number of inputs for each law; 256 by default.
    pub cases: u32,
    /// The same seed gives the same inputs; 0 by default.
    pub seed: u64,
    /// The relative error that counts as rounding; 1e-9 by default. Raise it for a prox that is
    /// found by iteration.
    pub tolerance: f64,
    /// Extreme inputs range from its inverse to it. The default, 1e100, passes code that squares
    /// its inputs. The built-ins pass at 1e290.
    pub largest: f64,
}

impl Default for Checker {
    fn default() -> Self {
        Self { cases: 256, seed: 0, tolerance: 1e-9, largest: 1e100 }
    }
}

impl Checker {
    /// Checks every [`NormLaw`], the most basic first, at lengths that [`Norm::check`] accepts.
    pub fn check_norm(&self, norm: &dyn Norm) -> Result<(), Violation> {
        let accepts = |p: &usize| norm.check(*p).is_ok();
        let mut lengths: Vec<usize> = (0..=USUAL_LENGTH).filter(accepts).collect();
        if lengths.is_empty() {
            lengths.push((0..=LONGEST).find(accepts).ok_or_else(|| Violation {
                law: NormLaw::Defined.into(),
                found: format!("check refuses every length up to {LONGEST}"),
                input: "none".into(),
            })?);
        }
        let cases = strategies::norm_case(lengths, self.largest);
        NormLaw::ALL.into_iter().try_for_each(|law| {
            self.search(law.into(), &cases, |case| law.check(norm, case, self.tolerance))
        })
    }

    /// Checks every [`LossLaw`], the most basic first, on targets that the loss accepts. What
    /// [`Loss::at_scale`] returns is checked too.
    pub fn check_loss(&self, loss: &dyn Loss) -> Result<(), Violation> {
        let rescaled = loss.at_scale(OTHER_SCALE);
        [Some(loss), rescaled.as_deref()].into_iter().flatten().try_for_each(|loss| {
            let cases = strategies::loss_case(loss, self.largest);
            LossLaw::ALL.into_iter().try_for_each(|law| {
                self.search(law.into(), &cases, |case| law.check(loss, case, self.tolerance))
            })
        })
    }

    /// Checks every [`NormLaw`] on one input. A panic in the norm is not caught.
    pub fn check_norm_case(&self, norm: &dyn Norm, case: &NormCase) -> Result<(), Violation> {
        NormLaw::ALL.into_iter().try_for_each(|law| {
            law.check(norm, case, self.tolerance)
                .map_err(|found| violation(law.into(), found, case))
        })
    }

    /// Checks every [`LossLaw`] on one input. A panic in the loss is not caught.
    pub fn check_loss_case(&self, loss: &dyn Loss, case: &LossCase) -> Result<(), Violation> {
        LossLaw::ALL.into_iter().try_for_each(|law| {
            law.check(loss, case, self.tolerance)
                .map_err(|found| violation(law.into(), found, case))
        })
    }

    fn search<Case: Debug>(
        &self,
        law: Law,
        cases: &impl Strategy<Value = Case>,
        check: impl Fn(&Case) -> Verdict,
    ) -> Result<(), Violation> {
        let config = Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            max_shrink_iters: 4096,
            ..Config::default()
        };
        let outcome =
            TestRunner::new(config).run(cases, |case| check(&case).map_err(TestCaseError::fail));
        outcome.map_err(|error| match error {
            TestError::Fail(found, case) => violation(law, found.to_string(), &case),
            TestError::Abort(found) => {
                Violation { law, found: found.to_string(), input: "none".into() }
            }
        })
    }
}

fn violation(law: Law, found: String, case: &dyn Debug) -> Violation {
    Violation { law, found, input: format!("{case:?}") }
}
