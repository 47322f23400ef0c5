//! A keeper's side of [the messages](crate::program::process::wire).

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStringExt;

use crate::program::process::os::Exit;

pub fn receive_request(mut pipe: impl Read) -> io::Result<Vec<OsString>> {
    let mut length = [0; 4];
    pipe.read_exact(&mut length)?;
    let mut words = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut words)?;
    let words = words.split_inclusive(|&byte| byte == 0);
    Ok(words.map(|word| OsString::from_vec(word[..word.len() - 1].to_vec())).collect())
}

impl Exit {
    pub(super) fn send(self, mut pipe: impl Write) -> io::Result<()> {
        let fields = [
            self.status.into(),
            self.cpu.as_micros() as i64,
            (self.peak_bytes / 1024) as i64,
            self.trouble.into(),
        ];
        pipe.write_all(fields.map(i64::to_le_bytes).as_flattened())
    }
}
