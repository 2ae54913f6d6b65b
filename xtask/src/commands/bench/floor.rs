//! The floor: starts, reads standard input in 64 KiB pieces, and exits. It is
//! no module of xtask; `bench` compiles it as it does a bundle.

use std::io::Read;

fn main() -> std::io::Result<()> {
    let mut piece = vec![0; 64 << 10];
    let mut input = std::io::stdin().lock();
    while input.read(&mut piece)? > 0 {}
    Ok(())
}
