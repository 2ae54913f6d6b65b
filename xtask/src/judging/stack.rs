//! Linker flags for a large stack, where the supervisor cannot set one.

use super::cache;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::os;
use crate::process::MEGABYTE;
use crate::project::toolchain;

/// The most that macOS gives a main thread on ARM.
const APPLE_MAX_BYTES: u64 = 512 * MEGABYTE;

/// `compiler_version` is what `rustc -vV` prints.
pub fn flags(bytes: u64, compiler_version: &str, scratch: &Scratch) -> Result<Vec<String>> {
    let arguments = if cfg!(target_vendor = "apple") {
        vec![format!("-Wl,-stack_size,{:#x}", bytes.min(APPLE_MAX_BYTES))]
    } else if compiler_version.contains("windows-msvc") {
        vec![format!("/STACK:{bytes}")]
    } else if cfg!(windows) {
        vec![format!("-Wl,--stack,{bytes}")]
    } else if os::max_stack_bytes() < bytes {
        vec![launcher(bytes, scratch)?, "-Wl,--wrap=main".into()]
    } else {
        Vec::new()
    };
    Ok(arguments.iter().map(|argument| format!("-Clink-arg={argument}")).collect())
}

/// The path of an object file that runs `main` on a thread. It is the same for
/// every run, so that it does not make builds stale.
fn launcher(bytes: u64, scratch: &Scratch) -> Result<String> {
    let text = include_str!("launcher.rs");
    let path = cache::folder(scratch).join(format!("stack-{:x}.o", files::digest((text, bytes))));
    if !path.exists() {
        let (source, object) = (scratch.file("launcher.rs"), scratch.file("launcher.o"));
        files::write(&source, format!("{text}\nconst STACK_BYTES: usize = {bytes};\n"))?;
        let mut rustc = toolchain::rustc();
        rustc.args(["--edition=2021", "--crate-type=lib", "--emit=obj", "-O", "-Cpanic=abort"]);
        toolchain::stdout_of(rustc.arg("-o").args([object.as_path(), &source]))?;
        files::write(&path, files::read(&object)?)?;
    }
    Ok(path.display().to_string())
}
