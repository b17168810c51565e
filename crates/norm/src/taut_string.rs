//! The prox of total variation, by the taut string.
//!
//! The running sum of the prox is the shortest path, from 0 to the total of `v`, that stays within
//! `step` of the running sum of `v`. The prox is that string's slope.
//!
//! Looking ahead from each bend for the next one is fastest on noisy input, where it reads an entry
//! two or three times. On smooth input it can take quadratic time, so once it has read too much,
//! the linear method of [`hulls`] finishes the job.

use std::hint::{black_box, select_unpredictable};

use crate::hulls;

/// The reads allowed for each entry that is settled. The hulls cost about as much as this many.
const READS_PER_ENTRY: usize = 6;

/// A segment up to this long is written without a loop, whose end the processor would mispredict.
const SHORT: usize = 8;

/// `1 / (j + 1)` for the lengths that most segments have, since a division would set the pace.
static INVERSES: [f64; 128] = {
    let mut inverses = [0.0; 128];
    let mut j = 0;
    while j < inverses.len() {
        inverses[j] = 1.0 / (j + 1) as f64;
        j += 1;
    }
    inverses
};

/// A straight stretch of the string.
struct Segment {
    length: usize,
    level: f64,
    /// The height of its end above the running sum: `step` on the ceiling, `-step` on the floor.
    height: f64,
    reads: usize,
}

/// Replaces `v` by the prox of `step * sum |v[j + 1] - v[j]|`, in linear time.
pub(crate) fn pull(mut v: &mut [f64], step: f64) {
    let mut height = 0.0;
    let mut allowance = v.len();
    while !v.is_empty() {
        let segment = next_segment(v, height, step);
        let (settled, rest) = v.split_at_mut(segment.length);
        for j in 0..SHORT {
            settled[j.min(segment.length - 1)] = segment.level;
        }
        if segment.length > SHORT {
            settled.fill(segment.level);
        }
        (v, height) = (rest, segment.height);
        match (allowance + READS_PER_ENTRY * segment.length).checked_sub(segment.reads) {
            Some(left) => allowance = left,
            None => {
                v[0] -= height;
                return hulls::pull(v, step);
            }
        }
    }
}

/// Narrows the fan of slopes that pass through the tube from `height`, until it closes. The string
/// then bends at the earlier of the two points that bound the fan.
#[inline(always)]
fn next_segment(v: &[f64], height: f64, step: f64) -> Segment {
    let (last, inner) = (v[v.len() - 1], &v[..v.len() - 1]);
    let Some(first) = inner.first() else {
        return Segment { length: 1, level: last - height + 0.0, height: 0.0, reads: 1 };
    };
    // The rises from the bend to the floor and to the ceiling.
    let (mut floor, mut ceiling) = (first - step - height, first + step - height);
    let mut fan = Fan { low: floor, high: ceiling, low_at: 0, high_at: 0 };
    let mut closes = |j: usize, inverse: f64| {
        floor += inner[j];
        ceiling += inner[j];
        fan.narrow(floor * inverse, ceiling * inverse, j)
    };
    let near = inner.len().min(INVERSES.len());
    let closed = (1..near)
        .find(|&j| closes(j, INVERSES[j]))
        .or_else(|| (near..inner.len()).find(|&j| closes(j, 1.0 / (j as i64 + 1) as f64)));
    if let Some(j) = closed {
        return fan.bend(step, j + 1);
    }
    let level = (0.5 * (floor + ceiling) + last) / v.len() as f64;
    if fan.narrow(level, level, inner.len()) {
        fan.bend(step, v.len())
    } else {
        Segment { length: v.len(), level, height: 0.0, reads: v.len() }
    }
}

/// The slopes that clear the floor and the ceiling so far, and the entries at which they touch.
struct Fan {
    low: f64,
    high: f64,
    low_at: usize,
    high_at: usize,
}

impl Fan {
    /// Returns whether no slope is left.
    #[inline(always)]
    fn narrow(&mut self, low: f64, high: f64, at: usize) -> bool {
        self.low_at = select_unpredictable(self.low > low, self.low_at, at);
        self.high_at = select_unpredictable(self.high < high, self.high_at, at);
        self.low = if self.low > low { self.low } else { low };
        self.high = if self.high < high { self.high } else { high };
        self.low > self.high
    }

    #[inline(always)]
    fn bend(&self, step: f64, reads: usize) -> Segment {
        // The side cannot be predicted, and a plain choice between floats compiles to a branch.
        let on_ceiling = black_box(u64::from(self.high_at < self.low_at).wrapping_neg());
        let pick = |floor: f64, ceiling: f64| {
            f64::from_bits(floor.to_bits() & !on_ceiling | ceiling.to_bits() & on_ceiling)
        };
        let (level, height) = (pick(self.low, self.high), pick(-step, step));
        Segment { length: self.low_at.min(self.high_at) + 1, level, height, reads }
    }
}
