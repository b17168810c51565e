//! The derivative of the nuclear norm's prox.
//!
//! The prox maps each singular value `s` to `f = max(s - step, 0)`. Written in the singular vectors,
//! entry `(i, j)` of a change is multiplied by `(f_i - f_j) / (s_i - s_j)` in its symmetric part,
//! and by `(f_i + f_j) / (s_i + s_j)` in the rest. All that the vectors do not span acts as one more
//! direction, whose value is 0.

use faer::Mat;

use super::svd::Svd;

/// The derivative at the matrix of `svd`, column after column.
pub(super) fn derivative(svd: &Svd, step: f64) -> Vec<f64> {
    let (rows, columns, k) = (svd.left.nrows(), svd.right.nrows(), svd.values.len());
    let factors = |i: usize, j: usize| {
        let [a, b] = [i, j].map(|i| svd.values.get(i).copied().unwrap_or(0.0));
        let (f, g) = ((a - step).max(0.0), (b - step).max(0.0));
        if f + g == 0.0 {
            return (0.0, 0.0);
        }
        (if a.min(b) > step { 1.0 } else { (f - g) / (a - b) }, (f + g) / (a + b))
    };
    let blend = |size: usize, sign: f64| {
        Mat::from_fn(size, size, |i, j| {
            let (symmetric, skew) = factors(i, j);
            0.5 * (symmetric + sign * skew)
        })
    };
    // An entry of the change stays in its place, or crosses the diagonal.
    let staying = (projectors(&svd.left) * blend(k + 1, 1.0), projectors(&svd.right));
    let mixed = outer(&svd.left, &svd.right, k);
    let crossing = &mixed * blend(k, -1.0);

    let mut derivative = Vec::with_capacity((rows * columns).pow(2));
    for column in 0..columns {
        let stays = &staying.0 * staying.1.subrows(columns * column, columns).transpose();
        let crosses = crossing.subrows(rows * column, rows) * mixed.transpose();
        for (row, other) in (0..rows).flat_map(|row| (0..columns).map(move |other| (row, other))) {
            let stays = &stays.col_as_slice(other)[rows * row..];
            let crosses = crosses.col_as_slice(row + rows * other);
            derivative.extend(stays.iter().zip(crosses).map(|(a, b)| a + b));
        }
    }
    derivative
}

/// The matrices `a[k] b[k]'` of the columns, each as one column, and zeros up to `count`.
fn outer(a: &Mat<f64>, b: &Mat<f64>, count: usize) -> Mat<f64> {
    let mut outer = Mat::zeros(a.nrows() * b.nrows(), count);
    for k in 0..a.ncols() {
        let pieces = outer.col_as_slice_mut(k).chunks_exact_mut(a.nrows());
        for (out, b) in pieces.zip(b.col_as_slice(k)) {
            out.iter_mut().zip(a.col_as_slice(k)).for_each(|(out, a)| *out = a * b);
        }
    }
    outer
}

/// The projector on each of `vectors`, and then the one on all that they leave.
fn projectors(vectors: &Mat<f64>) -> Mat<f64> {
    let (size, count) = vectors.shape();
    let mut projectors = outer(vectors, vectors, count + 1);
    let mut rest = vec![0.0; size * size];
    rest.iter_mut().step_by(size + 1).for_each(|x| *x = 1.0);
    for k in 0..count {
        rest.iter_mut().zip(projectors.col_as_slice(k)).for_each(|(rest, x)| *rest -= x);
    }
    projectors.col_as_slice_mut(count).copy_from_slice(&rest);
    projectors
}
