//! Short decimals, which most cells are, parsed eight digits at a time.
//!
//! A general parser branches on each digit and on the sign, and cells of varying length make the
//! processor guess those branches wrongly.

const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// A one in each byte of a word.
const EACH: u64 = u64::MAX / 0xff;

/// The value and length of the `-12.345` that a text starts with, up to eight digits on each side
/// of the `mark`. The caller checks that the cell ends there.
#[inline]
pub(super) fn decimal(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    let sign = usize::from(*text.first()? == b'-');
    let (whole, length) = digits(&text[sign..]);
    let mut end = sign + length;
    let mut value = whole as i64 as f64;
    if text.get(end) == Some(&mark) {
        let (fraction, places) = digits(&text[end + 1..]);
        let scaled = Some(whole * POWERS[places] + fraction).filter(|&scaled| scaled < 1 << 53)?;
        // Both are exact as floats, so their quotient is correctly rounded.
        value = scaled as i64 as f64 / POWERS[places] as i64 as f64;
        end += 1 + places;
    }
    (length > 0).then_some((f64::from_bits(value.to_bits() | (sign as u64) << 63), end))
}

/// The value and count of the first eight digits, or of as many as there are.
#[inline]
fn digits(text: &[u8]) -> (u64, usize) {
    let word = match text.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let values = word ^ (EACH * 0x30);
    let above_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let count = above_nine.trailing_zeros() / 8;
    // The shift leaves zeros before the digits; then neighbours join in twos, fours and eights.
    let ones = values.unbounded_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff, count as usize)
}
