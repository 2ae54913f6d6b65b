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

/// Asserts that line 2 of `code` is refused with this `cure`.
#[track_caller]
fn assert_refused_with(cure: &str, own: &str, judge: &str, code: &str) -> Sandbox {
    let sandbox = with_code(own, judge, code);
    let refusal = sandbox.xtask("bundle app -o main.rs");
    let change = format!("written in edition {own} and the judge compiles {judge}");
    refusal.fails(1, &format!("main.rs:2: cannot bundle: the code is {change}"));
    refusal.fails(1, cure);
    assert!(!refusal.stderr.contains("set `edition") && !sandbox.has("main.rs"));
    sandbox
}

#[track_caller]
fn assert_refused(own: &str, judge: &str, code: &str) -> Sandbox {
    assert_refused_with("\nbind the value with `let`\n", own, judge, code)
}

#[test]
fn a_lock_that_an_older_judge_holds_longer_is_refused() {
    let code = "macro_rules! get { () => {{ stdin().lock().lines().next().is_some() }} }
        fn main() { println!(\"{}\", get!() & get!()) }";
    assert_refused("2024", "2021", code);
}

#[test]
fn a_borrow_that_ends_at_another_moment_is_refused_until_it_is_bound() {
    let code = "macro_rules! memo { ($m:expr) => { if let Some(v) = *$m.borrow() { v } else { fill(&$m) } } }
        fn fill(memo: &RefCell<Option<u8>>) -> u8 { *memo.borrow_mut().insert(1) }
        fn main() { let memo = RefCell::new(None); println!(\"{}\", memo!(memo)); }";
    let cured = code.replace(
        "if let Some(v) = *$m.borrow()",
        "{ let known = *$m.borrow(); if let Some(v) = known",
    );
    for (own, judge) in [("2024", "2021"), ("2021", "2024")] {
        let sandbox = assert_refused(own, judge, code);
        sandbox.write_case("cases/a", "", "1");
        sandbox.xtask("judge").fails(1, "main.rs:2: cannot bundle");
        assert!(!sandbox.has("target/bundle"));

        sandbox.write(
            "src/main.rs",
            format!("{IMPORTS}\n{} ", cured.replace("fill(&$m) }", "fill(&$m) } }")),
        );
        assert_eq!(sandbox.xtask("judge").verdicts(), "AC a");
    }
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
fn no_destructor_of_the_programs_own_may_move() {
    for (shared, write, read) in [
        ("Cell<u8>", "self.0.set(1)", "n.get()"),
        ("OnceCell<u8>", "self.0.set(1);", "n.get().copied().unwrap_or(0)"),
        ("UnsafeCell<u8>", "unsafe { *self.0.get() = 1 }", "unsafe { *n.get() }"),
    ] {
        let code = format!(
            "fn main() {{ let n = <{shared}>::default(); print!(\"{{}}\", {{ Up(&n).id() }} + {read}); }}
            struct Up<'a>(&'a {shared});
            impl Up<'_> {{ fn id(&self) -> u8 {{ 0 }} }}
            impl Drop for Up<'_> {{ fn drop(&mut self) {{ {write} }} }}"
        );
        assert_refused("2024", "2021", &code);
    }
}

#[test]
fn an_rc_may_not_move_where_its_owners_are_counted() {
    let code =
        "fn main() { let n = Rc::new(1); print!(\"{}\", { *n.clone() } + Rc::strong_count(&n)); }";
    assert_refused("2024", "2021", code);
}

#[test]
fn a_macro_that_matches_another_rule_is_refused() {
    let rules =
        "macro_rules! or { ($x:pat, $a:tt, $b:tt) => { $a }; (1 | 2, $a:tt, $b:tt) => { $b } }";
    let line = "fn line() -> usize { stdin().lines().count() }";
    for main in [
        "print!(\"{}\", or!(1 | 2, 1, 2))",
        "static N: u8 = or!(1 | 2, 1, 2); print!(\"{N}\")",
        "let a = line(); let b = line(); let t = (1, b); print!(\"{}\", (|| t.1)() + or!(1 | 2, a, b))",
    ] {
        let code = format!("{rules} {line} fn main() {{ {main} }}");
        assert_refused_with("`pat` and `expr` match more", "2021", "2018", &code);
    }
}

#[test]
fn what_closures_capture_and_panics_say_may_differ() {
    let code = "struct Grid { name: String, width: usize, cells: Vec<u8> }
        fn cell(grid: Grid) -> Box<dyn Fn(usize) -> u8> { Box::new(move |at| grid.cells[at % grid.width]) }
        fn checked(n: usize) -> usize { let limit = 9; assert!(n < limit, \"{n} is over {limit}\"); n + limit }
        fn main() {
            let grid = Grid { name: String::new(), width: 2, cells: vec![1, 2] };
            let total: usize = (0..4).map(|at| at * grid.width + grid.cells.len()).sum();
            print!(\"{}\", cell(grid)(checked(total % 9)));
        }";
    for (own, judge) in [("2018", "2021"), ("2021", "2015")] {
        with_code(own, judge, code).xtask("bundle app").quietly_ok();
    }
}

/// Rustc spells out a name only up to some length, and a bundle's names are longer than cargo's.
#[test]
fn deeply_nested_adaptors_pass() {
    let library = "pub struct Pairs<A, B>(pub A, pub B);
        impl<A: Copy, B> Pairs<A, B> {
            pub fn twice(self) -> Pairs<(A, A), Self> { Pairs((self.0, self.0), self) }
            pub fn count(self) -> usize { Some(self).iter().fold(0, |n, _| n + 1) }
        }";
    let count = |depth| format!("kit::Pairs(Some(1), ()){}.count()", ".twice()".repeat(depth));
    let counts: Vec<String> = (1..8).map(count).collect();
    let sandbox = with_code(
        "2021",
        "2024",
        &format!("fn main() {{ print!(\"{{}}\", {}) }}", counts.join(" + ")),
    );
    add_library(&sandbox, "2018", library);
    sandbox.xtask("bundle app").quietly_ok();
}

#[test]
fn a_newer_library_brings_no_syntax_that_an_older_judge_lacks() {
    let code = "macro_rules! twice { ($e:expr) => { $e + $e } }
        extern \"C\" { fn abs(n: i32) -> i32; }
        fn below(text: &str) -> impl Iterator<Item = usize> { 0..text.len() }
        fn main() { let gen = twice!(kit::two()); print!(\"{gen} {}\", below(\"a\").count()) }";
    let sandbox = with_code("2021", "2021", code);
    add_library(&sandbox, "2024", "pub fn two() -> u8 { 2 }");
    let bundle = sandbox.xtask("bundle app").quietly_ok();
    assert!(code.lines().all(|line| bundle.contains(line.trim())), "{bundle}");
}

fn add_library(sandbox: &Sandbox, edition: &str, source: &str) {
    sandbox.append("Cargo.toml", "[dependencies]\nkit = { path = \"kit\" }\n");
    sandbox.write("kit/Cargo.toml", manifest("kit", edition));
    sandbox.write("kit/src/lib.rs", source);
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
    refusal.fails(1, "\nwrite that in a way that suits both editions\n");
}
