//! How each type but the integers is read, and the reads of several values, such as `vec`.

use super::*;

/// The most memory that a count may claim before its values have been seen.
const MAX_RESERVED_BYTES: usize = 16 << 20;

impl Scanner<'_> {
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

impl Readable for String {
    fn read(input: &mut Scanner) -> Result<Self> {
        input.parse_token(&"a word in UTF-8", usize::MAX)
    }
}

impl Readable for char {
    #[inline]
    fn read(input: &mut Scanner) -> Result<Self> {
        match input.near_token() {
            Some(token) if token.len() == 1 && input.bytes[token.start].is_ascii() => {
                input.advance(token.end);
                Ok(input.bytes[token.start].into())
            }
            _ => input.parse_token(&"one character", MAX_NUMBER),
        }
    }
}

impl Readable for f32 {
    fn read(input: &mut Scanner) -> Result<Self> {
        input.parse_token(&"a real number", MAX_NUMBER)
    }
}

impl Readable for f64 {
    #[inline(always)]
    fn read(input: &mut Scanner) -> Result<Self> {
        if let Some(token) = input.near_token() {
            if let Some(value) = float::parse_usual(&input.bytes, token.clone()) {
                input.advance(token.end);
                return Ok(value);
            }
        }
        input.parse_token(&"a real number", MAX_NUMBER)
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
