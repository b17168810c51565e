//! The exact minimum along a line, across any number of kinks.

use super::program::Program;
use crate::linalg::{fold, simd};

/// A row that moves more slowly than this depends on the pinned ones.
const STILL: f64 = 1e-12;

/// Kinks are sorted up to this many times as far as the last step went, and then as far again.
const FARTHER: f64 = 3.0;

/// Where the minimum is.
pub(super) struct Stop {
    /// It is infinite if there is none.
    pub length: f64,
    /// The rows whose kinks are before it, and any whose kink is there.
    pub crossed: Vec<usize>,
    pub row: Option<usize>,
}

#[derive(Default)]
pub(super) struct Line {
    rates: Vec<f64>,
    /// How far it is to each row's kink, or infinity if the row does not move that way.
    reaches: Vec<f64>,
    /// About how long the last steps were.
    pub usual: f64,
}

impl Line {
    /// How fast the last direction moves each row.
    pub fn rates(&self) -> &[f64] {
        &self.rates
    }

    /// Searches down a `way` of this `steepness`, among the first rows, which have these residuals
    /// and sides. A slope within `level` counts as 0.
    pub fn search(
        &mut self,
        program: &Program,
        rows: (&[f64], &[f64]),
        way: &[f64],
        steepness: f64,
        level: f64,
    ) -> Stop {
        self.measure(program, rows, way);
        let curvature = fold([&program.curvatures, way], |[h, d]| h * d * d);
        let (mut slope, mut passed, mut limit) = (-steepness, -1.0, FARTHER * self.usual);
        let (mut near, mut crossed) = (Vec::new(), Vec::new());
        let smooth = |slope: f64| (-slope / curvature, None);
        let (length, row) = 'search: loop {
            near.clear();
            let reaches = self.reaches.iter().copied().zip(0..self.reaches.len());
            near.extend(reaches.filter(|&(reach, _)| (reach <= limit) & (reach > passed)));
            near.sort_unstable_by_key(|&(reach, _)| reach.to_bits());
            for &(reach, row) in &near {
                if slope + reach * curvature >= 0.0 {
                    break 'search smooth(slope);
                }
                slope += self.rates[row].abs() * (program.above[row] - program.below[row]);
                if slope + reach * curvature >= -level {
                    break 'search (reach, Some(row));
                }
                crossed.push(row);
            }
            passed = limit;
            let beyond = self.reaches.iter().map(|&r| if r > passed { r } else { f64::INFINITY });
            limit = FARTHER * beyond.fold(f64::INFINITY, |a, b| if b < a { b } else { a });
            if limit == f64::INFINITY {
                break smooth(slope);
            }
        };
        if length.is_finite() {
            self.usual = length.max(0.5 * self.usual);
        }
        Stop { length, crossed, row }
    }

    fn measure(&mut self, program: &Program, (residuals, sides): (&[f64], &[f64]), way: &[f64]) {
        self.rates.resize(residuals.len(), 0.0);
        self.reaches.resize(residuals.len(), 0.0);
        program.rows.products(0, way, &mut self.rates);
        let rows = self.reaches.iter_mut().zip(residuals.iter().zip(&self.rates).zip(sides));
        simd(
            #[inline(always)]
            || {
                for (reach, ((residual, rate), side)) in rows {
                    let ahead = -residual / rate;
                    let ahead = if ahead > 0.0 { ahead } else { 0.0 };
                    *reach = if side * rate < -STILL { ahead } else { f64::INFINITY };
                }
            },
        );
    }
}
