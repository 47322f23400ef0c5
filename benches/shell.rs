//! Times a shell script as a whole process.

use std::process::Command;
use std::time::Instant;

use crate::{PROJECT, binary};

/// The two sides of a ratio take turns so many times, and each counts with its median.
pub const ROUNDS: usize = 3;
pub const ONE_CORE: &str = "taskset -c 0";

pub struct Ran {
    pub seconds: f64,
    pub stdout: String,
}

/// The script finds the project in `$PROJECT`, and the binary in `$STRESS`.
pub fn run(script: &str) -> Ran {
    let start = Instant::now();
    let mut shell = Command::new("bash");
    let output =
        shell.args(["-c", script]).env("PROJECT", PROJECT).env("STRESS", binary()).output();
    let (output, seconds) = (output.expect("bash starts"), start.elapsed().as_secs_f64());
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    Ran { seconds, stdout: String::from_utf8_lossy(&output.stdout).into_owned() }
}
