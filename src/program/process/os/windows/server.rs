//! A worker's pipes to a warm server. A read of one can only block here, so the replies have a thread.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::AsRawHandle;
use std::sync::mpsc::{self, Receiver};
use std::thread::Builder;
use std::time::Duration;

use crate::program::process::buffer::Buffer;
use crate::program::process::os::Exit;
use crate::program::process::wire::send_request;

pub struct Channel {
    requests: PipeWriter,
    replies: Receiver<Exit>,
    /// The server copies these handles from our process, so that no other child inherits them.
    theirs: (PipeReader, PipeWriter),
}

impl Channel {
    pub fn new() -> io::Result<Self> {
        let ((their_requests, requests), (pipe, their_replies)) = (io::pipe()?, io::pipe()?);
        let (heard, replies) = mpsc::channel();
        Builder::new().spawn(move || {
            while Exit::receive(&pipe).is_ok_and(|exit| heard.send(exit).is_ok()) {}
        })?;
        Ok(Self { requests, replies, theirs: (their_requests, their_replies) })
    }

    /// What the server needs to reach its pipes and its batch file.
    pub fn address(&self, batch: &Buffer) -> String {
        let handles =
            [self.theirs.0.as_raw_handle(), self.theirs.1.as_raw_handle(), batch.0.as_raw_handle()];
        let [requests, replies, batch] = handles.map(|handle| handle.addr());
        format!("{requests},{replies},{batch},{}", std::process::id())
    }

    pub fn send(&self, arguments: &[OsString]) -> io::Result<()> {
        send_request(&self.requests, arguments)
    }

    pub fn reply_within(&self, time: Duration) -> Option<Exit> {
        self.replies.recv_timeout(time).ok()
    }
}
