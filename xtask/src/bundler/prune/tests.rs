//! In each library here, the lines with `gone` must go whole, and all others must stay. Cargo's
//! build can run `main` and the functions on the lines that say `runs`. If no line does, what it
//! can run is unknown.

use super::Pruner;
use super::rule::Rule;
use crate::bundler::model::{CrateId, Live};
use crate::bundler::rustc::Message;
use crate::bundler::syntax::print::{plain, print};
use crate::bundler::syntax::tree::{Node, sample};

const LINE_OF_MAIN: usize = 2;

/// A linked program whose `main` holds `solution`.
fn program(solution: &str, library: &str) -> Node {
    let text = format!("use deps::*;\nfn main() {{ {solution} }}\nmod deps {{\n{library}\n}}");
    let mut program = sample(&text);
    program.number();
    program
}

fn running(program: &Node) -> Option<Live> {
    let text = plain(&program.inner);
    let mut live = Live::default();
    for (number, line) in (1..).zip(text.lines()) {
        if number == LINE_OF_MAIN || line.contains("runs") {
            for rest in line.split("fn ").skip(1) {
                let name = rest.split('(').next()?;
                live.add(CrateId::BINARY, name, None, &program.place.file, number);
            }
        }
    }
    text.contains("runs").then_some(live)
}

fn words(program: &Node) -> Vec<String> {
    plain(&program.inner).split_whitespace().map(String::from).collect()
}

#[track_caller]
fn assert_cut(solution: &str, library: &str) {
    let kept: Vec<&str> =
        library.lines().filter(|line| !line.to_lowercase().contains("gone")).collect();
    assert_cut_to(solution, library, &kept.join("\n"));
}

#[track_caller]
fn assert_cut_to(solution: &str, library: &str, expected: &str) {
    let whole = program(solution, library);
    let cut = Pruner::new(&whole, "deps", running(&whole).as_ref()).cut();
    assert_eq!(words(&cut), words(&program(solution, expected)), "{}", plain(&cut.inner));
}

/// Asserts the cut, and that `rule` is what keeps the unit with this `title`.
#[track_caller]
fn assert_keeps(rule: Rule, title: &str, solution: &str, library: &str) {
    assert_cut(solution, library);
    let whole = program(solution, library);
    assert_reason(&Pruner::new(&whole, "deps", running(&whole).as_ref()), rule, title);
}

#[track_caller]
fn assert_reason(pruner: &Pruner, rule: Rule, title: &str) {
    let name = title.trim_end_matches('!').rsplit(' ').next().unwrap();
    let mut reasons = String::new();
    pruner.cut_and_inspect(|marks| reasons = marks.explain(name));
    let expected = format!("`{title}` stays by the rule {rule:?}");
    assert!(reasons.lines().any(|line| line.ends_with(&expected)), "{reasons}");
}

#[test]
fn solution() {
    assert_keeps(Rule::Solution, "fn main", "f()", "pub fn f() {}\npub fn gone() {}");
}

#[test]
fn runs() {
    let library = "pub struct A;
        pub struct B;
        impl A { fn len(&self) { runs } }
        impl B { fn len(&self) { gone } }";
    assert_keeps(Rule::Runs, "fn len", "A.len(); B;", library);
}

#[test]
fn linker() {
    let library = "#[global_allocator] static HEAP: Bump = Bump;
        static GONE: Bump = Bump;";
    assert_keeps(Rule::Linker, "static HEAP", "", library);
}

#[test]
fn named() {
    let library = "pub mod a { pub const LIMIT: u8 = 1; }
        pub mod gone { pub const LIMIT: u8 = 2; }";
    assert_keeps(Rule::Named, "const LIMIT", "a::LIMIT", library);
}

#[test]
fn owner() {
    let library = "pub struct A;
        impl A { fn len(&self) { runs } }
        impl A { fn gone(&self) {} }";
    assert_keeps(Rule::Owner, "impl A", "A.len()", library);
}

#[test]
fn maybe_called() {
    let library = "pub fn f() { runs; never_called; }
        fn never_called() { Kept.len() }
        struct Kept;
        impl Kept { fn len(&self) {} }
        impl Kept { fn gone(&self) {} }";
    assert_keeps(Rule::MaybeCalled, "fn len", "f()", library);
}

#[test]
fn a_function_of_stds_keeps_no_inherent_one_of_its_name() {
    let library = "pub fn f() { runs; never_called; }
        fn never_called() { Vec::gone(); std::gone::Error; Kept::new(); u8::twice() }
        struct Kept;
        impl Kept { fn gone() {} }
        impl Kept { fn new() {} }
        trait Twice { fn twice(); }
        impl Twice for u8 { fn twice() {} }";
    let expected = library.replace("impl Kept { fn gone() {} }", "");
    assert_cut_to("f()", library, &expected);
}

#[test]
fn trait_in_scope() {
    let library = "pub trait A { fn twice(self); }
        impl A for i32 { fn twice(self) {} }
        mod gone { pub trait B { fn twice(self); } impl B for u8 { fn twice(self) {} } }";
    assert_keeps(Rule::TraitInScope, "trait A", "1.twice();", library);
}

