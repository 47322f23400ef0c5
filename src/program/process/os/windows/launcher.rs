//! Starts each program suspended, and lets it run once it is in a job of its own.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::windows::io::{AsHandle, BorrowedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::{Context, Result};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::job::{self, Job};
use super::paths::in_ascii;
use super::pipes::Relayed;
use super::server::Channel;
use super::{SHELL, Windows};
use crate::program::process::Limits;
use crate::program::process::os::{Ended, Exit, Launch, Party, Site, System, Usage, Wait};

/// A run that is briefer than one step of the CPU clock may read as none at all.
const CLOCK_STEP: Duration = Duration::from_millis(16);
/// A process that is being ended still holds its files.
const LONGEST_ENDING: Duration = Duration::from_secs(5);

pub struct Launcher {
    work: PathBuf,
    /// Where its programs start.
    folder: PathBuf,
    variables: Vec<(&'static str, &'static str)>,
    streams: [File; 3],
    case: Option<Case>,
    /// Set if `case` is a warm server.
    server: Option<Channel>,
}

struct Case {
    job: Job,
    process: Child,
    start: Instant,
}

impl Case {
    fn handle(&self) -> BorrowedHandle<'_> {
        self.process.as_handle()
    }

    /// Ends whatever is left of it.
    fn finish(&self) -> Result<Exit> {
        let (peak_bytes, elapsed) = (job::peak_bytes(self.handle()), self.start.elapsed());
        self.job.terminate();
        job::wait_for_any(&[self.handle()], LONGEST_ENDING)?;
        while !self.job.is_empty() && self.start.elapsed() < elapsed + LONGEST_ENDING {
            std::thread::sleep(Duration::from_millis(1));
        }
        let cpu = match self.job.cpu() {
            Duration::ZERO => elapsed.min(CLOCK_STEP),
            cpu => cpu,
        };
        Ok(Exit { status: job::exit_code(self.handle())?, cpu, peak_bytes, trouble: 0 })
    }
}

/// GCC's own programs find their DLLs only there.
fn path_with_folder_of(program: &OsStr) -> Result<OsString> {
    let own = Path::new(program).parent().filter(|folder| folder.is_absolute());
    let usual = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(own.map(Path::to_owned).into_iter().chain(env::split_paths(&usual)))?)
}

impl Launcher {
    fn command(&self, words: &[OsString]) -> Result<Command> {
        let (program, arguments) = words.split_first().context("there is no command")?;
        let mut command = Command::new(program);
        match words.split_last() {
            // The shell has its own rules for quotes, and drops the outer ones.
            Some((line, shell)) if shell == SHELL => {
                command.args(&SHELL[1..]).raw_arg(format!("\"{}\"", line.to_string_lossy()))
            }
            _ => command.args(arguments.iter().map(|word| in_ascii(word, &self.folder))),
        };
        let temporary = in_ascii(self.work.as_os_str(), &self.folder);
        command.envs(["TMP", "TEMP", "TMPDIR"].map(|name| (name, &temporary)));
        command.env("PATH", path_with_folder_of(program)?).env("PYTHONUTF8", "1");
        command.envs(self.variables.iter().copied()).current_dir(&self.folder);
        // In its own group, Ctrl-C cannot reach a program and pass for a crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        command.stderr(self.streams[2].try_clone()?);
        Ok(command)
    }

    fn spawn(&mut self, command: &mut Command) -> Result<()> {
        let (job, mut process) = (Job::new()?, command.spawn().map_err(explained)?);
        job.adopt(process.as_handle()).inspect_err(|_| _ = process.kill())?;
        self.case = Some(Case { job, process, start: Instant::now() });
        Ok(())
    }

    fn case(&self) -> Result<&Case> {
        self.case.as_ref().context("no program was started")
    }

    fn exit_within(&self, time: Duration) -> Result<Option<Exit>> {
        let case = self.case()?;
        job::wait_for_any(&[case.handle()], time)?.then(|| case.finish()).transpose()
    }
}

fn explained(error: std::io::Error) -> anyhow::Error {
    /// Windows says only that "an Application Control policy" has blocked the file.
    const BLOCKED_BY_POLICY: i32 = 4551;
    match error.raw_os_error() {
        Some(BLOCKED_BY_POLICY) => anyhow::anyhow!(
            "Windows has blocked it (error 4551), as Smart App Control does with a program that was just built; run stress under WSL, or ask whoever manages this computer"
        ),
        _ => error.into(),
    }
}

