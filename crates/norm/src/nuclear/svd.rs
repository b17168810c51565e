//! Singular value decompositions.
//!
//! A small matrix is decomposed by one-sided Jacobi rotations, which have none of the overhead of
//! a blocked method, and keep the digits of entries far smaller than the rest.

use std::array::from_fn;

use faer::{Mat, MatRef};

use crate::kernels::max_abs;

/// With more singular values than this, faer is faster.
const MOST_ROTATED: usize = 12;

/// Rotations converge quadratically, and take about a quarter of this many sweeps.
const MAX_SWEEPS: usize = 30;

/// Columns whose product is below this are orthogonal, where the largest entry is 1.
const NEGLIGIBLE: f64 = 1e-100;

/// Columns are padded to a multiple of this, so that their loops vectorize.
const LANES: usize = 4;

type Lanes = [f64; LANES];

/// `left * diag(values) * right'`. The vectors of a value of 0 may be 0 too.
pub(super) struct Svd {
    pub left: Mat<f64>,
    /// From the largest down.
    pub values: Vec<f64>,
    pub right: Mat<f64>,
}

impl Svd {
    /// Fails if an entry is not finite.
    pub fn new(matrix: MatRef<'_, f64>) -> Option<Self> {
        if matrix.nrows() < matrix.ncols() {
            let Self { left, values, right } = Self::new(matrix.transpose())?;
            return Some(Self { left: right, values, right: left });
        }
        let (rows, k) = matrix.shape();
        if k > MOST_ROTATED {
            let svd = matrix.thin_svd().ok()?;
            let values = svd.S().column_vector().iter().copied().collect();
            return Some(Self { left: svd.U().to_owned(), values, right: svd.V().to_owned() });
        }
        let rotated = Rotated::new(matrix, true)?;
        let order = rotated.lengths();
        let (mut left, mut right) = (Mat::zeros(rows, k), Mat::zeros(k, k));
        for (place, &(length, j)) in order.iter().enumerate().filter(|(_, pair)| pair.0 > 0.0) {
            let (top, bottom) = rotated.column(j).split_at(rotated.height);
            let entries = left.col_as_slice_mut(place).iter_mut().zip(top.as_flattened());
            entries.for_each(|(out, x)| *out = x / length);
            right.col_as_slice_mut(place).copy_from_slice(&bottom.as_flattened()[..k]);
        }
        let values = order.iter().map(|(length, _)| length * rotated.unit).collect();
        Some(Self { left, values, right })
    }

    /// The values alone.
    pub fn values(matrix: MatRef<'_, f64>) -> Option<Vec<f64>> {
        let tall = if matrix.nrows() < matrix.ncols() { matrix.transpose() } else { matrix };
        if tall.ncols() > MOST_ROTATED {
            return tall.singular_values().ok();
        }
        let rotated = Rotated::new(tall, false)?;
        Some(rotated.lengths().iter().map(|(length, _)| length * rotated.unit).collect())
    }
}

/// A tall matrix over its largest entry, times the rotation that makes its columns orthogonal.
struct Rotated {
    /// Column after column: `height` lanes of the matrix, and then any of the rotation.
    entries: Vec<Lanes>,
    height: usize,
    stride: usize,
    count: usize,
    unit: f64,
}

impl Rotated {
    fn new(matrix: MatRef<'_, f64>, keeps_rotation: bool) -> Option<Self> {
        let (height, count) = (matrix.nrows().div_ceil(LANES), matrix.ncols());
        let stride = height + if keeps_rotation { count.div_ceil(LANES) } else { 0 };
        let mut entries = vec![[0.0; LANES]; stride * count];
        for (column, out) in matrix.col_iter().zip(entries.chunks_exact_mut(stride)) {
            out.as_flattened_mut().iter_mut().zip(column.iter()).for_each(|(out, x)| *out = *x);
        }
        let flat = entries.as_flattened_mut();
        let unit = max_abs(flat).max(f64::MIN_POSITIVE);
        flat.iter_mut().for_each(|x| *x /= unit);
        if flat.iter().any(|x| x.is_nan()) {
            return None;
        }
        (0..count).filter(|_| keeps_rotation).for_each(|j| {
            flat[(j * stride + height) * LANES + j] = 1.0;
        });
        let mut rotated = Self { entries, height, stride, count, unit };
        (0..MAX_SWEEPS).find(|_| rotated.sweep() <= 4.0 * f64::EPSILON);
        Some(rotated)
    }

    fn column(&self, j: usize) -> &[Lanes] {
        &self.entries[j * self.stride..][..self.stride]
    }

    /// The length and position of each column, from the longest down.
    fn lengths(&self) -> Vec<(f64, usize)> {
        let length = |x: &[Lanes]| products(x, x)[0].sqrt();
        let mut lengths: Vec<_> =
            (0..self.count).map(|j| (length(&self.column(j)[..self.height]), j)).collect();
        lengths.sort_by(|a, b| b.0.total_cmp(&a.0));
        lengths
    }

    /// Rotates each pair of columns once. Returns about the largest cosine that is left.
    ///
    /// Pairs with one sum of positions share no column, so their slow roots and divisions overlap.
    fn sweep(&mut self) -> f64 {
        let (count, height, stride) = (self.count, self.height, self.stride);
        let (mut cosine, mut sine) = (0.0_f64, 0.0_f64);
        let mut turns = [(0, 0, 0.0, 0.0); MOST_ROTATED / 2];
        for sum in 0..count {
            let mut found = 0;
            for (i, j) in (0..count).map(|i| (i, if i <= sum { sum - i } else { sum + count - i }))
            {
                if i >= j {
                    continue;
                }
                let [first, second, mixed] =
                    products(&self.column(i)[..height], &self.column(j)[..height]);
                if mixed.abs() > NEGLIGIBLE {
                    let (apart, mixed_twice) = (second - first, 2.0 * mixed);
                    let reach = (apart * apart + mixed_twice * mixed_twice).sqrt();
                    let far = apart.abs() + reach;
                    let scale = (2.0 * reach * far).sqrt().recip();
                    let (c, s) = (far * scale, mixed_twice * scale * apart.signum());
                    (turns[found], found) = ((i, j, c, s), found + 1);
                    (cosine, sine) =
                        (cosine.max(mixed * mixed / (first * second)), sine.max(s * s));
                }
            }
            for &(i, j, c, s) in &turns[..found] {
                let (before, after) = self.entries.split_at_mut(j * stride);
                for (x, y) in before[i * stride..][..stride].iter_mut().zip(after) {
                    (*x, *y) = (from_fn(|l| c * x[l] - s * y[l]), from_fn(|l| s * x[l] + c * y[l]));
                }
            }
        }
        (cosine * cosine.max(sine)).sqrt()
    }
}

/// `<x, x>`, `<y, y>` and `<x, y>`.
#[inline(always)]
fn products(x: &[Lanes], y: &[Lanes]) -> [f64; 3] {
    let mut sums = [[0.0; LANES]; 3];
    for (x, y) in x.iter().zip(y) {
        for l in 0..LANES {
            sums[0][l] += x[l] * x[l];
            sums[1][l] += y[l] * y[l];
            sums[2][l] += x[l] * y[l];
        }
    }
    sums.map(|sum| (sum[0] + sum[2]) + (sum[1] + sum[3]))
}
