//! The reads for which the caller gives only a type, such as `read` and `vec`, and the trait
//! [`Readable`] that says how each type is read.

use super::super::Result;
use super::float;
use super::scanner::{Scanner, MAX_NUMBER};
use super::stream::Stream;

/// The most memory that a count may claim before its values have been seen.
const MAX_RESERVED_BYTES: usize = 16 << 20;

/// A type that [`Scanner::read`] can read.
///
/// | Type | Reads |
/// |---|---|
/// | Any integer, `f32`, `f64`, `char` | A token, as `str::parse` does |
/// | `String`, `Vec<u8>`, `Vec<char>` | A word |
/// | [`Usize1`] | An index that counts from 1 |
/// | Tuples of up to eight, arrays | Each part in turn |
///
/// ```
/// use common_io::{Readable, Result, Scanner};
///
/// struct Point { x: f64, y: f64 }
///
/// impl Readable for Point {
///     fn read(input: &mut Scanner) -> Result<Self> {
///         Ok(Point { x: input.read()?, y: input.read()? })
///     }
/// }
///
/// let points: Vec<Point> = Scanner::new("0 0\n3 4e0".as_bytes()).vec(2)?;
/// assert_eq!(points[1].x.hypot(points[1].y), 5.0);
/// # Ok::<(), common_io::Error>(())
/// ```
pub trait Readable: Sized {
    /// Reads one value.
    fn read(input: &mut Scanner) -> Result<Self>;
}

impl Scanner<'_> {
    /// Reads a value of any [`Readable`] type.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("3 + 0.5".as_bytes());
    /// assert_eq!(input.read(), Ok((3, '+', 0.5)));
    /// ```
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads `count` values, into a vector that has room for just those.
    pub fn vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        let affordable = 1 + MAX_RESERVED_BYTES / std::mem::size_of::<T>().max(1);
        let mut values = Vec::new();
        while values.len() < count {
            // The count may be false, so the vector at most doubles at a time.
            let more = affordable.max(values.len()).min(count - values.len());
            values.reserve_exact(more);
            for _ in 0..more {
                values.push(T::read(self)?);
            }
        }
        Ok(values)
    }

    /// Reads `height` rows of `width` values each.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("1 2 3\n4 5 6".as_bytes());
    /// let rows: Vec<Vec<i32>> = input.matrix(2, 3)?;
    /// assert_eq!(rows, [[1, 2, 3], [4, 5, 6]]);
    /// # Ok::<(), common_io::Error>(())
    /// ```
    pub fn matrix<T: Readable>(&mut self, height: usize, width: usize) -> Result<Vec<Vec<T>>> {
        (0..height).map(|_| self.vec(width)).collect()
    }

    /// Reads an index from 1 to `len`, and gives it counted from 0.
    #[inline]
    pub fn index(&mut self, len: usize) -> Result<usize> {
        Ok(self.int("an index", 1..=len)? - 1)
    }
}

/// An index that the input counts from 1, held as counted from 0.
///
/// ```
/// use common_io::{Scanner, Usize1};
///
/// let mut next = [0; 3];
/// for (Usize1(from), Usize1(to)) in Scanner::new("1 2\n2 3".as_bytes()).vec(2)? {
///     next[from] = to;
/// }
/// assert_eq!(next, [1, 2, 0]);
/// # Ok::<(), common_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Usize1(pub usize);

impl Readable for Usize1 {
    #[inline]
    fn read(input: &mut Scanner) -> Result<Self> {
        input.index(usize::MAX).map(Usize1)
    }
}

macro_rules! read_integers {
    ($($int:ty)*) => {$(
        impl Readable for $int {
            #[inline(always)]
            fn read(input: &mut Scanner) -> Result<Self> {
                input.int("an integer", ..)
            }
        }
    )*};
}
read_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! read_by_parsing {
    ($($type:ty: $what:literal, $max_len:expr;)*) => {$(
        impl Readable for $type {
            #[inline]
            fn read(input: &mut Scanner) -> Result<Self> {
                input.parsed($what, $max_len)
            }
        }
    )*};
}
read_by_parsing! {
    f32: "a real number", MAX_NUMBER;
    char: "one character", MAX_NUMBER;
    String: "a word in UTF-8", usize::MAX;
}

impl Readable for f64 {
    #[inline(always)]
    fn read(input: &mut Scanner) -> Result<Self> {
        let Stream { buffer, cursor, .. } = &mut input.stream;
        match cursor.peek(buffer).and_then(|token| float::parse_usual(&buffer.bytes, token)) {
            Some(value) => {
                cursor.advance();
                Ok(value)
            }
            None => input.parsed("a real number", MAX_NUMBER),
        }
    }
}

impl Readable for Vec<u8> {
    #[inline]
    fn read(input: &mut Scanner) -> Result<Self> {
        Ok(input.word("a word", usize::MAX)?.to_vec())
    }
}

impl Readable for Vec<char> {
    #[inline]
    fn read(input: &mut Scanner) -> Result<Self> {
        Ok(String::read(input)?.chars().collect())
    }
}

impl<T: Readable, const N: usize> Readable for [T; N] {
    #[inline]
    fn read(input: &mut Scanner) -> Result<Self> {
        let mut slots = [(); N].map(|()| None);
        for slot in &mut slots {
            *slot = Some(T::read(input)?);
        }
        Ok(slots.map(|slot| slot.expect("the loop fills every slot")))
    }
}

/// Implements the tuple of all these parts, then that of all but the first, and so on.
macro_rules! read_tuples {
    () => {};
    ($first:ident $($part:ident)*) => {
        impl<$first: Readable, $($part: Readable),*> Readable for ($first, $($part),*) {
            #[inline(always)]
            fn read(input: &mut Scanner) -> Result<Self> {
                Ok(($first::read(input)?, $($part::read(input)?),*))
            }
        }
        read_tuples!($($part)*);
    };
}
read_tuples!(A B C D E F G H);
