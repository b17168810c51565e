//! Telling a scale like `0, 1, 2, 3+` from numbers with a typo among them.

/// The most numbers that a scale of grades or counts has.
pub(super) const STEPS: usize = 12;
/// A word that occurs this often was meant.
pub(super) const DELIBERATE: usize = 3;

/// Whether a column with so many distinct `numbers`, and words with these counts, holds categories.
pub(super) fn is_scale(numbers: usize, mut word_counts: impl Iterator<Item = usize>) -> bool {
    numbers <= STEPS && word_counts.all(|count| count >= DELIBERATE)
}
