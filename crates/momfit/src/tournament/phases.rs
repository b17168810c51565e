//! The four phases, on players that are given by what they do on held-out rows.

use momfit_median::{Blocks, MedianError, median_in_place};
use momfit_norm::Norm;

use super::record::{Defeat, Round, Verdict};

/// A player on one part of the held-out rows.
pub(super) struct Showing {
    pub predictions: Vec<f64>,
    pub losses: Vec<f64>,
    pub derivatives: Vec<f64>,
}

/// A fit, and its showing on the rows of the referee, the elimination and the champions league.
pub(super) struct Contestant {
    pub slopes: Vec<f64>,
    pub parts: [Showing; 3],
}

/// The rules of one level of the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Level {
    /// Only players near a vector with this many non-zeros enter. Without it, all do.
    pub sparsity: Option<usize>,
    pub blocks: usize,
    /// The distance between predictions, `r`, from which two players differ.
    pub radius: f64,
    /// The distance in the norm, `rho`, from which they do.
    pub norm_radius: f64,
    pub lambda: f64,
    /// How far a home match's block gradient may fall below 0.
    pub allowance: f64,
}

/// The pool, and the three parts of the rows on which it plays.
pub(super) struct Field<'a> {
    pub pool: &'a [Contestant],
    pub norm: &'a dyn Norm,
    /// The weights of the rows of each part.
    pub weights: [&'a [f64]; 3],
    pub seed: u64,
}

impl Field<'_> {
    /// Plays the first three phases at one level.
    pub fn play(&self, level: &Level) -> Result<Round, MedianError> {
        let draw = |part: usize| {
            let weights = self.weights[part];
            Blocks::weighted(weights, level.blocks.min(weights.len()), self.seed)
        };
        let players: Vec<usize> =
            (0..self.pool.len()).filter(|&f| self.belongs(f, level)).collect();
        let eliminations = self.eliminate(&players, level, &draw(0)?, &draw(1)?)?;
        let survivors = unbeaten(&players, &eliminations);
        let home_defeats = self.league(&survivors, level, &draw(2)?)?;
        let champions = unbeaten(&survivors, &home_defeats);
        let (sparsity, blocks) = (level.sparsity, level.blocks);
        Ok(Round { sparsity, blocks, players, eliminations, survivors, home_defeats, champions })
    }

    /// Whether `f` is within `rho` of a vector that is as sparse as the level.
    fn belongs(&self, f: usize, level: &Level) -> bool {
        let mut tail = self.pool[f].slopes.clone();
        let Some(sparsity) = level.sparsity.filter(|&sparsity| sparsity < tail.len()) else {
            return true;
        };
        let mut order: Vec<usize> = (0..tail.len()).collect();
        order.select_nth_unstable_by(sparsity, |&a, &b| tail[b].abs().total_cmp(&tail[a].abs()));
        order[..sparsity].iter().for_each(|&j| tail[j] = 0.0);
        self.norm.value(&tail) <= level.norm_radius
    }

    /// The referee: two players meet only if they are far enough apart for the result to count.
    fn allows(
        &self,
        f: usize,
        h: usize,
        level: &Level,
        blocks: &Blocks,
    ) -> Result<bool, MedianError> {
        let (f, h) = (&self.pool[f], &self.pool[h]);
        let gaps = f.parts[0].predictions.iter().zip(&h.parts[0].predictions);
        let gaps: Vec<f64> = gaps.map(|(a, b)| (a - b).abs()).collect();
        Ok(blocks.median_of_means(&gaps)? >= level.radius
            || self.norm.value(&difference(&f.slopes, &h.slopes)) >= level.norm_radius)
    }

    /// The elimination: each player meets the whole pool, and loses to an opponent whose penalized
    /// loss is lower on most blocks. Returns the first defeat of each.
    fn eliminate(
        &self,
        players: &[usize],
        level: &Level,
        referee: &Blocks,
        blocks: &Blocks,
    ) -> Result<Vec<Defeat>, MedianError> {
        let penalized = |player: &Contestant| {
            let penalty = level.lambda * self.norm.value(&player.slopes);
            Ok(blocks.means(&player.parts[1].losses)?.iter().map(|mean| mean + penalty).collect())
        };
        let scores: Vec<Vec<f64>> = self.pool.iter().map(penalized).collect::<Result<_, _>>()?;
        first_defeats(players, &(0..self.pool.len()).collect::<Vec<_>>(), |f, h| {
            let lost = scores[f].iter().zip(&scores[h]).filter(|(own, other)| other < own).count();
            Ok(2 * lost > blocks.count() && self.allows(f, h, level, referee)?)
        })
    }

    /// The champions league: `f` wins at home unless its loss falls towards `h`, by more than the
    /// allowance, on half of the blocks or more.
    fn league(
        &self,
        survivors: &[usize],
        level: &Level,
        blocks: &Blocks,
    ) -> Result<Vec<Defeat>, MedianError> {
        first_defeats(survivors, survivors, |f, h| {
            let (home, away) = (&self.pool[f].parts[2], &self.pool[h].parts[2]);
            let mut gradients = difference(&away.predictions, &home.predictions);
            gradients.iter_mut().zip(&home.derivatives).for_each(|(step, slope)| *step *= slope);
            let means = blocks.means(&gradients)?;
            Ok(2 * means.iter().filter(|&&mean| mean >= -level.allowance).count() <= means.len())
        })
    }

    /// For each player, the most by which another's loss is lower: a median of means over
    /// `count` blocks of each part.
    pub fn worst_defeats(&self, count: usize) -> Result<Vec<f64>, MedianError> {
        let mut means = vec![Vec::new(); self.pool.len()];
        for (part, weights) in self.weights.iter().enumerate() {
            let blocks = Blocks::weighted(weights, count.min(weights.len()), self.seed)?;
            for (player, means) in self.pool.iter().zip(&mut means) {
                means.extend(blocks.means(&player.parts[part].losses)?);
            }
        }
        let worst = |own: &Vec<f64>| {
            means
                .iter()
                .map(|other| median_in_place(&mut difference(own, other)))
                .fold(0.0, f64::max)
        };
        Ok(means.iter().map(worst).collect())
    }
}

