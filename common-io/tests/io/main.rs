//! The public interface against the standard library.

mod graphs;
mod output;
mod scanner;
mod support;
mod typed;
