//! Writes integers as decimal text, in *groups* of eight digits. Two lookups in a table give a
//! group's digits as the eight bytes of a `u64`, which are then copied at once.

/// One more than the largest group.
const GROUP: u64 = 100_000_000;
/// The character `0` in each byte.
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The four digits of each number below 10,000, one a byte from the lowest on.
///
/// Ten numbers in a row differ only in their last digit. Using that keeps the inner loop short,
/// which matters because rustc interprets it in every build of a bundle.
static FOURS: [u32; 10_000] = {
    let mut fours = [0; 10_000];
    let mut number = 0;
    while number < 10_000 {
        let mut digits = fours[number / 10] >> 8;
        let end = number + 10;
        while number < end {
            fours[number] = digits;
            digits += 1 << 24;
            number += 1;
        }
    }
    fours
};

/// Adds the digits of `value` to `text`.
#[inline(always)]
pub fn push_u64(text: &mut Vec<u8>, value: u64) {
    if value < GROUP {
        return push_first_group(text, value);
    }
    let high = value / GROUP;
    if high < GROUP {
        push_first_group(text, high);
    } else {
        push_first_group(text, high / GROUP);
        push_group(text, high % GROUP);
    }
    push_group(text, value % GROUP);
}

/// Adds the digits of `value` to `text`.
#[inline]
pub fn push_u128(text: &mut Vec<u8>, value: u128) {
    if value <= u64::MAX as u128 {
        return push_u64(text, value as u64);
    }
    push_u128(text, value / GROUP as u128);
    push_group(text, (value % GROUP as u128) as u64);
}

/// Adds a minus to `text` if one is due, without a branch.
#[inline(always)]
pub fn push_sign(text: &mut Vec<u8>, is_negative: bool) {
    push_first(text, [b'-'], is_negative as usize);
}

/// Adds all eight digits of a group.
#[inline(always)]
fn push_group(text: &mut Vec<u8>, group: u64) {
    text.extend_from_slice(&(digits(group) | ZEROS).to_le_bytes());
}

/// Adds a group without its leading zeros. The last digit stays even if it is zero.
#[inline(always)]
fn push_first_group(text: &mut Vec<u8>, group: u64) {
    let digits = digits(group);
    let zeros = (digits | 1 << (8 * 7)).trailing_zeros() as usize / 8;
    push_first(text, ((digits | ZEROS) >> (8 * zeros)).to_le_bytes(), 8 - zeros);
}

/// Adds the first `count` bytes. Adding all and taking some back is quicker
/// than a copy of varying size, and has no branch to mispredict.
#[inline(always)]
fn push_first<const N: usize>(text: &mut Vec<u8>, bytes: [u8; N], count: usize) {
    let len = text.len();
    text.extend_from_slice(&bytes);
    text.truncate(len + count);
}

/// The eight digits of `group`, one a byte from the lowest on.
#[inline(always)]
fn digits(group: u64) -> u64 {
    let four = |number: u32| FOURS[number as usize] as u64;
    four(group as u32 / 10_000) | four(group as u32 % 10_000) << 32
}
