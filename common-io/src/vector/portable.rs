//! The back end for any processor.

/// The bits of the blanks in the block that `text` starts with.
pub fn blanks(text: &[u8]) -> u64 {
    (0..64).map(|at| (matches!(text[at], b' ' | b'\t'..=b'\r') as u64) << at).sum()
}

/// The value of the last `len` of 32 bytes, if those are 1 to 24 digits and it fits.
pub fn number(window: &[u8], len: usize) -> Option<u64> {
    let digits = (1..=24).contains(&len).then(|| &window[32 - len..])?;
    digits.iter().try_fold(0u64, |sum, &byte| {
        sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
    })
}

/// The value of the last `len` of 32 bytes without their point, and how many digits follow that
/// point. They must be 1 to 15 digits and at most one point.
pub fn decimal(window: &[u8], len: usize) -> Option<(u64, usize)> {
    let text = &window[32usize.checked_sub(len)?..];
    let point = text.iter().rposition(|&byte| byte == b'.');
    let (whole, fraction) = point.map_or((text, &[][..]), |at| (&text[..at], &text[at + 1..]));
    if !(1..=15).contains(&(whole.len() + fraction.len())) {
        return None;
    }
    let append = |value: u64, &byte: &u8| Some(value * 10 + (byte as char).to_digit(10)? as u64);
    Some((whole.iter().chain(fraction).try_fold(0, append)?, fraction.len()))
}
