// B. Files
// https://example.com/b

use common_io::{Output, Result, Scanner};

fn main() -> std::process::ExitCode {
    common_io::run_on_files("b", Some("b.in"), Some("b.out"), answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
