//! The inner loops, with a file for each back end. All of the crate's `unsafe`
//! is here, behind safe functions that do the same on every processor.
//!
//! They look at a *block* of 64 bytes at a time, and give a mask in which bit `i` stands for byte
//! `i`.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod counting;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "x86_64")]
#[path = "sse2.rs"]
mod back_end;
#[cfg(not(target_arch = "x86_64"))]
#[path = "portable.rs"]
mod back_end;

pub use self::back_end::*;

/// How many bytes a block has.
pub const BLOCK: usize = 64;

/// Whether `byte` separates tokens: a space, a tab, CR, LF, a vertical tab or a form feed.
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | matches!(byte, b'\t'..=b'\r')
}

/// Does `work`, for which the compiler may use AVX2 if this processor has that.
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: it was just detected.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// [`counting::pass_numbers`], as quickly as this processor can.
pub fn pass_numbers(text: &[u8], wanted: usize) -> counting::Passed {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: these features were just detected.
        return unsafe { avx2::pass_numbers(text, wanted) };
    }
    counting::pass_numbers(text, wanted, |_| Default::default())
}
