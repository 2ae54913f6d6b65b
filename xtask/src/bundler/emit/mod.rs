//! Stage 5: turns the tree into text.

pub mod editions;
pub mod reflection;
pub mod spacing;
