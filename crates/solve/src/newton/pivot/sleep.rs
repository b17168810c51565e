//! Rows far from their kinks sleep: they keep their slopes, and steps do not read them.
//!
//! They are woken once the point has moved far enough to bring some to their kinks, and at the end.

use super::walk::Walk;
use crate::linalg::fold;

/// The rows of the data that stay awake: this many a coordinate, and this share of all.
const ROWS_A_COORDINATE: f64 = 1.5;
const SHARE: f64 = 0.03;

/// The rest wake when a typical row has moved this share of the way to the nearest of their kinks.
const DISTURBING: f64 = 0.5;

/// They sleep only while that is this many steps away.
const LEAST_STEPS: f64 = 2.0;

pub(super) struct Sleep {
    /// The rows that are awake come first.
    pub awake: usize,
    /// Where the rest last fell asleep, and how far from there they stay so.
    centre: Vec<f64>,
    radius: f64,
    /// The rows that have crossed their kinks asleep. As many more stay awake, so that this ends.
    missed: usize,
}

impl Sleep {
    pub fn new(rows: usize) -> Self {
        Self { awake: rows, centre: Vec::new(), radius: f64::INFINITY, missed: 0 }
    }
}

impl Walk<'_> {
    /// Puts the far rows to sleep, if all are awake and that is likely to last.
    pub fn doze(&mut self) {
        let (count, terms, size) = (self.sides.len(), self.program.terms, self.program.size as f64);
        let kept = (ROWS_A_COORDINATE * size + SHARE * count as f64) as usize + self.sleep.missed;
        let is_worth = |radius: f64| radius > LEAST_STEPS * self.line.usual;
        if self.sleep.awake < count
            || 2 * (terms + kept) > count + terms
            || !is_worth(self.sleep.radius)
        {
            return;
        }
        let mut sizes: Vec<u64> =
            self.residuals[terms..].iter().map(|r| r.abs().to_bits()).collect();
        let nearest = f64::from_bits(*sizes.select_nth_unstable(kept).1);
        self.sleep.radius = DISTURBING * nearest * size.sqrt();
        if !is_worth(self.sleep.radius) {
            return;
        }
        let is_near =
            |walk: &Self, i: usize| walk.residuals[i].abs() < nearest || walk.is_pinned(i);
        let (mut front, mut back) = (terms, count);
        while front < back {
            if is_near(self, front) {
                front += 1;
                continue;
            }
            back -= 1;
            if is_near(self, back) {
                self.program.swap(front, back);
                self.residuals.swap(front, back);
                self.sides.swap(front, back);
                if self.is_pinned(front) {
                    self.edges.pinned.iter_mut().filter(|i| **i == back).for_each(|i| *i = front);
                }
            }
        }
        self.sleep.awake = front;
        self.sleep.centre.clone_from(&self.x);
    }

    /// Whether a step of this `length` along the way goes too far for rows that are asleep.
    pub fn would_disturb(&self, length: f64) -> bool {
        let Sleep { awake, ref centre, radius, .. } = self.sleep;
        let square =
            || fold([&self.x, centre, &self.way], |[x, c, d]| (x - c + length * d).powi(2));
        awake < self.sides.len() && (length.is_infinite() || square().sqrt() > radius)
    }

    /// Wakes all rows. Returns whether any has crossed its kink in its sleep.
    pub fn wake(&mut self) -> bool {
        let first = std::mem::replace(&mut self.sleep.awake, self.sides.len());
        let missed = self.sleep.missed;
        self.program.rows.products(first, &self.x, &mut self.residuals[first..]);
        for row in first..self.sides.len() {
            self.residuals[row] += self.program.residuals[row];
            if self.residuals[row] * self.sides[row] < 0.0 {
                self.put(row, -self.sides[row]);
                self.sleep.missed += 1;
            }
        }
        self.sleep.missed > missed
    }
}
