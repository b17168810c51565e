//! Exponentials and logarithms without branches or tables, so that loops over them vectorize.
//!
//! They are accurate to a few units in the last place. They use no fused multiply-add, so every
//! processor gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// `ln 2` in two parts. The first has few enough bits to be multiplied exactly by an exponent.
const LN_2: (f64, f64) = (0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10);

/// Adding this rounds to a whole number, which is then found in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The exponential of anything lower is under the least normal float, and is taken as 0.
const UNDERFLOW: f64 = -708.0;

/// `exp(r)` for `|r| <= ln 2 / 2`, interpolated at Chebyshev nodes as `1 + r + r^2 * polynomial`.
const EXP: [f64; 10] = [
    0.5000000000000001,
    0.16666666666666669,
    0.041666666666624164,
    0.008333333333330065,
    0.0013888888917196719,
    0.00019841269863040545,
    2.4801521322368692e-05,
    2.7557268480310024e-06,
    2.7620075879983367e-07,
    2.5100375832561234e-08,
];

/// `2 atanh(s)` for `|s| <= 3 - sqrt 8`, likewise, as `2 s + s^3 * polynomial(s^2)`.
const ATANH: [f64; 7] = [
    0.666666666666667,
    0.39999999999899505,
    0.28571428625975487,
    0.2222221113479508,
    0.18182889125261723,
    0.15331721600556042,
    0.14616449685043403,
];

/// Horner's rule on the even and the odd terms apart, which halves the wait for each result.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let horner = |top: usize| {
        let (mut sum, mut k) = (coefficients[top], top);
        while k >= 2 {
            k -= 2;
            sum = sum * square + coefficients[k];
        }
        sum
    };
    horner((N - 1) & !1) + x * horner((N - 2) | 1)
}

/// `exp(-|x|)`.
#[inline(always)]
pub(crate) fn decay(x: f64) -> f64 {
    let x = -x.abs();
    let rounded = x * LOG2_E + ROUNDER;
    let power = rounded - ROUNDER;
    let r = x - power * LN_2.0 - power * LN_2.1;
    let near_one = 1.0 + (r + r * r * polynomial(&EXP, r));
    let two_to_the_power = f64::from_bits((rounded.to_bits() << 52).wrapping_add(1f64.to_bits()));
    if x < UNDERFLOW { 0.0 } else { near_one * two_to_the_power }
}

/// `ln(2^power * (1 + s) / (1 - s))`.
#[inline(always)]
fn ln_of_parts(power: f64, s: f64) -> f64 {
    let square = s * s;
    power * LN_2.0 + (2.0 * s + (s * square * polynomial(&ATANH, square) + power * LN_2.1))
}

/// `ln(1 + x)` for `x` from 0 to 1.
#[inline(always)]
pub(crate) fn ln_1p(x: f64) -> f64 {
    // From sqrt 2 up, `1 + x` is halved.
    let power = if x > 2.0 * FRAC_1_SQRT_2 - 1.0 { 1.0 } else { 0.0 };
    ln_of_parts(power, (x - power) / (x + (2.0 + power)))
}

/// `x ln x` for `x` from 0 to 1. For a subnormal `x` it is only about right.
#[inline(always)]
pub(crate) fn x_ln_x(x: f64) -> f64 {
    // Splits `x` into `2^power * m`, with `m` within a factor of sqrt 2 of 1.
    let biased = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let m = f64::from_bits(x.to_bits().wrapping_add(1f64.to_bits()).wrapping_sub(biased << 52));
    let power = f64::from_bits(ROUNDER.to_bits() + biased) - (ROUNDER + 1023.0);
    x * ln_of_parts(power, (m - 1.0) / (m + 1.0))
}