#[test]
fn required() {
    let library = "pub struct A;
        pub trait Shape {
            fn sides(&self);
            fn gone(&self);
        }
        impl Shape for A {
            fn sides(&self) { runs }
            fn gone(&self) {}
        }";
    assert_keeps(Rule::Required, "fn sides", "A.sides()", library);
}

#[test]
fn impl_may_apply() {
    let library = "pub fn f() { runs; Kept; }
        struct Kept;
        impl Eq for Kept {}
        impl Add for Kept { fn add(self, gone: Kept) {} }";
    assert_keeps(Rule::ImplMayApply, "impl Eq for Kept", "f()", library);
}

#[test]
fn impl_for_unchecked_code() {
    let library = "pub fn f() { runs; 1u32.twice(); never_called; }
        fn never_called(x: u8) { Twice::twice(x) }
        trait Twice { fn twice(self); }
        impl Twice for u32 { fn twice(self) { runs } }
        impl Twice for u8 { fn twice(self) {} }
        impl Twice for i16 { fn twice(self) { gone } }";
    assert_keeps(Rule::ImplForUncheckedCode, "impl Twice for u8", "f()", library);
}

#[test]
fn impl_for_other_platform() {
    let library = "pub struct B;
        impl B { fn len(&self) {} }
        pub fn generic(x: impl Twice) { runs }
        pub trait Twice { fn twice(self); }
        impl Twice for u8 { fn twice(self) { runs } }
        impl Twice for u16 { fn twice(self) {} }";
    let solution = "#[cfg(windows)] generic(B.len());";
    assert_keeps(Rule::ImplForOtherPlatform, "impl Twice for u16", solution, library);
}

#[test]
fn opaque() {
    let library = "pub mod kit { pub fn f() {} unknown_macro!(x); }
        pub mod gone { unknown_macro!(y); }";
    assert_keeps(Rule::Opaque, "unknown_macro!", "kit::f()", library);
}

const UNIT: &str = "pub fn f() { runs }
    macro_rules! unit { ($($name:ident),*) => { $(pub struct $name;)* }; }";

#[test]
fn whole_call() {
    let library = format!("{UNIT}\nunit!(A, B);\nunit!(C, D);");
    let expected = format!("{UNIT}\nunit!(A, B);\npub struct C;");
    assert_cut_to("(A, B, C)", &library, &expected);

    let whole = program("(A, B, C)", &library);
    let live = running(&whole);
    assert_reason(&Pruner::new(&whole, "deps", live.as_ref()), Rule::WholeCall, "unit!");
}

#[test]
fn shorter_call() {
    let needed: Vec<String> = (0..20).map(|number| format!("A{number}")).collect();
    let needed = needed.join(", ");
    let library = format!("{UNIT}\nunit!({needed}, Spare);");
    assert_keeps(Rule::ShorterCall, "unit!", &format!("({needed})"), &library);
}

#[test]
fn product() {
    let library = "pub fn f() { runs }
        macro_rules! pair { ($a:ident, $b:ident) => { pub struct $a; pub struct $b(Field); }; }
        #[cfg(windows)] pair!(A, B);
        struct Field;";
    assert_keeps(Rule::Product, "struct B", "#[cfg(windows)] A;", library);
}

#[test]
fn restored() {
    let whole = program("f()", "pub fn f() { runs }\npub fn slow() {}");
    let live = running(&whole);
    let mut pruner = Pruner::new(&whole, "deps", live.as_ref());
    assert!(!pruner.cut().holds(&["slow"]));

    let printed = print("", &whole);
    let offset = printed.text.find("runs");
    pruner.restore(
        &[Message { offset, names: ["slow".into()].into(), ..Message::default() }],
        &printed,
    );
    assert_reason(&pruner, Rule::Restored, "fn slow");
}

#[test]
fn a_constant_that_a_macro_makes_of_a_cfg_depends_on_the_platform() {
    assert_cut(
        "f()",
        "macro_rules! on_windows { () => { cfg!(windows) }; }
         const W: bool = on_windows!();
         pub fn f() { runs; if W { A.only_there() } }
         struct A;
         impl A { fn only_there(&self) {} }",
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
fn each_failure_puts_more_back_until_all_is_there() {
    let whole = program("f()", "pub fn f() { runs }\npub fn g() {}\npub fn h() {}");
    let live = running(&whole);
    let mut pruner = Pruner::new(&whole, "deps", live.as_ref());
    let printed = print("", &whole);
    let offset = printed.text.find("runs");
    let errors = [Message { offset, names: ["g".into()].into(), ..Message::default() }];

    let mut kept_by_each_cut = Vec::new();
    while pruner.restore(&errors, &printed) {
        let cut = pruner.cut();
        let kept: String = ["f", "g", "h"].into_iter().filter(|name| cut.holds(&[name])).collect();
        kept_by_each_cut.push(kept);
    }
    assert_eq!(kept_by_each_cut, ["fg", "fg", "fg", "fgh"]);
}
