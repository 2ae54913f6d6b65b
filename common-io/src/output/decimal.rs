//! Writes integers as decimal text, in *groups* of eight digits. Two lookups in a table give a
//! group's digits as the eight bytes of a `u64`, which are then copied at once.

/// One more than the largest group.
const GROUP: u64 = 100_000_000;

/// The four digits of each number below 10,000, one a byte from the lowest on.
static FOURS: [u32; 10_000] = {
    let mut fours = [0; 10_000];
    let mut number = 0;
    while number < 10_000 {
        fours[number] = fours[number / 10] >> 8 | (number as u32 % 10) << 24;
        number += 1;
    }
    fours
};

/// Adds the digits of `value` to `text`.
#[inline(always)]
pub fn push_u64(text: &mut Vec<u8>, value: u64) {
    if value < GROUP {
        return push_group(text, value, 1);
    }
    let high = value / GROUP;
    if high < GROUP {
        push_group(text, high, 1);
    } else {
        push_group(text, high / GROUP, 1);
        push_group(text, high % GROUP, 8);
    }
    push_group(text, value % GROUP, 8);
}

/// Adds the digits of `value` to `text`.
#[inline]
pub fn push_u128(text: &mut Vec<u8>, value: u128) {
    if value <= u64::MAX as u128 {
        return push_u64(text, value as u64);
    }
    push_u128(text, value / GROUP as u128);
    push_group(text, (value % GROUP as u128) as u64, 8);
}

/// Adds a minus to `text` if one is due, without a branch.
#[inline(always)]
pub fn push_sign(text: &mut Vec<u8>, is_negative: bool) {
    let end = text.len() + is_negative as usize;
    text.push(b'-');
    text.truncate(end);
}

/// Adds a `group`, with only as many leading zeros as make `min_len` digits.
///
/// Adding eight bytes and taking some back is quicker than a copy of varying size, and has no branch
/// to mispredict. Each 0x30 turns a digit into its character.
#[inline(always)]
fn push_group(text: &mut Vec<u8>, group: u64, min_len: usize) {
    let four = |number: u32| FOURS[number as usize] as u64;
    let digits = four(group as u32 / 10_000) | four(group as u32 % 10_000) << 32;
    let zeros = (digits | 1 << (64 - 8 * min_len)).trailing_zeros() as usize / 8;
    let end = text.len() + 8 - zeros;
    text.extend_from_slice(&(digits >> (8 * zeros) | 0x3030_3030_3030_3030).to_le_bytes());
    text.truncate(end);
}
