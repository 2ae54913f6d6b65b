//! In each program, whatever has `gone` in its name must go, and all else must stay.

use super::*;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::sample;
use std::cell::Cell;

fn program(solution: &str, library: &str) -> Node {
    let mut program =
        sample(&format!("use deps::*;\nfn main() {{ {solution} }}\nmod deps {{\n{library}\n}}"));
    program.number();
    program
}

#[track_caller]
fn assert_cut(solution: &str, library: &str) {
    let cut = plain(&without_unused(&program(solution, library), "deps", &Hints::default()).inner);
    for line in library.lines().map(str::trim) {
        assert_eq!(cut.contains(line), !line.to_lowercase().contains("gone"), "{line}\nin\n{cut}");
    }
}

#[test]
fn names_are_resolved_by_module() {
    assert_cut(
        "#[cfg(x)] a::f();",
        "pub mod a { pub fn f() { Node; } struct Node; }
         pub mod gone { pub fn f() {} struct Node; }",
    );
}

#[test]
fn a_trait_is_used_only_where_it_is_in_scope() {
    assert_cut(
        "1.twice();",
        "pub trait A { fn twice(self); }
         impl A for i32 { fn twice(self) {} }
         mod gone { pub trait B { fn twice(self); } impl B for u8 { fn twice(self) {} } }",
    );
}

#[test]
fn what_acts_without_being_named_stays() {
    assert_cut(
        "List.total();",
        "pub struct List;
         pub struct Inferred;
         pub trait Sum<M> { fn total(&self); }
         impl Sum<Inferred> for List { fn total(&self) {} }
         fn host() { impl Drop for List {} }
         macro_rules! inner { () => { impl Copy for List {} } }
         macro_rules! outer { () => { inner!(); } }
         fn caller() { outer!(); }
         const _: () = { impl Clone for List {} };
         #[cfg_attr(unix, global_allocator)] static HEAP: u8 = 0;
         struct Gone;
         impl<T: Into<Gone>> Add<T> for Gone {}
         impl From<Gone> for List { fn from(_: Gone) {} }
         fn gone() { struct Local; impl Drop for Local {} }",
    );
}

#[test]
fn a_macro_takes_effect_where_it_is_called() {
    assert_cut(
        "a::f();",
        "macro_rules! call { () => { helper() }; }
         pub mod a { pub fn f() { call!(); } fn helper() {} }
         fn helper() { gone }
         macro_rules! gone_maker { ($name:ident) => { struct $name; }; }
         gone_maker!(Gone);",
    );
}

const FUNCTIONS: &str = "pub fn f() {}\npub fn g() {}\npub fn h() {}";

fn failure(word: &str) -> Result<Check> {
    Ok(Check::Fails { errors: vec![format!("no `{word}`")], quoted: [word.to_string()].into() })
}

#[test]
fn a_failed_cut_gets_back_what_the_errors_name() {
    let check = |it: &mut Node| {
        if it.holds(&["g"]) { Ok(Check::Compiles { dead: HashSet::new() }) } else { failure("g") }
    };
    let (cut, _) = cut_twice(program("f()", FUNCTIONS), "deps", check).unwrap();
    assert!(cut.holds(&["g"]) && !cut.holds(&["h"]));
}

#[test]
fn when_no_cut_compiles_everything_stays() {
    let checks = Cell::new(0);
    let check = |it: &mut Node| {
        checks.set(checks.get() + 1);
        if it.holds(&["h"]) {
            Ok(Check::Compiles { dead: HashSet::new() })
        } else {
            failure("unrelated")
        }
    };
    let (cut, fallback) = cut_twice(program("f()", FUNCTIONS), "deps", check).unwrap();
    assert!(cut.holds(&["h"]) && fallback.is_none() && checks.get() == 3);
    let refused = cut_twice(program("f()", FUNCTIONS), "deps", |_| failure("x"));
    assert_eq!(refused.err(), Some(refusal(&["no `x`".into()])));
}

#[test]
fn a_dead_method_goes_in_the_second_cut_and_the_first_is_the_fallback() {
    let check = |it: &mut Node| {
        let mut dead = HashSet::new();
        it.visit(&mut |group| {
            let definitions =
                group.inner.windows(2).filter(|pair| pair[0].is("fn") && pair[1].is("len"));
            dead.extend(definitions.map(|pair| pair[1].id));
        });
        Ok(Check::Compiles { dead })
    };
    let library = "pub struct A;\nimpl A { fn len() { helper() } }\nfn helper() {}";
    let (cut, fallback) = cut_twice(program("A; x.len()", library), "deps", check).unwrap();
    assert!(!cut.holds(&["helper"]) && fallback.unwrap().holds(&["helper"]));
}
