//! Contained processes. Each worker has a [`Runner`]: a scratch folder, files for the three streams
//! (so no pipe can fill or break), and launchers that start and end programs.

mod buffer;
pub mod dialogue;
pub mod os;
mod runner;
mod running;
mod scratch;
mod transcript;
mod wire;

use std::time::Duration;

pub use runner::{Argument, Environment, Files, Job, Runner};
pub use running::{Finished, NO_PROCESS, Running, Stop, Unserved};
pub use scratch::{NO_SCRATCH, scratch_folder};
pub use wire::batch_length;

/// What a program could write between two looks, beyond the output limit.
const FILE_SLACK: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Time in which the program neither runs nor waits for a core.
    pub asleep: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
    /// In place of a stack that may take all of the memory.
    pub stack: Option<u64>,
    /// Of any one file that it writes.
    pub file_size: u64,
}

impl Limits {
    pub fn new(time: Duration, memory: u64, output: u64) -> Self {
        // Judges that watch the wall clock allow about twice the limit.
        let asleep = 2 * time + Duration::from_secs(1);
        Self { time, asleep, memory, output, stack: None, file_size: output + FILE_SLACK }
    }
}
