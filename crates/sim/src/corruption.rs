//! Ways to spoil rows.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::Dataset;
use crate::base::gauss;
use crate::dataset::length;
use crate::names::named_enum;
use crate::structure::choose;

named_enum! {
    /// What is done to a corrupted row. The *signal* is the length of the true coefficients.
    "corruption" Corruption {
        /// Every cell is 1e5 and the target is 1: the outliers of Chinot, Lecué and Lerasle.
        Spike = "spike",
        /// The target is 5 signals too high.
        Shift = "shift",
        /// An ordinary row whose target has the wrong sign.
        Flip = "flip",
        /// A row 5 times as wide, whose target follows the opposite model exactly.
        Lever = "lever",
        /// A slip of units: one cell of a true column is 1000 times too large.
        Cell = "cell",
        /// A near-copy of one ordinary row, whose target is 3 signals too high.
        Cluster = "cluster",
    }
}

impl Corruption {
    /// Spoils `count` random rows of `data`, whose targets are still real.
    pub(crate) fn apply(self, data: &mut Dataset, count: usize, rng: &mut ChaCha8Rng) {
        data.corrupted = choose(data.n, count, rng);
        let Dataset { n, p, x, y, truth, corrupted, .. } = data;
        let signal = length(truth);
        let support: Vec<_> = (0..*p).filter(|&column| truth[column] != 0.0).collect();
        let centre: Vec<_> = (0..*p).map(|_| gauss(rng)).collect();
        let at_centre: f64 = centre.iter().zip(&*truth).map(|(x, t)| x * t).sum();
        for row in (0..*n).filter(|&row| corrupted[row]) {
            let cells = x[row..].iter_mut().step_by(*n);
            match self {
                Self::Spike => {
                    cells.for_each(|cell| *cell = 1e5);
                    y[row] = 1.0;
                }
                Self::Shift => y[row] += 5.0 * signal,
                Self::Flip => y[row] = -y[row],
                Self::Lever => {
                    y[row] = 0.0;
                    for (cell, effect) in cells.zip(&*truth) {
                        *cell *= 5.0;
                        y[row] -= *cell * effect;
                    }
                }
                Self::Cell => x[support.choose(rng).unwrap_or(&0) * *n + row] *= 1000.0,
                Self::Cluster => {
                    cells.zip(&centre).for_each(|(cell, at)| *cell = at + 0.01 * gauss(rng));
                    y[row] = at_centre + 3.0 * signal;
                }
            }
        }
    }
}
