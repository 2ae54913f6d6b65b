use common_io::{Result, *};

fn main() {
    common_io::main(answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
