//! Each test breaks a bundle in one way, and the comparison must notice.

use super::compare;
use super::source::Source;
use crate::bundler::rustc::SOURCE_NAME;
use crate::bundler::rustc::ir::{self, Ir};
use crate::bundler::syntax::print::print;
use crate::bundler::syntax::tree::sample;
use crate::bundler::testing::with_job;
use crate::files::{self, Scratch};
use crate::project::Edition::{E2018, E2021};
use crate::project::toolchain;
use std::sync::LazyLock;

const PROGRAM: &str = r#"
const LIMIT: u8 = 3;
static TABLE: [u8; 2] = [10, 20];
static mut LEFT: u8 = 0;
static mut RIGHT: u8 = 0;
struct Loud(u8);
impl Drop for Loud { fn drop(&mut self) { sink(self.0) } }
trait Shape { fn sides(&self) -> u8 { 0 } fn corners(&self) -> u8 { 9 } }
impl Shape for Loud { fn sides(&self) -> u8 { 4 } }
impl Shape for u8 { fn corners(&self) -> u8 { 1 } }
enum Turn { Left, Right }
struct Pair { first: u8, second: u8 }
fn sink<T>(value: T) { std::hint::black_box(value); }
fn early() { sink(7u8) }
#[used] static HOOK: fn() = early;
#[no_mangle] pub extern "C" fn exported() -> u8 { 11 }
fn main() {
    let n = std::hint::black_box(5u8);
    let (loud, quiet) = (Loud(n), Loud(0));
    sink(match n { LIMIT => 1u8, _ => 2 });
    sink(n + TABLE[n as usize % 2]);
    sink(n < 100);
    sink("text");
    sink(1.5f64);
    sink(loud.sides());
    sink((&n as &dyn Shape).corners());
    sink([n].iter().map(|x| x * 2).max());
    sink(Turn::Left as u8);
    let pair = Pair { first: n, second: 8 };
    sink(pair.first - pair.second);
    if n > 4 { early() } else { sink(n) }
    drop(quiet);
    sink(0usize);
    unsafe { LEFT += 1; RIGHT += 2 }
    eprintln!("{}", pair.first);
}
"#;

fn ir_of(source: &str, crate_name: &str) -> [String; 1] {
    let scratch = Scratch::new(&std::env::temp_dir()).unwrap();
    files::write(&scratch.file(SOURCE_NAME), source).unwrap();
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(ir::FLAGS).args(["--edition=2021", "-o-", "--crate-name", crate_name]);
    [toolchain::stdout_of(rustc.arg(SOURCE_NAME).current_dir(scratch.folder())).unwrap()]
}

/// How many differences there are beside a library of the bundle's edition, and beside an older
/// one. `damage` gets the bundle's IR.
fn differences(bundle: &str, damage: fn(String) -> String) -> [Option<usize>; 2] {
    static EXPECTED: LazyLock<[String; 1]> = LazyLock::new(|| ir_of(PROGRAM, "app"));
    let mut program = sample(&format!("{bundle}\nmod deps {{ pub mod kit {{}} }}"));
    program.number();
    let printed = print("", &program);
    let texts = ir_of(&printed.text, "main").map(damage);
    [E2021, E2018].map(|edition| {
        with_job("", "", |mut expanded, _| {
            expanded.layout.crates[1].target.edition = edition;
            let source = Source::new(&printed, &program, &expanded.layout);
            Some(compare::differences(&Ir::read(&*EXPECTED), &Ir::read(&texts), &source)?.len())
        })
    })
}

#[test]
fn other_lines_and_unused_code_are_no_difference() {
    let bundle = format!("\n\nfn unused() {{}}{}", PROGRAM.replace("; ", ";\n"));
    assert_eq!(differences(&bundle, |ir| ir), [Some(0); 2]);
}

#[test]
fn ir_in_another_form_is_never_the_same() {
    assert_eq!(differences(PROGRAM, |ir| ir.replace("define ", "function ")), [None; 2]);
    assert_eq!(differences(PROGRAM, |ir| ir.replace("!dbg", "!location")), [None; 2]);
    assert_eq!(differences(PROGRAM, |_| String::new()), [None; 2]);
}

macro_rules! breakages {
    ($($name:ident: $old:literal => $new:literal,)*) => {$(
        #[test]
        fn $name() {
            assert!(PROGRAM.contains($old));
            for count in differences(&PROGRAM.replace($old, $new), |ir| ir) {
                assert!(count > Some(0));
            }
        }
    )*};
}

breakages! {
    a_pattern_becomes_a_catch_all: "const LIMIT: u8 = 3;" => "",
    a_constant_changes: "LIMIT: u8 = 3" => "LIMIT: u8 = 4",
    a_static_changes: "[10, 20]" => "[10, 21]",
    a_string_changes: "\"text\"" => "\"test\"",
    a_float_changes: "1.5f64" => "2.5f64",
    an_operator_changes: "n + TABLE" => "n ^ TABLE",
    a_comparison_changes: "n < 100" => "n <= 100",
    a_type_changes: "0usize" => "0u32",
    a_drop_is_lost: "impl Drop for Loud { fn drop(&mut self) { sink(self.0) } }" => "",
    a_default_method_steps_in: "{ fn sides(&self) -> u8 { 4 } }" => "{}",
    a_vtable_changes: "{ fn corners(&self) -> u8 { 1 } }" => "{}",
    a_closure_that_only_std_calls_changes: "x * 2" => "x * 3",
    another_function_of_std_is_called: ".max()" => ".min()",
    variants_swap: "Left, Right" => "Right, Left",
    operands_swap: "pair.first - pair.second" => "pair.second - pair.first",
    branches_swap: "{ early() } else { sink(n) }" => "{ sink(n) } else { early() }",
    statements_swap: "drop(quiet);\n    sink(0usize);" => "sink(0usize);\n    drop(quiet);",
    two_equal_statics_become_one: "RIGHT += 2" => "LEFT += 2",
    a_message_reads_another_variable: "{}\", pair.first" => "{}\", n",
    a_used_static_is_lost: "#[used] static HOOK: fn() = early;" => "",
    an_exported_function_changes: "{ 11 }" => "{ 12 }",
    an_allocator_appears: "enum Turn" => "#[global_allocator] static HEAP: std::alloc::System = std::alloc::System; enum Turn",
}
