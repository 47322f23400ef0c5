//! A file that a program reads or writes, reused from case to case.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use rustix::process::{Resource, getrlimit};

use super::os::SYSTEM;

pub struct Buffer(pub File);

impl Buffer {
    pub fn for_input() -> io::Result<Self> {
        SYSTEM.anonymous_file().map(Self)
    }

    /// Appending lets the file be emptied under a program that is still writing.
    pub fn for_output() -> io::Result<Self> {
        let file = SYSTEM.anonymous_file()?;
        rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
        Ok(Self(file))
    }

    pub fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        // Passing this limit would end stress itself, by a signal.
        if getrlimit(Resource::Fsize).current.is_some_and(|limit| bytes.len() as u64 > limit) {
            return Err(io::Error::other(
                "this input is larger than the inherited ulimit -f allows",
            ));
        }
        self.0.write_all_at(bytes, 0)?;
        self.0.set_len(bytes.len() as u64)?;
        (&self.0).rewind()
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// Empties the file and returns the part that `keep` chooses, given its length.
    pub fn drain(&self, keep: impl FnOnce(u64) -> std::ops::Range<u64>) -> io::Result<Vec<u8>> {
        let length = self.length()?;
        if length == 0 {
            return Ok(Vec::new());
        }
        let part = keep(length);
        let mut bytes = vec![0; (part.end - part.start) as usize];
        let read = self.0.read_at(&mut bytes, part.start)?;
        bytes.truncate(read);
        self.0.set_len(0)?;
        Ok(bytes)
    }
}
