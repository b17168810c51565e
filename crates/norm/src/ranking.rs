//! Sorting entries by magnitude, in linear time.
//!
//! The bits of a non-negative float rise with it. Entries are dealt into buckets by the leading
//! bits in which they differ, crowded buckets are dealt again, and insertion orders the rest.

/// A deal has up to four buckets an entry, as a power of two, so that most hold one entry or none.
const SPARE_BITS: u32 = 2;

/// The most buckets whose counts stay in the first-level cache, as a power of two.
const MAX_BITS: u32 = 13;

/// The buckets for a vector too long for one deal. Each is a stream of writes to main memory.
const COARSE_BITS: u32 = 11;

/// A bucket with more entries than this is dealt again.
const CROWDED: usize = 24;

/// An entry of a vector.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub value: f64,
    pub index: usize,
}

impl Entry {
    pub fn magnitude(self) -> f64 {
        self.value.abs()
    }

    fn key(self) -> u64 {
        self.magnitude().to_bits()
    }
}

/// The entries of `x` from the largest magnitude down, without a tail of those that are at most
/// `step * weights[rank]`. The weights must not rise. Ties keep their order.
pub(crate) fn rank(x: &[f64], weights: &[f64], step: f64) -> Vec<Entry> {
    // Once only `count` entries are left, none of them meets a weight under `weights[count - 1]`.
    // Counting is cheap beside sorting, so it is repeated while it drops an eighth of them.
    let (mut count, mut floor) = (x.len(), 0.0);
    while count > 0 {
        floor = step * weights[count - 1];
        let before = std::mem::replace(&mut count, x.iter().filter(|x| x.abs() > floor).count());
        if 8 * count >= 7 * before || step == 0.0 {
            break;
        }
    }
    // Every entry is written and the unwanted ones overwritten, which takes no branch.
    let mut entries = vec![Entry::default(); count + 1];
    let mut kept = 0;
    for (index, &value) in x.iter().enumerate() {
        entries[kept] = Entry { value, index };
        kept += usize::from(value.abs() > floor);
    }
    entries.truncate(count);
    Sorter::default().sort(&mut entries);
    entries
}

#[derive(Default)]
struct Sorter {
    hand: Vec<Entry>,
    /// Where each bucket ends, for every deal that is under way.
    ends: Vec<u32>,
}

impl Sorter {
    fn sort(&mut self, entries: &mut [Entry]) {
        if u32::try_from(entries.len()).is_err() {
            return entries.sort_by_key(|entry| !entry.key());
        }
        if entries.len() > CROWDED {
            let first = self.ends.len();
            if self.deal(entries) {
                let mut start = 0;
                for bucket in first..self.ends.len() {
                    let end = self.ends[bucket] as usize;
                    if end - start > CROWDED {
                        self.sort(&mut entries[start..end]);
                    }
                    start = end;
                }
            }
            self.ends.truncate(first);
        }
        insert_each(entries);
    }

    /// Orders `entries` by bucket, appends the buckets' ends, and says whether any is crowded.
    fn deal(&mut self, entries: &mut [Entry]) -> bool {
        let keys = entries.iter().map(|entry| entry.key());
        let (low, high) =
            keys.fold((u64::MAX, 0), |(low, high), key| (low.min(key), high.max(key)));
        let Some(top_bit) = (high - low).checked_ilog2() else { return false };
        let bits = match entries.len().ilog2() {
            bits if bits > MAX_BITS => COARSE_BITS,
            bits => MAX_BITS.min(bits + SPARE_BITS),
        };
        let shift = (top_bit + 1).saturating_sub(bits);
        let bucket = |key: u64| ((high - key) >> shift) as usize;

        let first = self.ends.len();
        self.ends.resize(first + bucket(low) + 1, 0);
        let slots = &mut self.ends[first..];
        entries.iter().for_each(|entry| slots[bucket(entry.key())] += 1);
        let (mut total, mut fullest) = (0, 0);
        for slot in slots.iter_mut() {
            fullest = fullest.max(*slot);
            total += std::mem::replace(slot, total);
        }
        self.hand.clear();
        self.hand.extend_from_slice(entries);
        for &entry in &self.hand {
            let slot = &mut slots[bucket(entry.key())];
            entries[*slot as usize] = entry;
            *slot += 1;
        }
        fullest as usize > CROWDED
    }
}

/// Insertion sort, for entries that are all within a few places of their own.
fn insert_each(entries: &mut [Entry]) {
    for next in 1..entries.len() {
        let (entry, mut place) = (entries[next], next);
        while place > 0 && entries[place - 1].key() < entry.key() {
            entries[place] = entries[place - 1];
            place -= 1;
        }
        entries[place] = entry;
    }
}