impl Launch for Launcher {
    type Pipes = Relayed;

    fn new(site: &Site<'_>) -> Result<Self> {
        job::contain_all_children();
        let Site { work, environment, streams, .. } = *site;
        let [stdin, stdout, stderr] = streams.each_ref().map(|stream| stream.0.try_clone());
        Ok(Self {
            work: work.to_owned(),
            folder: if environment.stays_in_current_folder {
                env::current_dir()?
            } else {
                work.to_owned()
            },
            variables: environment.variables.clone(),
            streams: [stdin?, stdout?, stderr?],
            case: None,
            server: None,
        })
    }

    fn for_dialogues(site: &Site<'_>) -> Result<Self> {
        Self::new(site)
    }

    fn with_server(
        site: &Site<'_>,
        server: impl FnOnce(&str) -> (Vec<OsString>, Limits),
    ) -> Result<Self> {
        let (mut launcher, channel) = (Self::new(site)?, Channel::new()?);
        let (command, limits) = server(&channel.address(site.batch));
        launcher.start(command, limits)?;
        Ok(Self { server: Some(channel), ..launcher })
    }

    fn has_server(&self) -> bool {
        self.server.is_some()
    }

    /// The stack's size is fixed when a program is linked, and the other limits are watched.
    fn start(&mut self, words: Vec<OsString>, _: Limits) -> Result<()> {
        if let Some(server) = &self.server {
            return Ok(server.send(&words)?);
        }
        let mut command = self.command(&words)?;
        self.spawn(command.stdin(self.streams[0].try_clone()?).stdout(self.streams[1].try_clone()?))
    }

    fn start_talking(&mut self, words: Vec<OsString>, _: Limits) -> Result<Relayed> {
        let ((input, to), (from, output)) = (io::pipe()?, io::pipe()?);
        let mut command = self.command(&words)?;
        self.spawn(command.stdin(input).stdout(output))?;
        Ok(Relayed::new(to, from)?)
    }

    fn wait(&self) -> Result<Option<Ended>> {
        let unserved = |exit| Ended { exit, is_served: false };
        let Some(server) = &self.server else {
            return Ok(self.exit_within(Windows::tick())?.map(unserved));
        };
        let Some(exit) = server.reply_within(Windows::tick()) else {
            return Ok(self.exit_within(Duration::ZERO)?.map(unserved));
        };
        // A virtual environment's python.exe only starts the real one.
        let peak_bytes = self.case()?.job.peak_bytes_of_each().into_iter().max().unwrap_or(0);
        Ok(Some(Ended { exit: Exit { peak_bytes, ..exit }, is_served: true }))
    }

    fn wait_for_either(sides: [Option<Party<'_, Self>>; 2]) -> Result<[Option<Exit>; 2]> {
        let mut objects = Vec::new();
        for Party { launcher, pipes, .. } in sides.iter().flatten() {
            objects.extend([launcher.case()?.handle(), pipes.news()]);
        }
        job::wait_for_any(&objects, Windows::tick())?;
        let [one, other] = sides.map(|party| match party {
            Some(party) => party.launcher.exit_within(Duration::ZERO),
            None => Ok(None),
        });
        Ok([one?, other?])
    }

    /// Windows does not say who waits for what, so only the CPU time tells work from sleep.
    fn usage(&self) -> Vec<Usage> {
        let Some(case) = &self.case else { return Vec::new() };
        let usage =
            |cpu, resident_bytes| Usage { cpu, resident_bytes, active: false, wait: Wait::Unknown };
        let each =
            case.job.peak_bytes_of_each().into_iter().map(|bytes| usage(Duration::ZERO, bytes));
        each.chain([usage(case.job.cpu(), 0)]).collect()
    }

    fn kill(&self) -> Result<Exit> {
        self.case()?.finish()
    }

    /// A server holds its working folder until it has ended.
    fn retire(self) -> Result<()> {
        if self.has_server() {
            self.kill()?;
        }
        Ok(())
    }

    fn dismiss(launchers: Vec<Self>) {
        launchers.into_iter().for_each(|launcher| _ = launcher.retire());
    }
}
