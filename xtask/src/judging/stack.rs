//! Gives a solution a large stack through the linker, where that cannot be done as it starts: on
//! macOS, on Windows, and under a shell that has set a hard limit.

use super::cache;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::os;
use crate::process::MEGABYTE;
use crate::project::{Rustc, toolchain};

/// The most that macOS gives a main thread on ARM.
const APPLE_MAX_BYTES: u64 = 512 * MEGABYTE;

/// Rustc's flags for a stack of so many `bytes`. `compiler_version` is what `rustc -vV` prints.
pub fn flags(
    bytes: u64,
    compiler_version: &str,
    cargos: &Rustc,
    scratch: &Scratch,
) -> Result<Vec<String>> {
    let arguments = if cfg!(target_vendor = "apple") {
        vec![format!("-Wl,-stack_size,{:#x}", bytes.min(APPLE_MAX_BYTES))]
    } else if compiler_version.contains("windows-msvc") {
        vec![format!("/STACK:{bytes}")]
    } else if cfg!(windows) {
        vec![format!("-Wl,--stack,{bytes}")]
    } else if os::max_stack_bytes() < bytes {
        vec![thread_starter(bytes, cargos, scratch)?, "-Wl,--wrap=main".into()]
    } else {
        Vec::new()
    };
    Ok(arguments.iter().map(|argument| format!("-Clink-arg={argument}")).collect())
}

/// The path of an object file that runs `main` on a thread. It is the same for
/// every run, so that it does not make builds stale.
fn thread_starter(bytes: u64, cargos: &Rustc, scratch: &Scratch) -> Result<String> {
    const OBJECT: &str = "stack_thread.o";
    let text =
        format!("{}\nconst STACK_BYTES: usize = {bytes};\n", include_str!("stack_thread.rs"));
    let folder = cache::fetch_in_place(scratch, &text, |folder, _| {
        let source = folder.join("stack_thread.rs");
        files::write(&source, &text)?;
        let mut rustc = cargos.command();
        rustc.args(["--edition=2021", "--crate-type=lib", "--emit=obj", "-O", "-Cpanic=abort"]);
        toolchain::stdout_of(rustc.arg("-o").arg(folder.join(OBJECT)).arg(source)).map(drop)
    })?;
    Ok(folder.join(OBJECT).display().to_string())
}
