//! In each program, the lines with `gone` must go whole, and all others must stay.
//! Where a line says `runs`, its functions are the ones that cargo's build can run.

use super::*;
use crate::bundler::rustc::Message;
use crate::bundler::syntax::print::{plain, print};
use crate::bundler::syntax::tree::sample;

fn program(solution: &str, library: &str) -> Node {
    let mut program =
        sample(&format!("use deps::*;\nfn main() {{ {solution} }}\nmod deps {{\n{library}\n}}"));
    program.number();
    program
}

fn running(program: &Node) -> Option<Live> {
    let text = plain(&program.inner);
    let mut live = Live::default();
    for (number, line) in
        (1..).zip(text.lines()).filter(|(number, line)| *number == 2 || line.contains("runs"))
    {
        for rest in line.split("fn ").skip(1) {
            live.add(0, rest.split('(').next()?, None, &program.place.file, number);
        }
    }
    text.contains("runs").then_some(live)
}

#[track_caller]
fn assert_cut(solution: &str, library: &str) {
    let whole = program(solution, library);
    let cut = plain(&Plan::new(&whole, "deps", running(&whole).as_ref()).cut().inner);
    let kept = Vec::from_iter(library.lines().filter(|line| !line.to_lowercase().contains("gone")));
    let expected = plain(&program(solution, &kept.join("\n")).inner);
    assert_eq!(
        Vec::from_iter(cut.split_whitespace()),
        Vec::from_iter(expected.split_whitespace()),
        "{cut}"
    );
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

#[test]
fn a_method_that_cannot_run_goes_with_all_that_it_needs() {
    assert_cut(
        "A.len(); 1u8.twice(); B;",
        "pub struct A;
         pub struct B;
         impl A { fn len(&self) { runs } }
         impl B { fn len(&self) { gone() } }
         fn gone() {}
         pub trait Twice { fn twice(self); }
         impl Twice for u8 { fn twice(self) { runs } }
         impl Twice for u16 { fn twice(self) { gone() } }",
    );
}

#[test]
fn code_for_another_platform_keeps_what_it_may_call() {
    assert_cut(
        "#[cfg(windows)] generic(B.len());",
        "pub struct B;
         impl B { fn len(&self) {} }
         pub fn generic(x: impl Twice) { runs }
         pub trait Twice { fn twice(self); }
         impl Twice for u8 { fn twice(self) { runs } }
         impl Twice for u16 { fn twice(self) {} }",
    );
}

#[test]
fn each_failure_puts_more_back_until_all_is_there() {
    let whole = program("f()", "pub fn f() { runs }\npub fn g() {}\npub fn h() {}");
    let live = running(&whole).unwrap();
    let (mut plan, printed) = (Plan::new(&whole, "deps", Some(&live)), print("", &whole));
    let error = Message {
        offset: printed.text.find("runs"),
        names: ["g".into()].into(),
        ..Message::default()
    };
    let flaws = [error];
    let mut kept = Vec::new();
    while plan.put_back(&flaws, &printed) {
        let cut = plan.cut();
        kept.push(String::from_iter(["f", "g", "h"].into_iter().filter(|name| cut.holds(&[name]))));
    }
    assert_eq!(kept, ["fg", "fg", "fg", "fgh"]);
}
