//! Random blocks of rows, and the statistics of their means.

use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::error::{check_share, check_values, relative_weights};
use crate::{MedianError, median_in_place};

/// How many times further from the median a central band may reach on one side than on the other.
/// Clean block means are nearly symmetric about their median, so a longer side holds bad blocks.
const LOPSIDED: f64 = 3.0;

/// The median of the means of `count` random blocks of `values`.
pub fn median_of_means(values: &[f64], count: usize, seed: u64) -> Result<f64, MedianError> {
    Blocks::new(values.len(), count, seed)?.median_of_means(values)
}

/// A seeded random partition of rows into blocks whose sizes differ by at most one.
///
/// Its methods take one value for each row, those of weight 0 included.
///
/// ```
/// let mut blocks = momfit_median::Blocks::weighted(&[1.0, 0.0, 3.0], 1, 0)?;
/// assert!((blocks.median_of_means(&[2.0, 1e9, 6.0])? - 5.0).abs() < 1e-14);
/// # Ok::<(), momfit_median::MedianError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blocks {
    /// The rows in use, block after block.
    order: Vec<usize>,
    /// One for every row, at most 1.
    weights: Vec<f64>,
    count: usize,
    rng: ChaCha8Rng,
}

impl Blocks {
    /// Splits `rows` rows of equal weight into `count` blocks.
    pub fn new(rows: usize, count: usize, seed: u64) -> Result<Self, MedianError> {
        Self::weighted(&vec![1.0; rows], count, seed)
    }

    /// Splits the rows of positive weight into `count` blocks, whose means will be weighted.
    pub fn weighted(weights: &[f64], count: usize, seed: u64) -> Result<Self, MedianError> {
        let weights = relative_weights(weights)?;
        let order: Vec<_> = (0..weights.len()).filter(|&row| weights[row] > 0.0).collect();
        if !(1..=order.len()).contains(&count) {
            return Err(MedianError::BlockCount { blocks: count, rows: order.len() });
        }
        let mut blocks = Self { order, weights, count, rng: ChaCha8Rng::seed_from_u64(seed) };
        blocks.redraw();
        Ok(blocks)
    }

    /// Draws the next partition.
    pub fn redraw(&mut self) {
        if !self.is_only_partition() {
            self.order.shuffle(&mut self.rng);
        }
    }

    /// The number of blocks.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rows of a block.
    ///
    /// # Panics
    /// If `block` is not below [`count`](Self::count).
    pub fn rows(&self, block: usize) -> &[usize] {
        let (size, longer) = (self.order.len() / self.count, self.order.len() % self.count);
        let start = block * size + block.min(longer);
        &self.order[start..start + size + usize::from(block < longer)]
    }

    /// The rows of each block in turn.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        let (size, longer) = (self.order.len() / self.count, self.order.len() % self.count);
        let (long, short) = self.order.split_at(longer * (size + 1));
        long.chunks_exact(size + 1).chain(short.chunks_exact(size))
    }

    /// The mean of each block. All are finite: an infinite value counts as the largest finite one.
    pub fn means(&self, values: &[f64]) -> Result<Vec<f64>, MedianError> {
        check_values(values, self.weights.len())?;
        Ok(self.iter().map(|rows| self.mean(rows, values)).collect())
    }

    /// The median of the block means; for an even count, the mean of the middle two.
    pub fn median_of_means(&self, values: &[f64]) -> Result<f64, MedianError> {
        Ok(median_in_place(&mut self.means(values)?))
    }

    /// The block whose mean is the median; for an even count, the lower of the middle two.
    pub fn median_block(&self, values: &[f64]) -> Result<usize, MedianError> {
        let mut ranked: Vec<_> = self.means(values)?.into_iter().zip(0..).collect();
        let by_mean = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        Ok(ranked.select_nth_unstable_by((self.count - 1) / 2, by_mean).1.1)
    }

    /// Each row's depth: the share of `partitions` new partitions in which its block is central.
    ///
    /// The central blocks are the share `band` of them whose means rank nearest the middle, and any
    /// that tie with those. A band of 0 holds the median block alone, or the middle two. A band
    /// that reaches far out on one side is cut short there, so that gross values have depth 0 as
    /// long as the median block is clean.
    pub fn depth(
        &mut self,
        values: &[f64],
        band: f64,
        partitions: usize,
    ) -> Result<Vec<f64>, MedianError> {
        check_share("the band", band)?;
        if partitions == 0 {
            return Err(MedianError::Range { name: "partitions", value: 0.0, allowed: "above 0" });
        }
        let partitions = if self.is_only_partition() { 1 } else { partitions };
        let outer = ((self.count as f64 * (1.0 - band) / 2.0) as usize).min((self.count - 1) / 2);
        let mut depth = vec![0.0; self.weights.len()];
        for _ in 0..partitions {
            self.redraw();
            let means = self.means(values)?;
            let central = central_range(&mut means.clone(), outer);
            for (rows, mean) in self.iter().zip(means) {
                if central.contains(&mean) {
                    rows.iter().for_each(|&row| depth[row] += 1.0);
                }
            }
        }
        depth.iter_mut().for_each(|hits| *hits /= partitions as f64);
        Ok(depth)
    }

    fn is_only_partition(&self) -> bool {
        self.count == 1 || self.count == self.order.len()
    }

    fn mean(&self, rows: &[usize], values: &[f64]) -> f64 {
        let (total, sum) = rows.iter().fold((0.0, 0.0), |(total, sum), &row| {
            (total + self.weights[row], sum + self.weights[row] * values[row])
        });
        let mean = sum / total;
        if mean.is_finite() {
            return mean;
        }
        // The sum overflowed. Dividing each term first cannot, but is slower and rounds more.
        let finite = |value: f64| value.clamp(f64::MIN, f64::MAX);
        finite(rows.iter().map(|&row| self.weights[row] / total * finite(values[row])).sum())
    }
}

/// The range of `means` without the `outer` lowest and highest, and without a lopsided tail.
fn central_range(means: &mut [f64], outer: usize) -> RangeInclusive<f64> {
    let low = *means.select_nth_unstable_by(outer, f64::total_cmp).1;
    let rest = &mut means[outer..];
    let inner = rest.len() - outer;
    let high = *rest.select_nth_unstable_by(inner - 1, f64::total_cmp).1;
    let middle = median_in_place(&mut rest[..inner]);
    if inner <= 2 {
        return low..=high;
    }
    let reach = LOPSIDED * (middle - low).min(high - middle);
    low.max(middle - reach)..=high.min(middle + reach)
}
