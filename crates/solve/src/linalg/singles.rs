//! Kernels that make single-precision copies, and work on them.

use pulp::{Arch, Simd, WithSimd};

use super::vector::{LANES, simd, total};

/// The entries of a packed copy: `f32` for speed, or `f64` for all digits.
pub(crate) trait Packable: Copy {
    fn round(x: f64) -> Self;
}

impl Packable for f32 {
    #[inline(always)]
    fn round(x: f64) -> f32 {
        x as f32
    }
}

impl Packable for f64 {
    #[inline(always)]
    fn round(x: f64) -> f64 {
        x
    }
}

/// Whether a vector with this sum of squares can be multiplied by others in single precision.
pub(crate) fn fits_single(squares: f64) -> bool {
    squares == 0.0 || (1e-24..1e24).contains(&squares)
}

/// Writes `z = roots * (x - shift)`. Returns `roots . z` and `z . z`, from before the rounding.
pub(crate) fn pack<T: Packable>(out: &mut [T], x: &[f64], roots: &[f64], shift: f64) -> (f64, f64) {
    simd(
        #[inline(always)]
        move || {
            let (mut firsts, mut seconds) = ([0.0; LANES], [0.0; LANES]);
            let (out, out_tail) = out[..x.len()].as_chunks_mut::<LANES>();
            let ((x, x_tail), (roots, roots_tail)) =
                (x.as_chunks::<LANES>(), roots.as_chunks::<LANES>());
            for ((out, &x), &roots) in out.iter_mut().zip(x).zip(roots) {
                let z: [f64; LANES] = std::array::from_fn(|l| roots[l] * (x[l] - shift));
                for l in 0..LANES {
                    firsts[l] += roots[l] * z[l];
                    seconds[l] += z[l] * z[l];
                }
                *out = z.map(T::round);
            }
            let (mut first, mut second) = (total(firsts), total(seconds));
            for ((out, x), root) in out_tail.iter_mut().zip(x_tail).zip(roots_tail) {
                let z = root * (x - shift);
                (*out, first, second) = (T::round(z), first + root * z, second + z * z);
            }
            (first, second)
        },
    )
}

/// Adds `factor * added` to `v`, and returns `next . v`. The arithmetic of the first hides the
/// wait for `next`. All lengths are one multiple of [`SINGLES_PADDING`].
pub(crate) fn add_then_dot(v: &mut [f32], factor: f32, added: &[f32], next: &[f32]) -> f64 {
    Arch::new().dispatch(AddThenDot { v, factor, added, next })
}

/// Two of the widest vectors.
pub(crate) const SINGLES_PADDING: usize = 32;

struct AddThenDot<'a> {
    v: &'a mut [f32],
    factor: f32,
    added: &'a [f32],
    next: &'a [f32],
}

impl WithSimd for AddThenDot<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let v = S::as_mut_simd_f32s(self.v).0.as_chunks_mut::<2>().0;
        let added = S::as_simd_f32s(self.added).0.as_chunks::<2>().0;
        let next = S::as_simd_f32s(self.next).0.as_chunks::<2>().0;
        let (factor, mut sums) = (simd.splat_f32s(self.factor), [simd.splat_f32s(0.0); 2]);
        for ((v, added), next) in v.iter_mut().zip(added).zip(next) {
            for k in 0..2 {
                v[k] = simd.mul_add_e_f32s(factor, added[k], v[k]);
                sums[k] = simd.mul_add_e_f32s(next[k], v[k], sums[k]);
            }
        }
        f64::from(simd.reduce_sum_f32s(simd.add_f32s(sums[0], sums[1])))
    }
}

/// A few entries of a sparse column, which are worked on together.
#[derive(Clone, Copy)]
pub(crate) struct Scattered {
    pub rows: [u32; Self::WIDTH],
    pub values: [f32; Self::WIDTH],
}

impl Scattered {
    pub const WIDTH: usize = 4;

    /// The inner product with `v`, whose length is a power of two. A mask then stands in for the
    /// check of each index.
    #[inline]
    pub fn dot(column: &[Self], v: &[f32]) -> f64 {
        let Some(mask) = v.len().checked_sub(1) else { return 0.0 };
        let mut sums = [0.0; Self::WIDTH];
        for Self { rows, values } in column {
            (0..Self::WIDTH).for_each(|k| sums[k] += values[k] * v[rows[k] as usize & mask]);
        }
        f64::from((sums[0] + sums[2]) + (sums[1] + sums[3]))
    }

    /// Adds `factor` times the column to such a `v`.
    #[inline]
    pub fn add_to(column: &[Self], v: &mut [f32], factor: f32) {
        let Some(mask) = v.len().checked_sub(1) else { return };
        for Self { rows, values } in column {
            (0..Self::WIDTH).for_each(|k| v[rows[k] as usize & mask] += factor * values[k]);
        }
    }
}
