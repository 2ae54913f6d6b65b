//! How each type is written.

use super::decimal::{push_sign, push_u128, push_u64};
use super::fixed::push_fixed;
use super::Output;

/// A type that [`Output::print`] can write.
///
/// | Type | Writes |
/// |---|---|
/// | Any integer, `f32`, `f64`, `char`, `str`, `String` | What `Display` shows |
/// | [`Fixed`] | A float with so many decimals |
/// | [`Text`] | Bytes as they are |
/// | Tuples of up to eight, slices, arrays, vectors | The parts, with single spaces between |
///
/// To implement it, print the value's parts.
pub trait Writable {
    /// Adds `self` to `output`.
    fn write(&self, output: &mut Output);
}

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

impl Writable for u64 {
    #[inline(always)]
    fn write(&self, output: &mut Output) {
        push_u64(&mut output.text, *self);
    }
}

/// Implements each type with a body that gets the value and the output.
macro_rules! writable {
    ($($type:ty),* => |$value:ident, $output:ident| $body:expr) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write(&self, $output: &mut Output) {
                let $value = self;
                $body;
            }
        }
    )*};
}
writable!(u8, u16, u32, usize => |value, output| (*value as u64).write(output));
writable!(i8, i16, i32, i64, isize => |value, output| {
    push_sign(&mut output.text, *value < 0);
    value.unsigned_abs().write(output)
});
writable!(u128 => |value, output| push_u128(&mut output.text, *value));
writable!(i128 => |value, output| {
    push_sign(&mut output.text, *value < 0);
    push_u128(&mut output.text, value.unsigned_abs())
});
writable!(f32, f64 => |value, output| drop(write!(output, "{}", value)));
writable!(str, String => |value, output| output.text.extend_from_slice(value.as_bytes()));
writable!(char => |value, output| value.encode_utf8(&mut [0; 4]).write(output));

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
