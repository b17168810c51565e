//! The nearest sequence that never rises, by pooling neighbours that do.

use crate::kernels::larger;

/// Sweeps go on while they leave fewer than this many eighths of the pools.
const WORTHWHILE_EIGHTHS: usize = 7;

/// Neighbours that share one level.
#[derive(Clone, Copy)]
struct Pool {
    sum: f64,
    count: f64,
}

impl Pool {
    fn is_above(self, next: Self) -> bool {
        self.sum * next.count > next.sum * self.count
    }

    fn with(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }
}

/// The sequence nearest to `values` that neither rises nor falls below 0.
pub(crate) fn falling_levels(
    values: impl ExactSizeIterator<Item = f64>,
) -> impl Iterator<Item = f64> {
    let length = values.len();
    let mut pools: Vec<Pool> = values.map(|sum| Pool { sum, count: 1.0 }).collect();
    loop {
        let before = pools.len();
        sweep(&mut pools);
        if 8 * pools.len() >= WORTHWHILE_EIGHTHS * before {
            break;
        }
    }
    finish(&mut pools);
    // Each pool marks its first place, and the lowest mark so far is the level.
    let (mut marks, mut place) = (vec![f64::INFINITY; length], 0);
    for pool in pools {
        marks[place] = larger(0.0, pool.sum / pool.count);
        place += pool.count as usize;
    }
    marks.into_iter().scan(f64::INFINITY, |level, mark| {
        *level = if mark < *level { mark } else { *level };
        Some(*level)
    })
}

/// Joins each run of pools that does not fall. It takes no branch, which noise would keep defeating.
fn sweep(pools: &mut Vec<Pool>) {
    let Some(&first) = pools.first() else { return };
    let (mut last, mut open, mut place) = (first, first, 0);
    for next in 1..pools.len() {
        let pool = pools[next];
        let falls = last.is_above(pool);
        let kept = |x: f64| f64::from_bits(x.to_bits() & u64::from(falls).wrapping_sub(1));
        place += usize::from(falls);
        open = Pool { sum: kept(open.sum), count: kept(open.count) }.with(pool);
        (pools[place], last) = (open, pool);
    }
    pools.truncate(place + 1);
}

/// Joins all pools that do not fall, in linear time however they lie.
fn finish(pools: &mut Vec<Pool>) {
    let mut done = 0;
    for next in 0..pools.len() {
        let mut pool = pools[next];
        while done > 0 && !pools[done - 1].is_above(pool) {
            done -= 1;
            pool = pool.with(pools[done]);
        }
        pools[done] = pool;
        done += 1;
    }
    pools.truncate(done);
}
