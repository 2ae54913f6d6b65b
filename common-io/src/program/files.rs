//! The entry point for a problem with named files.

use super::super::output::write_now;
use super::super::{Error, Output, Result, Scanner};
use super::named::{fail, solve, RUNNING_ALREADY};
use std::cell::RefCell;
use std::fs::{self, File};
use std::process::ExitCode;
use std::sync::Mutex;

/// The file that the answer goes to, until it has been written.
static OUTPUT_FILE: Mutex<Option<String>> = Mutex::new(None);

/// [`run`](super::run) for a problem that reads or writes a file in the current
/// folder. `None` stands for the standard stream.
///
/// ```no_run
/// # fn main() -> std::process::ExitCode {
/// common_io::run_on_files("gift", Some("gift.in"), Some("gift.out"), |input, output| {
///     output.println(2 * input.read::<u32>()?);
///     Ok(())
/// })
/// # }
/// ```
pub fn run_on_files(
    name: &str,
    input_file: Option<&str>,
    output_file: Option<&str>,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    let input = match input_file {
        None => Scanner::new(std::io::stdin()),
        Some(path) => match File::open(path) {
            Ok(file) => Scanner::new(file),
            Err(cause) => return fail(name, &format_args!("cannot read {path}: {cause}")),
        },
    };
    OUTPUT.with(|cell| match cell.try_borrow_mut() {
        Ok(mut buffered) => {
            *OUTPUT_FILE.lock().unwrap() = output_file.map(String::from);
            solve(name, input, &mut buffered.0, write_to_file_or_stdout, answer)
        }
        Err(_) => fail(name, &RUNNING_ALREADY),
    })
}

/// Sends an answer's `text` to the output file if one is due, and otherwise to standard output.
pub fn write_to_file_or_stdout(text: &[u8]) -> Result<()> {
    let path = OUTPUT_FILE.lock().unwrap().take();
    match path {
        Some(path) => fs::write(path, text)
            .map_err(|cause| Error(format!("cannot write the answer: {cause}"))),
        None => write_now(text),
    }
}

/// Like [`Buffered`](super::Buffered), for an output that may go to the file.
#[derive(Default)]
struct BufferedForFile(Output);

impl Drop for BufferedForFile {
    fn drop(&mut self) {
        let _ = write_to_file_or_stdout(&self.0.text);
    }
}

thread_local!(static OUTPUT: RefCell<BufferedForFile> = RefCell::default());
