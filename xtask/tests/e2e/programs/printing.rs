//! Prints 1 and then 2, in the way that its input names. The check must pass every one of them.

use common_io::run;
use std::process::{exit, ExitCode};

fn main() -> ExitCode {
    let mut way = String::new();
    std::io::stdin().read_line(&mut way).unwrap();
    match way.as_str() {
        "exit" => run("a", "", |_, output| {
            output.println(1);
            output.print(2);
            exit(0)
        }),
        "output-exit" => run("a", "", |_, output| {
            output.println("1\n2");
            output.exit()
        }),
        "thread-writes" => run("a", "", |_, output| {
            output.print(1);
            std::thread::scope(|all| drop(all.spawn(|| output.println(""))));
            output.println(2);
            Ok(())
        }),
        "println-alone" => run("a", "", |_, _| Ok(println!("1\n2"))),
        "println-first" => run("a", "", |_, output| {
            println!("1");
            output.println(2);
            Ok(())
        }),
        "run-on-thread" => {
            let solve = || run("a", "", |_, output| {
                output.println("1\n2");
                exit(0)
            });
            std::thread::spawn(solve).join().unwrap()
        }
        _ => run("a", "", |_, _| Ok(drop(run("inner", "", |_, _| Ok(()))))),
    }
}
