//! Rows that stand apart from the others along the design's main directions.

use momfit_median::{mad, median};
use momfit_solve::Column;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::rows::{finite, mean, product};
use crate::scan::{Keeps, scan};
use crate::{Error, Task};

/// The principal directions that are searched. A tight cluster of rows makes one of its own.
const DIRECTIONS: usize = 2;

/// Power iterations. A cluster that can mislead a fit has several times the variance of any other
/// direction, so that a few are enough.
const ITERATIONS: usize = 4;

/// A row stands apart beyond this many robust deviations.
const APART: f64 = 3.5;

/// Whether each row stands apart along the leading principal directions of the weighted rows. The
/// search starts from some of these [`random_projections`].
pub(super) fn rows_apart(
    task: &Task<'_>,
    mut projections: Vec<Vec<f64>>,
) -> Result<Vec<bool>, Error> {
    projections.truncate(DIRECTIONS.min(task.design.ncols()));
    for _ in 1..ITERATIONS {
        orthonormalize(&mut projections, task.weights);
        projections = iterate(task, projections)?;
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

/// The rows along `count` directions. Each is a random sum of rows, so that the order of the columns
/// has no say.
pub(super) fn random_projections(task: &Task<'_>, count: u64) -> Result<Vec<Vec<f64>>, Error> {
    let random_rows = |stream: u64| {
        let mut rng = ChaCha8Rng::seed_from_u64(task.settings.seed);
        rng.set_stream(stream);
        let draw = |&weight: &f64| if weight > 0.0 { rng.random_range(-1.0..1.0) } else { 0.0 };
        task.weights.iter().map(draw).collect()
    };
    iterate(task, (0..count).map(random_rows).collect())
}

/// Multiplies each vector by `X X' W`, in one pass that keeps no copy of a column.
fn iterate(task: &Task<'_>, mut vectors: Vec<Vec<f64>>) -> Result<Vec<Vec<f64>>, Error> {
    vectors.iter_mut().for_each(|vector| *vector = product(vector, task.weights));
    let zeros = || vec![vec![0.0; task.targets.len()]; vectors.len()];
    let pieces = scan(task.design, Some(task), Keeps::RowSums, zeros, |sums, _, column| {
        sums.iter_mut().zip(&vectors).for_each(|(sum, v)| column.add_to(sum, column.dot(v)));
    })?;
    for (k, vector) in vectors.iter_mut().enumerate() {
        for (i, x) in vector.iter_mut().enumerate().filter(|&(i, _)| task.weights[i] > 0.0) {
            *x = finite(pieces.iter().map(|sums| sums[k][i]).sum());
        }
    }
    Ok(vectors)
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
