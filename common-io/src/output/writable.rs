//! How each type is written.

use super::decimal::{push_sign, push_u128, push_u64};
use super::fixed::push_fixed;
use super::{Output, Writable};

/// A float, and how many decimals to round it to.
///
/// ```
/// # use common_io::{Fixed, Output, Scanner, Text};
/// # let answer = |_: &mut Scanner, output: &mut Output| {
/// output.println((Fixed(2.0 / 3.0, 4), Text(b"#.#")));
/// # Ok(()) };
/// # assert_eq!(common_io::testkit::run_on(answer, "").unwrap(), "0.6667 #.#\n");
/// ```
#[derive(Clone, Copy)]
pub struct Fixed(pub f64, pub usize);

impl Writable for Fixed {
    #[inline]
    fn write(&self, output: &mut Output) {
        if !push_fixed(&mut output.text, self.0, self.1) {
            let _ = write!(output, "{:.*}", self.1, self.0);
        }
    }
}

/// Bytes to be written as text. On their own they are a row of numbers.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a [u8]);

impl Writable for Text<'_> {
    #[inline]
    fn write(&self, output: &mut Output) {
        output.text.extend_from_slice(self.0);
    }
}

macro_rules! write_unsigned {
    ($push:ident as $wide:ty: $($int:ty)*) => {$(
        impl Writable for $int {
            #[inline(always)]
            fn write(&self, output: &mut Output) {
                $push(&mut output.text, *self as $wide);
            }
        }
    )*};
}
write_unsigned!(push_u64 as u64: u8 u16 u32 u64 usize);
write_unsigned!(push_u128 as u128: u128);

macro_rules! write_signed {
    ($push:ident as $wide:ty: $($int:ty)*) => {$(
        impl Writable for $int {
            #[inline(always)]
            fn write(&self, output: &mut Output) {
                push_sign(&mut output.text, *self < 0);
                $push(&mut output.text, self.unsigned_abs() as $wide);
            }
        }
    )*};
}
write_signed!(push_u64 as u64: i8 i16 i32 i64 isize);
write_signed!(push_u128 as u128: i128);

macro_rules! write_floats {
    ($($float:ty)*) => {$(
        impl Writable for $float {
            fn write(&self, output: &mut Output) {
                let _ = write!(output, "{}", self);
            }
        }
    )*};
}
write_floats!(f32 f64);

impl Writable for str {
    #[inline]
    fn write(&self, output: &mut Output) {
        output.text.extend_from_slice(self.as_bytes());
    }
}

impl Writable for String {
    #[inline]
    fn write(&self, output: &mut Output) {
        self.as_str().write(output);
    }
}

impl Writable for char {
    #[inline]
    fn write(&self, output: &mut Output) {
        self.encode_utf8(&mut [0; 4]).write(output);
    }
}

impl<T: Writable + ?Sized> Writable for &T {
    #[inline(always)]
    fn write(&self, output: &mut Output) {
        T::write(self, output);
    }
}

impl<T: Writable> Writable for [T] {
    fn write(&self, output: &mut Output) {
        for (at, part) in self.iter().enumerate() {
            if at > 0 {
                output.text.push(b' ');
            }
            part.write(output);
        }
    }
}

impl<T: Writable, const N: usize> Writable for [T; N] {
    fn write(&self, output: &mut Output) {
        self[..].write(output);
    }
}

impl<T: Writable> Writable for Vec<T> {
    fn write(&self, output: &mut Output) {
        self[..].write(output);
    }
}

/// Implements the tuple of all these parts, then that of all but the first, and so on.
macro_rules! write_tuples {
    () => {};
    ($first:ident $($part:ident)*) => {
        impl<$first: Writable, $($part: Writable),*> Writable for ($first, $($part),*) {
            #[allow(non_snake_case)]
            fn write(&self, output: &mut Output) {
                let ($first, $($part),*) = self;
                $first.write(output);
                $(
                    output.text.push(b' ');
                    $part.write(output);
                )*
            }
        }
        write_tuples!($($part)*);
    };
}
write_tuples!(A B C D E F G H);
