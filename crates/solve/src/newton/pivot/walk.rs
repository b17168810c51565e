//! The active-set method. Without curvature it is the simplex method, with steps across many kinks.

use super::edges::Edges;
use super::line::{Line, Stop};
use super::program::Program;
use super::sleep::Sleep;
use crate::linalg::{add_scaled, dot, fold};
use crate::{Control, Progress, SolveError};

/// A row that the free directions move by less than this is not pinned at the start.
const INDEPENDENT: f64 = 1e-5;

/// A slope under this share of the sum of its terms is rounding.
const LEVEL: f64 = 1e-14;

/// So many steps in a row that meet no kink have reached the minimum of the free directions.
const SMOOTH_STEPS: usize = 3;

/// The steps between two chances to cancel.
const REPORT_EVERY: usize = 16;

pub(super) struct Walk<'a> {
    pub program: &'a mut Program,
    pub edges: Edges,
    /// The move so far.
    pub x: Vec<f64>,
    pub residuals: Vec<f64>,
    /// The side of its kink that each row counts as on, 1 or -1. It is 0 for a pinned row.
    pub sides: Vec<f64>,
    /// The gradient of all but the pinned rows.
    gradient: Vec<f64>,
    /// The slope that counts as 0.
    level: f64,
    /// The present direction.
    pub way: Vec<f64>,
    pub line: Line,
    pub sleep: Sleep,
}

impl<'a> Walk<'a> {
    /// Starts with the rows pinned that are at their kinks.
    pub fn new(program: &'a mut Program, control: &Control<'_>) -> Result<Self, SolveError> {
        let (count, width) = (program.residuals.len(), program.rows.width());
        let mut walk = Self {
            edges: Edges::new(program.size),
            x: vec![0.0; width],
            residuals: program.residuals.clone(),
            sides: program.residuals.iter().map(|r| r.signum()).collect(),
            gradient: Vec::new(),
            level: LEVEL * fold([&program.below, &program.above], |[b, a]| a - b)
                / (program.size as f64).sqrt(),
            way: vec![0.0; width],
            line: Line::default(),
            sleep: Sleep::new(count),
            program,
        };
        for (step, &i) in walk.program.at_kinks.iter().enumerate() {
            if step % REPORT_EVERY == 0 {
                control.report(Progress::Working)?;
            }
            if !walk.edges.is_vertex() && walk.edges.pin(i, walk.program.rows.row(i), INDEPENDENT) {
                walk.sides[i] = 0.0;
            }
        }
        walk.gradient = walk.gradient_of(&walk.slopes());
        Ok(walk)
    }

    /// Walks to the minimum. Returns whether `most` steps were enough, and rounding let it.
    pub fn run(&mut self, most: usize, control: &Control<'_>) -> Result<bool, SolveError> {
        let (mut smooth_steps, mut slopes) = (0, Vec::new());
        for step in 0..most {
            if step % REPORT_EVERY == 0 {
                control.report(Progress::Working)?;
            }
            let mut steepness = self.edges.steepest(&self.gradient, &mut self.way);
            if steepness <= self.level || smooth_steps >= SMOOTH_STEPS {
                smooth_steps = 0;
                self.edges.slopes(&self.gradient, &mut slopes);
                let Some((place, side)) = self.best_release(&slopes) else {
                    if self.wake() {
                        self.doze();
                        continue;
                    }
                    return Ok(true);
                };
                let row = self.edges.release(place);
                self.put(row, side);
                steepness = self.edges.steepest(&self.gradient, &mut self.way);
            }
            let rows = (&self.residuals[..self.sleep.awake], &self.sides[..]);
            let stop = self.line.search(self.program, rows, &self.way, steepness, self.level);
            if self.would_disturb(stop.length) {
                self.wake();
                continue;
            }
            if !(stop.length.is_finite() && self.advance(&stop)) {
                break;
            }
            let is_smooth = stop.row.is_none() && stop.crossed.is_empty();
            smooth_steps = if is_smooth { smooth_steps + 1 } else { 0 };
            self.doze();
        }
        Ok(false)
    }

    /// Clears the rounding that the steps have left in `x`, and returns the slope of each row that
    /// makes the gradient 0.
    pub fn finish(&mut self) -> Vec<f64> {
        let (program, pinned) = (&*self.program, &self.edges.pinned);
        let missing = |&i: &usize| -program.residuals[i] - dot(program.rows.row(i), &self.x);
        let mut errors: Vec<f64> = pinned.iter().map(missing).collect();
        self.edges.add_move(&errors, &mut self.x);
        let mut slopes = self.slopes();
        for _ in 0..2 {
            self.edges.slopes(&self.gradient_of(&slopes), &mut errors);
            pinned.iter().zip(&errors).for_each(|(&i, error)| slopes[i] -= error);
        }
        slopes
    }

    pub fn is_pinned(&self, row: usize) -> bool {
        self.sides[row] == 0.0
    }

    fn slopes(&self) -> Vec<f64> {
        self.sides.iter().enumerate().map(|(i, &side)| self.program.slope(i, side)).collect()
    }

    fn gradient_of(&self, slopes: &[f64]) -> Vec<f64> {
        let Program { rows, curvatures, pull, .. } = &*self.program;
        let mut gradient: Vec<f64> =
            (0..pull.len()).map(|j| pull[j] + curvatures[j] * self.x[j]).collect();
        rows.combine(0, slopes, &mut gradient);
        gradient
    }

    /// Puts a row on a `side` of its kink.
    pub fn put(&mut self, row: usize, side: f64) {
        let change = self.program.slope(row, side) - self.program.slope(row, self.sides[row]);
        add_scaled(&mut self.gradient, change, self.program.rows.row(row));
        self.sides[row] = side;
    }

    /// The place of the pinned row whose release descends most steeply, and the side that it goes to.
    fn best_release(&self, slopes: &[f64]) -> Option<(usize, f64)> {
        let (mut best, mut steepest) = (None, self.level);
        for (place, (&row, slope)) in self.edges.pinned.iter().zip(slopes).enumerate() {
            let (up, down) = (-slope - self.program.above[row], slope + self.program.below[row]);
            // No direction is shorter than 1.
            if up.max(down) > steepest {
                let steepness = up.max(down) / self.edges.length(place);
                if steepness > steepest {
                    (best, steepest) = (Some((place, (up - down).signum())), steepness);
                }
            }
        }
        best
    }

    /// Moves along the way as far as `stop` says. Returns whether its row could be pinned.
    fn advance(&mut self, stop: &Stop) -> bool {
        stop.crossed.iter().for_each(|&row| self.put(row, -self.sides[row]));
        add_scaled(&mut self.x, stop.length, &self.way);
        add_scaled(&mut self.residuals[..self.sleep.awake], stop.length, self.line.rates());
        let bends = self.program.curvatures.iter().zip(&self.way);
        self.gradient.iter_mut().zip(bends).for_each(|(g, (h, d))| *g += stop.length * h * d);
        stop.row.is_none_or(|row| {
            self.residuals[row] = 0.0;
            self.put(row, 0.0);
            self.edges.pin(row, self.program.rows.row(row), 0.0)
        })
    }
}
