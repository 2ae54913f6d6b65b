//! The inner loops, with a file for each back end. All of the crate's `unsafe`
//! is here, behind safe functions that do the same on every processor.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[cfg(test)]
mod tests;

#[cfg(not(target_arch = "x86_64"))]
pub use self::portable::{decimal, number};
#[cfg(target_arch = "x86_64")]
pub use self::sse2::{decimal, number};

/// How many bytes are classified at a time.
pub const BLOCK: usize = 64;

/// Whether `byte` separates tokens in decoded text.
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t') | (byte == b'\n') | (byte == b'\r')
}

/// What the bytes of a block are. Bit `i` stands for byte `i`.
#[cfg_attr(test, derive(Clone, Debug, Default, PartialEq))]
pub struct Classes {
    /// Spaces, tabs, line feeds and carriage returns.
    pub blanks: u64,
    /// Line feeds.
    pub feeds: u64,
    /// Carriage returns.
    pub returns: u64,
}

/// What a text holds besides digits and blanks.
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Contents {
    /// Any such byte.
    pub others: bool,
    /// Any such byte that is below a space or outside ASCII.
    pub unusual: bool,
}

/// Fills `results` with `map` of each block of `text`, in order.
pub fn classify<T>(text: &[u8], results: &mut [T], map: impl FnMut(Classes) -> T) -> Contents {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: both features were just detected.
        return unsafe { avx2::classify(text, results, map) };
    }
    portable::classify(text, results, map)
}
