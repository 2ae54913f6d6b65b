//! Floats with a given number of decimals, rounded exactly as the standard library does.
//!
//! A float is a whole number of 53 bits, divided by 2^shift. Its fraction times
//! 10^decimals fits in a `u128`. Shifting that gives the decimals, and the bits that
//! fall off decide the rounding.

use super::decimal::{push_sign, push_u64};

const FRACTION_BITS: u64 = 52;
/// A float with this exponent field is its 53 bits, unshifted.
const UNSHIFTED: u64 = 1075;
/// Twice 10^18 still fits in a `u64`.
const MAX_DECIMALS: usize = 18;

/// Adds `value` to `text`, with this many `decimals`. Returns false, and adds nothing, if either
/// is unusual.
#[inline]
pub fn push_fixed(text: &mut Vec<u8>, value: f64, decimals: usize) -> bool {
    let exponent = value.abs().to_bits() >> FRACTION_BITS;
    // Rust 1.63 rounds 0.5 to 1, and later versions round it to 0.
    if exponent >= UNSHIFTED || decimals > MAX_DECIMALS || decimals == 0 && value.abs() == 0.5 {
        return false;
    }
    // A value that needs a longer shift, such as 0, rounds to 0 with this one too.
    let shift = (UNSHIFTED - exponent).min(127);
    let mantissa = (value.to_bits() % (1 << FRACTION_BITS) + (1 << FRACTION_BITS)) as u128;
    let below_one = (1 << shift) - 1;
    let scale = 10u64.pow(decimals as u32);
    let scaled = (mantissa & below_one) * scale as u128;
    let mut whole = (mantissa >> shift) as u64;
    let mut fraction = (scaled >> shift) as u64;

    // A tie goes to the even neighbour.
    let rest = scaled & below_one;
    let half = 1 << (shift - 1);
    let last_place = if decimals == 0 { whole } else { fraction };
    fraction += (rest + (last_place % 2) as u128 > half) as u64;
    if fraction == scale {
        whole += 1;
        fraction = 0;
    }

    push_sign(text, value.is_sign_negative());
    push_u64(text, whole);
    if decimals > 0 {
        // A leading 1 keeps the fraction's zeros, and then gives way to the point.
        let point = text.len();
        push_u64(text, scale + fraction);
        text[point] = b'.';
    }
    true
}
