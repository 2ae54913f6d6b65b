//! The public interface against the standard library.

mod output;
mod scanner;
mod support;
mod typed;
