//! A file that a program reads or writes, reused from case to case.

use std::fs::File;
use std::io;
use std::ops::Range;

use super::os::{Native, System};

pub struct Buffer(pub File);

impl Buffer {
    pub fn for_input() -> io::Result<Self> {
        Native::anonymous_file(false).map(Self)
    }

    pub fn for_output() -> io::Result<Self> {
        Native::anonymous_file(true).map(Self)
    }

    pub fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        Native::fill(&self.0, bytes)
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// Empties the file and returns the part that `keep` chooses, given its length.
    pub fn drain_bytes(&self, keep: impl FnOnce(u64) -> Range<u64>) -> io::Result<Vec<u8>> {
        let length = self.length()?;
        if length == 0 {
            return Ok(Vec::new());
        }
        let part = keep(length);
        let mut bytes = vec![0; (part.end - part.start) as usize];
        let read = Native::drain(&self.0, part.start, &mut bytes)?;
        bytes.truncate(read);
        Ok(bytes)
    }

    /// The same for text that a program has printed.
    pub fn drain(&self, keep: impl FnOnce(u64) -> Range<u64>) -> io::Result<Vec<u8>> {
        self.drain_bytes(keep).map(Native::with_line_feeds)
    }
}
