//! Indices with types of their own, so that a crate's is never taken for a module's.

/// Defines a type for the indices into one kind of list. It indexes any vector or slice, since
/// several lists often run in parallel, such as the crates and their syntax trees.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl $name {
            /// The index that the next item of `list` will have.
            pub fn next_in<T>(list: &[T]) -> $name {
                $name(list.len())
            }

            /// Each item of `list` with its index.
            pub fn enumerate<I: IntoIterator>(list: I) -> impl Iterator<Item = ($name, I::Item)> {
                (0..).map($name).zip(list)
            }
        }

        $crate::bundler::index::index_type!(@index $name, Vec<T>);
        $crate::bundler::index::index_type!(@index $name, [T]);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            fn index(&self, index: $name) -> &T {
                &self[index.0]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.0]
            }
        }
    };
}

pub(super) use index_type;
