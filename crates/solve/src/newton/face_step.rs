//! A Newton step on the face of the norm.
//!
//! On its face the norm is smooth, so one linear system gives the minimum, however badly the
//! columns are conditioned. If the way there meets a wall, such as a coefficient reaching zero,
//! the step follows that wall from there on, at the cost of one more solve in the same factor.

use momfit_norm::Face;

use super::subproblem::Subproblem;
use crate::linalg::{Cholesky, Square, add_scaled, dot};
use crate::{Control, Progress, SolveError};

/// How often a step on a curved face is halved before it is given up.
const HALVINGS: i32 = 8;

impl Subproblem<'_, '_> {
    /// The cost of a step on a face of `k` dimensions, with a few walls on the way.
    pub fn face_cost(&self, k: usize) -> f64 {
        let k = k as f64;
        self.model.hessian.reduce_cost(k as usize)
            + k * k * (k / 8.0 + 20.0)
            + 2.0 * self.model.sweep_cost()
    }

    /// Returns whether the point moved.
    pub fn step_on(&mut self, face: &Face, control: &Control<'_>) -> Result<bool, SolveError> {
        let mut hessian = self.model.reduce(&face.basis, control)?;
        let mut gradient = face.basis.dots(&self.model.gradient());
        add_norm(face, self.lambda, &mut gradient, &mut hessian);
        let Some(factor) = Cholesky::new(&hessian) else { return Ok(false) };
        let mut newton: Vec<f64> = gradient.iter().map(|g| -g).collect();
        factor.solve(&mut newton);
        let step = follow_walls(face, &factor, newton, control)?;

        let mut direction = vec![0.0; self.t.len()];
        face.basis.add_to(&mut direction, &step);
        Ok(self.try_move(&direction, HALVINGS))
    }
}

/// Adds the derivatives of `lambda` times the norm, in the coordinates of its face.
fn add_norm(face: &Face, lambda: f64, gradient: &mut [f64], hessian: &mut Square) {
    add_scaled(gradient, lambda, &face.slopes);
    for bend in &face.bends {
        let (span, weight) = (bend.span.clone(), lambda * bend.weight);
        let point = &face.coordinates[span.clone()];
        let length = point.iter().fold(0.0, |length: f64, &c| length.hypot(c));
        let unit: Vec<f64> = point.iter().map(|c| c / length).collect();
        add_scaled(&mut gradient[span.clone()], weight, &unit);
        for (k, j) in span.clone().enumerate() {
            let column = &mut hessian.column_mut(j)[span.clone()];
            add_scaled(column, -weight / length * unit[k], &unit);
            column[k] += weight / length;
        }
    }
}

/// The move that heads along `ahead` and, at each wall, for the minimum within all walls met.
fn follow_walls(
    face: &Face,
    factor: &Cholesky,
    mut ahead: Vec<f64>,
    control: &Control<'_>,
) -> Result<Vec<f64>, SolveError> {
    let mut step = vec![0.0; ahead.len()];
    let mut room = face.walls.dots(&face.coordinates);
    // For each wall met, the move that leaves it most cheaply while it stays on the earlier ones.
    let mut exits: Vec<Vec<f64>> = Vec::new();
    loop {
        let approach = face.walls.dots(&ahead);
        let reach = |wall: usize| room[wall].max(0.0) / -approach[wall];
        let crossed = (0..room.len()).filter(|&wall| approach[wall] < 0.0 && reach(wall) < 1.0);
        let Some(wall) = crossed.min_by(|&a, &b| reach(a).total_cmp(&reach(b))) else {
            add_scaled(&mut step, 1.0, &ahead);
            return Ok(step);
        };
        let length = reach(wall);
        add_scaled(&mut step, length, &ahead);
        add_scaled(&mut room, length, &approach);
        room[wall] = f64::INFINITY;
        ahead.iter_mut().for_each(|x| *x *= 1.0 - length);

        control.report(Progress::Working)?;
        let (at, normal) = face.walls.get(wall);
        let across = |x: &[f64]| at.iter().zip(normal).map(|(&k, a)| a * x[k]).sum::<f64>();
        let mut exit = vec![0.0; step.len()];
        at.iter().zip(normal).for_each(|(&k, a)| exit[k] += a);
        factor.solve(&mut exit);
        let unconstrained = across(&exit);
        exits.iter().for_each(|earlier| add_scaled(&mut exit, -across(earlier), earlier));
        let compliance = across(&exit);
        if compliance <= 1e3 * f64::EPSILON * unconstrained || !dot(&exit, &exit).is_finite() {
            // The earlier walls have cancelled all the digits that the factor had.
            return Ok(step);
        }
        let root = compliance.sqrt();
        exit.iter_mut().for_each(|x| *x /= root);
        let excess = across(&ahead) / root;
        add_scaled(&mut ahead, -excess, &exit);
        exits.push(exit);
    }
}
