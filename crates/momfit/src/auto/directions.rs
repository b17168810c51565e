//! Rows that stand apart from the others along the design's main directions.

use momfit_median::{mad, median};
use momfit_solve::Column;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::rows::{finite, mean};
use crate::{Error, Task};

/// The principal directions that are searched. A tight cluster of rows makes one of its own.
const DIRECTIONS: usize = 2;

/// Power iterations. A cluster that can mislead a fit has several times the variance of any other
/// direction, so that a few are enough.
const ITERATIONS: usize = 4;

/// A row stands apart beyond this many robust deviations.
const APART: f64 = 3.5;

/// Whether each row stands apart along the leading principal directions of the weighted rows.
pub(super) fn rows_apart(task: &Task<'_>) -> Result<Vec<bool>, Error> {
    let streams = 0..DIRECTIONS.min(task.design.ncols()) as u64;
    let mut projections: Vec<_> = streams.map(|stream| random_rows(task, stream)).collect();
    for _ in 0..ITERATIONS {
        orthonormalize(&mut projections, task.weights);
        projections = task.map(projections, |projection| iterate(task, &projection))?;
    }
    orthonormalize(&mut projections, task.weights);
    let mut apart = vec![false; task.targets.len()];
    for projection in projections {
        let centre = median(&projection, Some(task.weights))?;
        let limit = APART * mad(&projection, Some(task.weights))?;
        if limit > 0.0 {
            apart.iter_mut().zip(projection).for_each(|(is, x)| *is |= (x - centre).abs() > limit);
        }
    }
    Ok(apart)
}

/// A random number for each row of positive weight, and 0 for the others.
pub(super) fn random_rows(task: &Task<'_>, stream: u64) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(task.settings.seed);
    rng.set_stream(stream);
    task.weights
        .iter()
        .map(|&weight| if weight > 0.0 { rng.random_range(-1.0..1.0) } else { 0.0 })
        .collect()
}

/// Multiplies by `X X' W`.
pub(super) fn iterate(task: &Task<'_>, projection: &[f64]) -> Result<Vec<f64>, Error> {
    task.proceed()?;
    let mut direction = vec![0.0; task.design.ncols()];
    task.design.correlate(&crate::rows::product(projection, task.weights), &mut direction);
    let mut next = vec![0.0; projection.len()];
    task.design.multiply(&direction, &mut next);
    Ok(next
        .into_iter()
        .zip(task.weights)
        .map(|(x, &w)| if w > 0.0 { finite(x) } else { 0.0 })
        .collect())
}

/// Centres the vectors and makes them orthonormal under the weights. One that vanishes stays 0.
fn orthonormalize(vectors: &mut [Vec<f64>], weights: &[f64]) {
    let inner = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b), weights);
    for k in 0..vectors.len() {
        let (earlier, vector) = vectors.split_at_mut(k);
        let vector = &mut vector[0];
        let centre = mean(vector.iter().copied(), weights);
        vector.iter_mut().for_each(|x| *x -= centre);
        for other in earlier {
            let overlap = inner(other, vector);
            Column::Dense(other).add_to(vector, -overlap);
        }
        let length = inner(vector, vector).sqrt();
        vector.iter_mut().for_each(|x| *x = if length.is_normal() { *x / length } else { 0.0 });
    }
}
