//! The messages between a worker and a keeper or a warm server. All numbers are little-endian.
//!
//! A request is a 32-bit length and that many bytes of NUL-terminated words. A reply is four 64-bit
//! numbers: the wait status, CPU microseconds, peak kilobytes, and trouble.
//!
//! A request to a server is for the case that is laid out in the streams. The *batch file* may hold
//! the inputs of further cases, each after its 32-bit length. The server goes on to as many as it
//! likes. For each case that it leaves behind, it appends a record: 32 bits each for the CPU
//! microseconds and the lengths of stdout and stderr, and then those two. The reply and the streams
//! are of the last case, so one that fails or hangs is dealt with as if it had run alone.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::time::Duration;

use super::os::Exit;

/// A case of a batch that has ended with exit code 0.
pub struct Record<'a> {
    pub cpu: Duration,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
}

pub fn send_request(mut pipe: impl Write, words: &[OsString]) -> io::Result<()> {
    let mut message = vec![0; 4];
    for word in words {
        message.extend(word.as_encoded_bytes());
        message.push(0);
    }
    let length = message.len() as u32 - 4;
    message[..4].copy_from_slice(&length.to_le_bytes());
    pipe.write_all(&message)
}

pub fn batch_length(inputs: &[&[u8]]) -> usize {
    inputs.iter().map(|input| size_of::<u32>() + input.len()).sum()
}

pub fn batch_of(inputs: &[&[u8]]) -> Vec<u8> {
    let mut batch = Vec::new();
    for input in inputs {
        batch.extend((input.len() as u32).to_le_bytes());
        batch.extend(*input);
    }
    batch
}

/// Moves `bytes` past the first record.
pub fn take_record<'a>(bytes: &mut &'a [u8]) -> Option<Record<'a>> {
    let mut number = || Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?));
    let (microseconds, printed, logged) = (number()?, number()?, number()?);
    Some(Record {
        cpu: Duration::from_micros(microseconds.into()),
        stdout: bytes.split_off(..printed as usize)?,
        stderr: bytes.split_off(..logged as usize)?,
    })
}

impl Exit {
    pub(super) fn receive(mut pipe: impl Read) -> io::Result<Self> {
        let mut fields = [[0; 8]; 4];
        pipe.read_exact(fields.as_flattened_mut())?;
        let [status, microseconds, kilobytes, trouble] = fields.map(i64::from_le_bytes);
        Ok(Self {
            status: status as i32,
            cpu: Duration::from_micros(microseconds as u64),
            peak_bytes: kilobytes as u64 * 1024,
            trouble: trouble as i32,
        })
    }
}
