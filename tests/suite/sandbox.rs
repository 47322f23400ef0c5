//! A folder to run `stress` in, with its own temporary files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const STRESS: &str = env!("CARGO_BIN_EXE_stress");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// Whether all these tools are installed. If not, the test says so and is skipped, except in CI.
pub fn has(tools: &str) -> bool {
    let Some(missing) = tools.split(' ').find(|tool| which::which(tool).is_err()) else {
        return true;
    };
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{missing} is not installed");
    // Written past the test runner's capture, which would hide it for a passing test.
    let thread = std::thread::current();
    let note = format!("skipped {}: {missing} is not installed\n", thread.name().unwrap_or(""));
    std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    false
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// All sandboxes share the builds of the warm servers and of the examples. Those of their own
/// sources are never found again, so an earlier run's are removed.
static SHARED_CACHE: LazyLock<PathBuf> = LazyLock::new(|| {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    for entry in listing(&cache.join("gridstress")) {
        let age = entry.metadata().ok().and_then(|entry| entry.modified().ok()?.elapsed().ok());
        if age > Some(Duration::from_secs(20 * 60)) {
            _ = fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry));
        }
    }
    cache
});

/// A folder with the last `python3` on the path, which is the system's own. A version manager's
/// takes several times as long to start, and the tests start it often.
static QUICK_PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    fs::create_dir_all(&folder).unwrap();
    if let Some(python) = which::which_all("python3").into_iter().flatten().last() {
        _ = std::os::unix::fs::symlink(python, folder.join("python3"));
    }
    folder
});

pub struct Sandbox {
    folder: TempDir,
    cache: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self { folder: tempfile::tempdir().unwrap(), cache: SHARED_CACHE.clone() };
        fs::create_dir(sandbox.path(".tmp")).unwrap();
        std::os::unix::fs::symlink(format!("{PROJECT}/examples"), sandbox.path("examples"))
            .unwrap();
        sandbox
    }

    /// With `p.spec`, whose input is one number up to 1,000, and `same.c`, which prints it.
    pub fn with_echo_problem() -> Self {
        let sandbox = Self::new();
        sandbox.file("p.spec", "n\nwhere 1 <= n <= 1000\n").file("same.c", c_echo(""));
        sandbox
    }

    /// With an empty cache in `.cache`, for a test of what is built.
    pub fn with_own_cache(self) -> Self {
        Self { cache: self.path(".cache"), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The inputs in a folder, by name.
    pub fn cases(&self, folder: &str) -> Vec<String> {
        let mut paths: Vec<_> = listing(&self.path(folder));
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        paths.iter().filter_map(|path| fs::read_to_string(path).ok()).collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let (own, python) = (Path::new(STRESS).parent().unwrap().display(), QUICK_PYTHON.display());
        let folders = std::env::var("PATH").unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("PATH", format!("{own}:{python}:{folders}"))
            .env("XDG_CACHE_HOME", &self.cache)
            .env("TMPDIR", self.path(".tmp"))
            .env_remove("CI")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn stress(&self, arguments: &str) -> Command {
        let mut command = self.command(STRESS);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.stress(arguments))
    }

    pub fn shell(&self, line: &str) -> Ran {
        Ran::of(self.command("sh").args(["-c", line]))
    }

    /// A short search of the echo problem.
    pub fn echo(&self, arguments: &str) -> Ran {
        self.run(&format!("{ECHO} {arguments}"))
    }
}

/// Without the builds that a cause would take.
pub const ECHO: &str =
    "--problem p.spec --reference same.c --seed 1 --iters 60 --fresh --json --no-self-check";

/// A C or C++ program that reads `n`, does `middle`, and prints `n`.
pub fn c_echo(middle: &str) -> String {
    let headers = ["stdio", "stdlib", "string", "unistd", "signal"];
    let includes = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    format!(
        "{includes}int main(void) {{\nint n; if (scanf(\"%d\", &n) != 1) return 9;\n{middle}\nprintf(\"%d\\n\", n); }}\n"
    )
}

pub fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("stress prints only UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn notes(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in\n{}", self.stderr);
        self
    }

    /// No verdict, and an error with these words.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        self.exits(2).notes(words)
    }

    /// Undecided, with these words in the report.
    #[track_caller]
    pub fn doubts(self, words: &str) -> Self {
        assert!(self.stdout.contains("UNDECIDED") && !self.stderr.contains("error:"), "{self:?}");
        self.exits(2).prints(words)
    }

    /// The first suspect, in a report that is undecided for this kind of doubt.
    #[track_caller]
    pub fn suspect(self, doubt: &str) -> Value {
        let mut report = self.exits(2).json();
        assert!(report["status"] == "undecided" && report["failures"] == json!([]), "{report}");
        assert_eq!(report["suspects"][0]["doubt"]["kind"], doubt, "{report}");
        report["suspects"][0].take()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Agreed on every case, without giving up warm start.
    #[track_caller]
    pub fn passes(self) {
        let ran = self.exits(0);
        assert!(ran.json()["cases"].as_u64() > Some(0) && ran.json()["unjudged"] == 0, "{ran:?}");
        assert!(!ran.stderr.contains("runs cold"), "{}", ran.stderr);
    }

    #[track_caller]
    pub fn failure(self, verdict: &str) -> Value {
        let failure = self.exits(1).json()["failures"][0].take();
        assert_eq!(failure["verdict"], verdict, "{failure}");
        failure
    }
}

#[track_caller]
pub fn assert_mentions(value: &Value, words: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(words)), "no {words:?} in {value}");
}

/// Runs a check with warm start and without.
pub fn both_ways(check: impl Fn(&str)) {
    ["", "--cold"].into_iter().for_each(check);
}

/// Of a report's warnings.
pub fn kinds(report: &Value) -> Vec<&str> {
    let warnings = report["warnings"].as_array().unwrap();
    warnings.iter().map(|warning| warning["kind"].as_str().unwrap()).collect()
}
