//! The shape of the true coefficients.

use rand::RngExt;
use rand::seq::index::sample;
use rand_chacha::ChaCha8Rng;

use crate::names::named_enum;

const GROUPS: usize = 30;
const ACTIVE_GROUPS: usize = 5;
const JUMPS: usize = 8;

named_enum! {
    /// Which coefficients are not zero. Their sizes are uniform from 0.5 to 1.5, with either sign.
    "structure" Structure {
        /// `s` coefficients at random places.
        Sparse = "sparse",
        /// Five of the 30 groups of neighbouring columns.
        Group = "group",
        /// All of them, at half that size, and constant but for eight jumps.
        Steps = "steps",
    }
}

/// The group of each of `p` columns.
pub(crate) fn groups(p: usize) -> Vec<usize> {
    (0..p).map(|column| column * GROUPS.min(p) / p).collect()
}

impl Structure {
    pub(crate) fn draw(self, groups: &[usize], s: usize, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let p = groups.len();
        let sign = |rng: &mut ChaCha8Rng| if rng.random() { 1.0 } else { -1.0 };
        let values: Vec<f64> = (0..p).map(|_| rng.random_range(0.5..1.5) * sign(rng)).collect();
        let only = |keep: &dyn Fn(usize) -> bool| {
            (0..p).map(|column| if keep(column) { values[column] } else { 0.0 }).collect()
        };
        match self {
            Self::Sparse => {
                let active = choose(p, s, rng);
                only(&|column| active[column])
            }
            Self::Group => {
                let active = choose(GROUPS.min(p), ACTIVE_GROUPS, rng);
                only(&|column| active[groups[column]])
            }
            Self::Steps => {
                let jumps = std::iter::once(false).chain(choose(p - 1, JUMPS, rng));
                let level = |segment: &mut usize, jump| {
                    *segment += usize::from(jump);
                    Some(0.5 * values[*segment])
                };
                jumps.scan(0, level).collect()
            }
        }
    }
}

/// A mask of `count` of `total` places, or of all if there are fewer.
pub(crate) fn choose(total: usize, count: usize, rng: &mut ChaCha8Rng) -> Vec<bool> {
    let mut mask = vec![false; total];
    sample(rng, total, count.min(total)).into_iter().for_each(|place| mask[place] = true);
    mask
}
