//! The janitor: `stress` run again, to remove the run's scratch folders however the run ends.
//!
//! It makes the folder that holds them itself, so no moment is left at which `kill -9` would leave that behind.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow};
use tempfile::{Builder, TempDir};

use super::helper;
use super::wire::receive_request;
use crate::program::process::wire::send_request;
use crate::program::process::{NO_PROCESS, NO_SCRATCH};

/// The first argument that makes `stress` a janitor.
pub const COMMAND: &str = "--internal-janitor";
const MADE: &str = "made";
/// The random parts of the names are short, since a program may put a socket in its folder, and a socket's path has about 100 bytes.
const OUTER_LETTERS: usize = 4;
const INNER_LETTERS: usize = 3;
/// After `kill -9`, programs can still make files until their keepers have ended them.
const REMOVALS: u32 = 100;
const PAUSE_BETWEEN_REMOVALS: Duration = Duration::from_millis(50);

static DUTY: Mutex<Duty> = Mutex::new(Duty::Off);

enum Duty {
    /// A program that uses the library cannot be run again as a janitor.
    Off,
    /// The janitor is started for the first scratch folder, since a built-in solver needs none.
    OnCall,
    On(Janitor),
}

struct Janitor {
    process: Child,
    folder: PathBuf,
}

impl Janitor {
    fn start() -> Result<Self> {
        let mut command = helper::command(COMMAND)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = helper::spawn(&mut command).context(NO_PROCESS)?;
        let reply = receive_request(process.stdout.take().expect("it is piped"));
        match reply.context("a helper process was killed")?.as_slice() {
            [word, folder] if word == MADE => Ok(Self { process, folder: folder.into() }),
            trouble => {
                process.wait()?;
                Err(anyhow!("{}", trouble.join(" ".as_ref()).display()).context(NO_SCRATCH))
            }
        }
    }
}

impl Drop for Janitor {
    /// Waiting closes the janitor's input first.
    fn drop(&mut self) {
        _ = self.process.wait();
        // `pkill -f stress` ends the janitor too, before it can remove the folder.
        _ = fs::remove_dir(&self.folder);
    }
}

pub fn on_call<T>(work: impl FnOnce() -> T) -> T {
    let set = |duty: Duty| *DUTY.lock().expect("no holder panics") = duty;
    set(Duty::OnCall);
    let result = work();
    set(Duty::Off);
    result
}

pub fn scratch_folder() -> Result<TempDir> {
    let mut duty = DUTY.lock().expect("no holder panics");
    let needs_janitor = match &*duty {
        Duty::Off => false,
        Duty::OnCall => true,
        // Between two runs of `--watch` the folder is empty, and may be tidied away.
        Duty::On(janitor) => !janitor.folder.is_dir(),
    };
    if needs_janitor {
        *duty = Duty::On(Janitor::start()?);
    }
    let folder = match &*duty {
        Duty::On(janitor) => {
            Builder::new().prefix("").rand_bytes(INNER_LETTERS).tempdir_in(&janitor.folder)
        }
        Duty::Off | Duty::OnCall => tempfile::tempdir(),
    };
    folder.context(NO_SCRATCH)
}

/// Replies with [`MADE`] and a new folder, or with an error. It removes the folder once its input closes.
pub fn run() -> Result<()> {
    let made = Builder::new().prefix("stress-").rand_bytes(OUTER_LETTERS).tempdir();
    let reply = match &made {
        Ok(folder) => vec![MADE.into(), folder.path().into()],
        Err(error) => vec![error.to_string().into()],
    };
    send_request(io::stdout(), &reply)?;
    io::stdout().flush()?;
    let folder = made?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    remove(&folder.keep());
    Ok(())
}

fn remove(folder: &Path) {
    for _ in 0..REMOVALS {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {
                thread::sleep(PAUSE_BETWEEN_REMOVALS);
            }
            _ => return,
        }
    }
}
