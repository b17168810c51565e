//! One game of minmax MOM, with the loss and lambda following the fit.

use momfit_solve::{Coefficients, Minmax, MinmaxSolution, Session};

use crate::rows::{finite, product, shares};
use crate::{Error, Ruler, Task};

/// The share of lambda0 at which a fit is about as near the truth as shrinkage allows.
pub(crate) const USUAL_SHARE: f64 = 0.6;

/// Labels that a fit separates leave no derivative, so that lambda0 would fall without end. Their
/// derivatives count as at least this share of the null model's.
const LABEL_NOISE: f64 = 0.25;

/// The opening is repeated while its residual scale or lambda falls below this share of the last.
const SETTLED: f64 = 0.85;

/// Each opening about halves the residual scale, so these reach a noise 1000 times below the signal.
const MAX_OPENINGS: usize = 10;

/// The lambda that noise alone reaches, for any fit to one task, from one set of random signs.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    /// Lambda0 over the length of the weighted derivatives.
    factor: f64,
    least_derivative: f64,
}

impl Noise {
    pub fn new(task: &Task<'_>, leverage: &[f64]) -> Result<Self, Error> {
        let weights = product(task.weights, leverage);
        let task = Task { weights: &weights, ..*task };
        let factor = task.complexity()? / length(shares(&weights).into_iter());
        let positive = task.positive_share();
        let null = if task.classifies() { (positive * (1.0 - positive)).sqrt() } else { 0.0 };
        Ok(Self { factor, least_derivative: LABEL_NOISE * null })
    }

    /// Lambda0 under the loss and weights of `task`, at these predictions.
    pub fn lambda0(&self, task: &Task<'_>, predictions: &[f64]) -> f64 {
        let shares = shares(task.weights);
        let rows = shares.iter().zip(task.derivatives(predictions)).filter(|row| *row.0 > 0.0);
        let pull = length(rows.map(|(share, derivative)| share * derivative));
        finite(self.factor * pull.max(self.least_derivative * length(shares.into_iter())))
    }
}

fn length(entries: impl Iterator<Item = f64>) -> f64 {
    entries.map(|entry| entry * entry).sum::<f64>().sqrt()
}

/// How a fit gets its lambda.
#[derive(Clone, Copy)]
pub(crate) enum Strength {
    Fixed(f64),
    /// This share of lambda0 at the fit so far.
    Share(f64, Noise),
}

/// The residual scale that a loss is tuned to, and the lambda that goes with it.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub scale: f64,
    pub lambda: f64,
}

impl Tuning {
    /// The lambda at this `share` of lambda0, where this one is exactly that at the usual share.
    pub fn lambda_at(&self, share: f64) -> f64 {
        finite(self.lambda * (share / USUAL_SHARE))
    }
}

impl Strength {
    /// What suits a fit with these `predictions`, which is to be refitted on `weights`.
    pub fn tune(
        self,
        task: &Task<'_>,
        ruler: &Ruler,
        (fit, predictions): (&Coefficients, &[f64]),
        weights: &[f64],
    ) -> Result<Tuning, Error> {
        let scale = match task.tunes_loss {
            true => ruler.scale(&task.residuals(predictions), parameters(fit))?,
            false => 1.0,
        };
        let lambda = match self {
            Self::Fixed(lambda) => lambda,
            Self::Share(share, noise) => {
                let tuned = Task { loss: &*task.loss_at(scale), weights, ..*task };
                finite(share * noise.lambda0(&tuned, predictions))
            }
        };
        Ok(Tuning { scale, lambda })
    }
}

/// The number of free values among the slopes. Neighbours that a norm has fused are one.
pub(crate) fn parameters(fit: &Coefficients) -> usize {
    fit.slopes.chunk_by(|a, b| a == b).filter(|run| run[0] != 0.0).count()
}

/// Plays `minmax` on `task`, and returns its result with the tuning of its last solve.
pub(crate) fn play(
    task: &Task<'_>,
    session: &mut dyn Session,
    minmax: &Minmax<'_>,
    strength: Strength,
) -> Result<(MinmaxSolution, Tuning), Error> {
    let ruler = Ruler::new(task);
    let mut game = minmax.start(session, &task.problem(0.0), &task.control)?;
    let tune = |game: &momfit_solve::Game<'_>| {
        strength.tune(task, &ruler, (game.coefficients(), game.predictions()), game.weights())
    };
    let mut tuning = tune(&game)?;
    for _ in 0..MAX_OPENINGS {
        let tuned = Task { loss: &*task.loss_at(tuning.scale), ..*task };
        game.open(&tuned.problem(tuning.lambda))?;
        let before = std::mem::replace(&mut tuning, tune(&game)?);
        if tuning.scale >= SETTLED * before.scale && tuning.lambda >= SETTLED * before.lambda {
            break;
        }
    }
    for _ in 1..minmax.rounds {
        let tuned = Task { loss: &*task.loss_at(tuning.scale), ..*task };
        game.round(&tuned.problem(tuning.lambda))?;
        tuning = tune(&game)?;
    }
    let tuned = Task { loss: &*task.loss_at(tuning.scale), ..*task };
    Ok((game.finish(&tuned.problem(tuning.lambda), &task.control)?, tuning))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_share_gives_back_the_same_bits() {
        for lambda in (1..1000).map(|k| f64::from(k).sqrt()) {
            assert_eq!(Tuning { scale: 1.0, lambda }.lambda_at(USUAL_SHARE), lambda);
        }
    }
}