/// The last phase: of those who were champions at every level down to the deepest that leaves
/// anyone, the one whose worst defeat is smallest. Of defeats within `tie`, the first counts.
pub(super) fn crown(rounds: &[Round], worst_defeats: &[f64], tie: f64) -> (usize, Verdict) {
    let (mut finalists, mut deepest) = ((0..worst_defeats.len()).collect::<Vec<_>>(), None);
    for (level, round) in rounds.iter().enumerate() {
        if !finalists.iter().any(|f| round.champions.contains(f)) {
            break;
        }
        finalists.retain(|f| round.champions.contains(f));
        deepest = Some(level);
    }
    let least = finalists.iter().map(|&f| worst_defeats[f]).fold(f64::INFINITY, f64::min);
    let winner = finalists.iter().copied().find(|&f| worst_defeats[f] <= least + tie);
    let verdict = match deepest {
        None => Verdict::NoChampion,
        Some(level) if finalists.len() == 1 => Verdict::OnlyChampion { level },
        Some(level) => Verdict::SmallestDefeat { level, finalists },
    };
    (winner.expect("the pool is not empty"), verdict)
}

fn first_defeats(
    players: &[usize],
    opponents: &[usize],
    loses: impl Fn(usize, usize) -> Result<bool, MedianError>,
) -> Result<Vec<Defeat>, MedianError> {
    let mut defeats = Vec::new();
    for &loser in players {
        for &winner in opponents.iter().filter(|&&opponent| opponent != loser) {
            if loses(loser, winner)? {
                defeats.push(Defeat { loser, winner });
                break;
            }
        }
    }
    Ok(defeats)
}

fn unbeaten(players: &[usize], defeats: &[Defeat]) -> Vec<usize> {
    players.iter().copied().filter(|&f| defeats.iter().all(|defeat| defeat.loser != f)).collect()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| crate::rows::finite(a - b)).collect()
}

#[cfg(test)]
mod tests;
