//! Small awkward workspaces, each bundled, compiled, run and compared with `cargo run`.
//!
//! A fixture is one text file: `# comment` and `key: value` lines, then files that each start
//! with a `-- path` line. The package to bundle is `app`. Missing manifests are
//! made up: `app` at the root, depending on each folder that has a `src/lib.rs`.
//!
//! | Key | Meaning |
//! |---|---|
//! | `has`, `lacks` | Text that the plain bundle must, or must not, contain. |
//! | `cfg` | Also compare with this `--cfg` on both sides. |
//! | `refuses` | Part of the error, when there must be no bundle. |
//! | `prints` | A line that the refused bundle would print. It must differ from cargo's build. |
//!
//! The file `plain.out`, or `NAME.out` for a `cfg`, records what `cargo run` prints. That spares
//! us cargo's build, unless the bundle prints something else, as it may on another system.

use crate::sandbox::{Sandbox, manifest, run};
use std::process::Command;

const KEYS: [&str; 5] = ["has", "lacks", "cfg", "refuses", "prints"];
/// A `cfg` that no fixture tests.
const PLAIN: &str = "plain";

macro_rules! fixtures {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            check(include_str!(concat!("fixtures/", stringify!($name), ".txt")), "2021");
        })*

        #[test]
        fn every_fixture_is_listed() {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/fixtures");
            assert_eq!(std::fs::read_dir(folder).unwrap().count(), [$(stringify!($name)),*].len());
        }
    };
}

fixtures! {
    modules lib_and_main text includes builtins conditions
    dependencies features platforms extern_crate editions paths shadowing privacy
    macros macro_names macro_use macro_callers
    macro_text edition_2015 edition_respelling build_script
    pruning pruning_traits pruning_conditions pruning_recovery pruning_unnamed pruning_fallback
    proc_macro_attribute proc_macro_derive proc_macro_function refused_lost_hygiene
    unreached_crate refused_reached_crate pruning_inside_macros
    pruning_shadows pruning_elsewhere pruning_instances pruning_hygiene
    edition_harmless_drops edition_of_unused_crate macro_use_inner refused_variable refused_count
    refused_missing_module refused_module_with_two_files refused_module_cycle
    refused_mismatched_bracket refused_unclosed_bracket refused_unclosed_string
    refused_error_in_library refused_missing_crate
    refused_native_library refused_failing_build_script refused_constant_panic
    refused_error_on_the_judge refused_error_off_the_judge
    refused_shown_keyword refused_shown_fix
    refused_unset_variable refused_missing_include refused_macro_with_two_meanings
    refused_shown_path refused_file_loaded_by_macro refused_features_by_platform
    refused_script_cfg_in_macro
    edition_into_iter edition_fixes edition_of_the_program edition_of_unreached_crate
    edition_quiet_lints no_std proc_macro_fragments proc_macro_made
    pruning_constants pruning_optimised pruning_parts pruning_beside_variable
    refused_macro_drop refused_tail_drop refused_operand_drop refused_macro_capture
    refused_macro_into_iter refused_payload
}

