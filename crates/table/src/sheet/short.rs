//! Short decimals, which most cells are, parsed eight digits at a time.
//!
//! A general parser branches on each digit and on the sign, and cells of varying length make the
//! processor guess those branches wrongly.

const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// A one in each byte of a word.
const EACH: u64 = u64::MAX / 0xff;

/// The value and length of the `-12.345` that a text starts with, up to eight bytes on each side
/// of the `mark`. The caller checks that the cell ends there.
#[inline(always)]
pub(super) fn decimal(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    // A minus is read as a leading zero, so that loading the digits need not wait for it.
    let start = word(text);
    let sign = usize::from(start as u8 == b'-');
    let (whole, length) = digits(start + sign as u64 * u64::from(b'0' - b'-'));
    let mut end = length;
    let mut value = whole as i64 as f64;
    if text.get(end) == Some(&mark) {
        let (fraction, places) = digits(word(&text[end + 1..]));
        let scaled = Some(whole * POWERS[places] + fraction).filter(|&scaled| scaled < 1 << 53)?;
        // Both are exact as floats, so their quotient is correctly rounded.
        value = scaled as i64 as f64 / POWERS[places] as i64 as f64;
        end += 1 + places;
    }
    (length > sign).then_some((f64::from_bits(value.to_bits() | (sign as u64) << 63), end))
}

/// The first eight bytes, or as many as there are, with the first lowest.
#[inline]
fn word(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The value and count of the digits that a word starts with.
#[inline]
fn digits(word: u64) -> (u64, usize) {
    let values = word ^ (EACH * 0x30);
    let above_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let count = above_nine.trailing_zeros() / 8;
    // The shift leaves zeros before the digits; then neighbours join in twos, fours and eights.
    let ones = values.unbounded_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff, count as usize)
}
