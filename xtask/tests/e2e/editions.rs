//! A program that goes to a judge of another edition acts the same there, or is refused.

use crate::sandbox::{Sandbox, manifest};

const IMPORTS: &str = "#![allow(unused)] use std::{cell::*, collections::*, io::*, rc::*};";

/// A package of edition `own` for a judge of edition `judge`. The `code` starts at line 2.
fn with_code(own: &str, judge: &str, code: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", manifest("app", own) + "[workspace]\n");
    sandbox.set_judge(&format!("edition = {judge}"));
    sandbox.write("src/main.rs", format!("{IMPORTS}\n{code}"));
    sandbox
}

#[track_caller]
fn assert_refused(own: &str, judge: &str, code: &str) {
    let sandbox = with_code(own, judge, code);
    sandbox.write_case("cases/a", "", "");
    for command in ["bundle app -o main.rs", "judge"] {
        let refusal = sandbox.xtask(command);
        let change = format!("written in edition {own} and the judge compiles {judge}");
        refusal.fails(1, &format!("main.rs:2: cannot bundle: the code is {change}"));
        refusal.fails(1, &format!("bind the value with `let`, or set `edition = \"{judge}\"`"));
    }
    assert!(!sandbox.has("main.rs") && !sandbox.has("target/bundle"));
}

#[test]
fn a_lock_that_an_older_judge_holds_longer_is_refused() {
    let code = "macro_rules! get { () => {{ stdin().lock().lines().next().is_some() }} }
        fn main() { println!(\"{}\", get!() & get!()) }";
    assert_refused("2024", "2021", code);
}

#[test]
fn a_borrow_that_an_older_judge_holds_longer_is_refused() {
    let code = "macro_rules! memo { ($m:expr) => { if let Some(v) = *$m.borrow() { v } else { fill(&$m) } } }
        fn fill(memo: &RefCell<Option<u8>>) -> u8 { *memo.borrow_mut().insert(1) }
        fn main() { let memo = RefCell::new(None); println!(\"{}\", memo!(memo)); }";
    assert_refused("2024", "2021", code);
}

#[test]
fn writers_that_swap_are_refused_in_both_directions() {
    let code =
        "macro_rules! put { ($s:expr) => {{ write!(BufWriter::new(stdout()), $s).unwrap() }} }
        fn main() { let _ = (put!(\"a\"), put!(\"b\")); }";
    assert_refused("2021", "2024", code);
    assert_refused("2024", "2021", code);
}

#[test]
fn a_drop_behind_a_trait_object_is_seen() {
    let code = "fn out() -> Box<dyn Write> { Box::new(BufWriter::new(stdout())) } fn main() { let _ = ({ out().write(b\"a\").is_ok() }, print!(\"b\")); }";
    assert_refused("2021", "2024", code);
}

#[test]
fn a_drop_that_changes_a_cell_is_seen() {
    let code = "fn main() { let n = Cell::new(0); print!(\"{}\", { Up(&n).0.get() } + n.get()); }
        struct Up<'a>(&'a Cell<u8>);
        impl Drop for Up<'_> { fn drop(&mut self) { self.0.set(1) } }";
    assert_refused("2024", "2021", code);
}

#[test]
fn drops_that_nothing_can_notice_pass_in_both_directions() {
    let code = "fn solve(_: &mut impl BufRead, out: &mut impl Write) -> Result<()> { write!(out, \"1\") }
        struct Tree(Vec<Rc<RefCell<Tree>>>);
        fn depth(tree: &RefCell<Tree>) -> usize {
            if let Some(first) = tree.borrow().0.first() { 1 + depth(first) } else { tree.borrow().0.len() }
        }
        fn boxed(n: u8) -> Option<Box<dyn Fn() -> u8>> { Some(Box::new(move || n)) }
        fn main() -> Result<()> {
            if let Some(Ok(line)) = stdin().lock().lines().next() { print!(\"{line}\") } else { print!(\"-\") }
            while let Some(Ok(_)) = stdin().lock().lines().next() {}
            if let Some(mut top) = BinaryHeap::from([1]).peek_mut() { *top = 0 } else { print!(\"-\") }
            if let Some(f) = boxed(1).as_ref() { f(); } else { print!(\"-\") }
            depth(&RefCell::new(Tree(Vec::new())));
            std::thread::spawn(|| std::process::abort());
            let mut input = stdin().lock();
            solve(&mut input, &mut BufWriter::new(stdout().lock()))
        }";
    for (own, judge) in [("2021", "2024"), ("2024", "2021")] {
        with_code(own, judge, code).xtask("bundle app").quietly_ok();
    }
}

#[test]
fn a_bundle_that_only_its_edition_keeps_from_compiling_says_so() {
    let code = "macro_rules! words { () => {{ String::new().split_whitespace() }} }
        fn main() { println!(\"{}\", words!().count()) }";
    let refusal = with_code("2021", "2024", code).xtask("bundle app");
    refusal.fails(1, "written in edition 2021 and the judge compiles 2024\nsrc/main.rs:2:");
    refusal.fails(1, "or set `edition = \"2024\"` under [package] in Cargo.toml");
}
