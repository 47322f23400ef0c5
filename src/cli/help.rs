//! Which help is shown: `-h` has what most people need, and `--help` has everything.

use std::ffi::OsString;

use clap::{Arg, Command};

/// It fits a screen of 80 by 24.
const BRIEF: &str = "\
Finds the smallest input on which your solution fails.
  stress paste d      Save the problem's page that you have copied, for d.cpp
  stress d            Test d.cpp for ten seconds, against d_brute.py if any
  stress fix d        Look for one edit that makes it pass
  stress replay d     Run only the inputs on which it has failed before
  stress assist d     Have your own language model write the brute force
  stress a.cpp b.py   Test a.cpp against the brute force b.py

  --time TIME         Search for this long, such as 1m
  --iters N           Or try this many inputs
  --seed S            Make the same inputs as an earlier search
  --checker C         A program that judges an output, if several are right
  --validator V       A program that exits with 0 if an input is valid
  --eps E             The error that is allowed in numbers, such as 1e-6
  --time-limit TIME   The limit for each input, such as 2s
  --problem P         A spec, a folder, or one of vikings, frog and bombs
  --generator G       A program that prints an input for a seed
  --json              Print one JSON object in place of the report

More commands: init, spec, gen, validate, solve, shrink, slowest, check,
explain, list and completions. Add -h after one, or see all with --help.
Exit codes: 0 a pass, 1 a proved failure, 2 undecided or an error, 130 Ctrl-C.
";

pub const EXAMPLES: &str = "\
Examples:
  stress d                                     test d.cpp for ten seconds, with its own files
  stress fix d                                 look for one edit that makes d.cpp pass
  stress sol.cpp brute.py                      use the statement or the samples beside sol.cpp
  stress --problem frog --iters 100000         check the built-in fast solver
  stress --problem vikings mine.cpp            find the smallest input that mine.cpp fails
  stress --problem tree.spec sol.cpp brute.py  make the inputs from a spec
  stress --generator gen.py sol.cpp brute.py   make them with your own generator
  stress init my-problem                       start a problem folder
  stress replay                                run every saved case

Exit codes: 0 a pass, 1 a proved failure, 2 undecided or an error, 130 Ctrl-C.";

/// Of the flags that many commands share, and that therefore have a heading, `-h` shows only these.
const COMMON: [&str; 10] = [
    "time",
    "iters",
    "seed",
    "checker",
    "validator",
    "eps",
    "time-limit",
    "problem",
    "generator",
    "json",
];

fn is_rare(arg: &Arg) -> bool {
    arg.get_help_heading().is_some() && arg.get_long().is_some_and(|name| !COMMON.contains(&name))
}

pub fn fitted(command: Command, arguments: &[OsString]) -> Command {
    if arguments.iter().any(|argument| argument == "--help") {
        return command;
    }
    let shortened = |arg: Arg| if is_rare(&arg) { arg.hide_short_help(true) } else { arg };
    command.override_help(BRIEF).mut_subcommands(|command| command.mut_args(shortened))
}