/// In each of these the first cut or the expansion is wrong, and only the check can tell.
#[test]
fn the_check_is_as_exact_beside_older_crates() {
    for name in ["pruning_hygiene", "pruning_shadows", "pruning_fallback", "refused_lost_hygiene"] {
        let path = format!("{}/tests/e2e/fixtures/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        check(&std::fs::read_to_string(path).unwrap(), "2024");
    }
}

/// `edition` is for the manifest of `app`, if that is made up.
fn check(fixture: &str, edition: &str) {
    let (keys, files) = fixture.split_once("\n-- ").unwrap();
    for line in keys.lines().filter(|line| !line.starts_with('#')) {
        let is_known = |(key, _)| KEYS.contains(&key);
        assert!(line.split_once(": ").is_some_and(is_known), "{line:?} has no known key");
    }
    let values = |key: &str| {
        keys.lines()
            .filter_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
            .collect::<Vec<_>>()
    };
    let sandbox = lay_out(files, edition);
    if let [message] = values("refuses")[..] {
        let refusal = sandbox.xtask("bundle app");
        assert!(refusal.stdout.is_empty() && !sandbox.root.join("target/bundle").exists());
        refusal.fails(1, &message.replace('/', std::path::MAIN_SEPARATOR_STR));
        if !values("prints").is_empty() {
            let unchecked = sandbox.xtask("bundle app --no-check").ok();
            let printed = output_of_bundle(&sandbox, &unchecked, PLAIN);
            assert_eq!(printed.lines().collect::<Vec<_>>(), values("prints"));
            assert_ne!(printed, output_of_cargo(&sandbox, PLAIN), "a needless refusal");
        }
        return;
    }

    let [plain, minified] =
        ["", "--minify"].map(|flag| sandbox.xtask(&format!("bundle app {flag}")).quietly_ok());
    for text in values("has") {
        assert!(plain.contains(text), "no {text} in\n{plain}");
    }
    for text in values("lacks") {
        assert!(!plain.contains(text), "{text} in\n{plain}");
    }
    assert!(minified.len() < plain.len());
    // The check has compared both with cargo's build. Running one shows that it was right.
    for cfg in [PLAIN].into_iter().chain(values("cfg")) {
        assert_same_behaviour(&sandbox, &plain, cfg);
    }
}

fn assert_same_behaviour(sandbox: &Sandbox, bundle: &str, cfg: &str) {
    let printed = output_of_bundle(sandbox, bundle, cfg);
    assert!(!printed.is_empty(), "{bundle}");
    let record = format!("{cfg}.out");
    if !sandbox.has(&record) || sandbox.read(&record) != printed {
        assert_eq!(printed, output_of_cargo(sandbox, cfg), "{bundle}");
    }
}

fn output_of_cargo(sandbox: &Sandbox, cfg: &str) -> String {
    let mut cargo = sandbox.command(env!("CARGO"));
    cargo.args(["run", "--quiet", "--bin", "app"]).env("RUSTFLAGS", format!("--cfg {cfg}"));
    run(cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false"), b"").ok()
}

fn output_of_bundle(sandbox: &Sandbox, bundle: &str, cfg: &str) -> String {
    let edition = &bundle["// Rust ".len()..][..4];
    let program = sandbox.compile("main", bundle, &["--edition", edition, "--cfg", cfg]);
    run(&mut Command::new(program), b"").ok()
}

/// In a file, `<CR>` and `<BOM>` stand for those characters, and `<PACKAGE name
/// edition>` for a `[package]` table.
fn lay_out(files: &str, edition: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let files: Vec<_> =
        files.split("\n-- ").map(|file| file.split_once('\n').unwrap_or((file, ""))).collect();
    let mut root = manifest("app", edition) + "[workspace]\n[dependencies]\n";
    for library in files
        .iter()
        .filter_map(|(path, _)| path.strip_suffix("/src/lib.rs"))
        .filter(|name| !name.contains('/'))
    {
        root += &format!("{library} = {{ path = \"{library}\" }}\n");
        sandbox.write(&format!("{library}/Cargo.toml"), manifest(library, "2021"));
    }
    sandbox.write("Cargo.toml", root);
    for (path, text) in files {
        let line = |line: &str| match line.trim_end_matches('>').split(' ').collect::<Vec<_>>()[..]
        {
            ["<PACKAGE", name, edition] => manifest(name, edition),
            _ => line.replace("<CR>", "\r").replace("<BOM>", "\u{feff}") + "\n",
        };
        sandbox.write(path, text.lines().map(line).collect::<String>());
    }
    sandbox
}

#[test]
fn absurd_nesting_is_refused() {
    let absurd = format!("fn main() {{\n{}", "(".repeat(1 << 20));
    check(
        &format!("refuses: src/main.rs:2: nested more than 256 deep\n-- src/main.rs\n{absurd}"),
        "2021",
    );
}

#[test]
fn one_structure_of_a_large_library_makes_a_small_bundle() {
    let structure = include_str!("structure.txt");
    let mut files = "src/main.rs\nuse big::Sets40;\nfn main() {\n\
        let mut sets = Sets40::new(3);\nsets.unite(0, 2);\nprintln!(\"{}\", sets.find(2));\n}\n\
        -- plain.out\n0\n-- big/src/lib.rs\n"
        .to_string();
    for n in 0..100 {
        files += &format!(
            "pub mod sets{n} {{\n{}}}\npub use sets{n}::Sets{n};\n",
            structure.replace("Sets", &format!("Sets{n}"))
        );
    }
    assert!(files.len() > 100_000);
    let sandbox = lay_out(&files, "2021");
    let bundle = sandbox.xtask("bundle app").ok();
    assert!(bundle.len() < 2_000 && !bundle.contains("fn len"), "{bundle}");
    assert_eq!(sandbox.xtask_in("big/src", "bundle app").ok(), bundle);
    assert_same_behaviour(&sandbox, &bundle, PLAIN);
}
