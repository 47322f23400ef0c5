//! The languages, as data. In a command, `{name}` stands for something that the build fills in.
//!
//! | word | meaning |
//! |---|---|
//! | `{tool}`, `{flags}` | the compiler or interpreter, and the user's flags for it |
//! | `{source}`, `{out}`, `{includes}` | the source file, the build's folder, and `-I` for each header folder |
//! | `{dialect}`, `{mode}` | one of the dialects; the judge's flags or the sanitizers' |
//! | `{extra}`, `{judge}` | the flags that a precompiled header does without; the judge's macros, or the JVM's stack and properties |
//! | `{link}` | the entry's `link` words, left out if linking fails with them |
//! | `{support}`, `{pipes}`, `{start}` | the folder of the warm server's files, its descriptors, and `warm` or `reused` |
//! | `{system}`, `{system_link}` | what this system needs to compile and to link, such as a large stack |
//! | `{exe}` | how the name of an executable ends |
//! | `{name}`, `{last_include}` | the language's name, and the flag for headers that the compiler may lack |
//! | `{static}` | what links it statically, where that can be done |
//! | `{java}`, `{jvm}`, `{javac}`, `{main}` | the JVM, its flags, its compiler, and the class with `main` |
//! | `{megabytes}`, `{half}`, `{stack_kb}` | the memory limit, half of it, and the stack that it leaves room for |

use std::path::Path;

use super::jvm;
use super::process::os::{Native, System};
use super::syntax::parts::{Comments, LIKE_C};
use super::syntax::{Grammar, Sources};
use crate::engine::Start;

pub type Words = &'static [&'static str];

/// A program to look for, and the variable with which users choose another.
pub struct Tool {
    pub variable: &'static str,
    pub names: Words,
    pub package: &'static str,
}

pub struct Language {
    pub name: &'static str,
    pub extensions: Words,
    pub tool: Tool,
    pub flags_variable: &'static str,
    /// The other variables that change how its programs are built or run.
    pub variables: Words,
    pub comments: Comments,
    pub grammar: Option<Grammar>,
    /// Set if the whole source must be UTF-8, unless a comment at its top has this word.
    pub encoding_mark: Option<&'static str>,
    /// Makes the tool print what it is, for the cache's key. Its file's size and date count too.
    pub version: Words,
    /// Makes the tool print its real path, where it is often a slow wrapper script.
    pub locate: Words,
    /// Gives the name under which the compiler needs a copy of the source.
    pub copy_as: Option<fn(&str) -> String>,
    /// Builds into `{out}`, listing the other files that it read in `{out}/deps`, or just checks syntax.
    pub compile: Words,
    /// Tried in order until one compiles.
    pub dialects: Words,
    pub judge_mode: Words,
    /// Follows the judge's flags for a generator, validator or checker, which is mostly build time.
    pub helper_mode: Words,
    /// For a checked build, in a language other than C and C++, whose compilers are asked what they can check.
    pub check_mode: Words,
    /// The language's integers wrap round, as Python's do not.
    pub has_fixed_width: bool,
    /// Reports each basic block and comparison to `guide/trace.c`, at addresses that never change.
    pub trace_mode: Words,
    /// A first line that is slow to compile, and how to precompile it from `{source}` into `{out}`.
    pub prelude: Option<(&'static str, Words)>,
    pub link: Words,
    pub static_link: Words,
    pub run: Words,
    pub warm: Option<Warm>,
    /// Time is multiplied and then gets seconds added; memory likewise, in megabytes.
    pub time_allowance: (u32, u64),
    pub memory_allowance: (u64, u64),
    /// In the stderr of a crash, this means that memory ran out.
    pub out_of_memory: &'static str,
    /// Nominal microseconds to start a case cold and warm, and nanoseconds for each input value.
    pub cost: (u64, u64, u64),
}

/// A server that runs cases without starting the program again.
pub struct Warm {
    /// Each name, with its text.
    pub files: &'static [(&'static str, &'static str)],
    pub compile: Words,
    pub serve: Words,
    /// The kinds of start that it offers on Linux, the quickest last.
    pub starts: &'static [Start],
    /// The kinds of start that it offers on macOS and Windows.
    pub portable_starts: &'static [Start],
    /// Even under [`Start::Warm`], cases share its memory, so that its size says nothing about one case.
    pub shares_memory: bool,
    /// A source with one of these words depends on something that is drawn once for each server.
    pub seeded_by: Words,
}

impl Warm {
    pub fn starts_here(&self) -> &'static [Start] {
        if Native::has_fork_servers() { self.starts } else { self.portable_starts }
    }
}

pub const JAVA_RUNTIME: Tool =
    Tool { variable: "JAVA", names: &["java"], package: "a JDK, such as default-jdk" };

pub const JAVA_COMPILER: Tool = Tool { variable: "JAVAC", names: &["javac"], ..JAVA_RUNTIME };

/// The warm server has to reset the reader that JDK 25's `IO.readln` keeps.
const OPEN_IO: &str = "--add-opens=java.base/java.lang=ALL-UNNAMED";

const fn linked_server(starts: &'static [Start], compile: Words) -> Option<Warm> {
    let serve = &["env", "STRESS_WARM={pipes},{start}", "{out}/main{exe}"];
    Some(Warm {
        files: &[
            ("server.c", include_str!("warm/native/server.c")),
            ("memory_image.h", include_str!("warm/native/memory_image.h")),
            ("tripwire.h", include_str!("warm/native/tripwire.h")),
        ],
        compile,
        serve,
        starts,
        portable_starts: &[],
        shares_memory: false,
        seeded_by: &[""],
    })
}

const fn jvm_server(serve: Words) -> Option<Warm> {
    let compile = &["{javac}", "-cp", "{support}", "-d", "{support}", "{support}/StressHost.java"];
    Some(Warm {
        files: &[("StressHost.java", include_str!("warm/StressHost.java"))],
        compile,
        serve,
        starts: &[Start::Warm],
        portable_starts: &[],
        shares_memory: true,
        // These iterate in an order that each JVM chooses.
        seeded_by: &["Set.of", "Set.copyOf", "Map.of", "Map.copyOf", "toUnmodifiable"],
    })
}

/// Also what any executable or `--command` is treated as.
pub const EXECUTABLE: Language = Language {
    name: "executable",
    extensions: &[],
    tool: Tool { variable: "", names: &[], package: "" },
    flags_variable: "",
    variables: &[],
    comments: LIKE_C,
    grammar: None,
    encoding_mark: None,
    version: &[],
    locate: &[],
    copy_as: None,
    compile: &[],
    dialects: &[""],
    judge_mode: &[],
    helper_mode: &[],
    prelude: None,
    check_mode: &[],
    has_fixed_width: true,
    trace_mode: &[],
    link: &[],
    static_link: &[],
    run: &["{out}/main{exe}"],
    warm: None,
    time_allowance: (1, 0),
    memory_allowance: (1, 0),
    out_of_memory: "std::bad_alloc",
    cost: (1_500, 300, 60),
};

#[rustfmt::skip]
const C: Language = Language {
    name: "c",
    extensions: &["c"],
    grammar: Some(Grammar::C),
    tool: Tool { variable: "CC", names: &["gcc", "cc", "clang"], package: "gcc" },
    flags_variable: "CFLAGS",
    variables: &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "MALLOC_PERTURB_"],
    version: &["--version"],
    compile: &[
        "{tool}", "{dialect}", "{mode}", "{system}", "{judge}", "{includes}", "-MD", "-MF", "{out}/deps",
        "{last_include}", "-o", "{out}/main{exe}", "-x", "{name}", "{source}", "-x", "none", "{extra}", "{static}", "{link}", "{system_link}", "{flags}", "-lm",
    ],
    dialects: &["-std=gnu11", "-std=gnu2x"],
    judge_mode: &["-O2"],
    helper_mode: &["-O1"],
    trace_mode: &["-O1", "-g1", "-fsanitize-coverage=trace-pc,trace-cmp", "-fno-pie", "-no-pie"],
    link: &["{support}/server.o"],
    static_link: &["-static"],
    warm: linked_server(&[Start::Warm, Start::Reused], &["{tool}", "-x", "c", "-O2", "-fPIC", "-c", "-o", "{support}/server.o", "{support}/server.c"]),
    cost: (1_000, 300, 60),
    ..EXECUTABLE
};

#[rustfmt::skip]
const PYTHON: Language = Language {
    name: "python",
    has_fixed_width: false,
    extensions: &["py", "py3"],
    grammar: Some(Grammar::Python),
    tool: Tool { variable: "PYTHON", names: &["python3", "python"], package: "python3" },
    flags_variable: "PYTHONFLAGS",
    variables: &["PYTHONHASHSEED", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONINTMAXSTRDIGITS", "PYTHONWARNINGS", "PYTHONIOENCODING"],
    comments: &[("#", "\n")],
    encoding_mark: Some("coding"),
    locate: &["-c", "import sys; print(sys.executable)"],
    compile: &["{tool}", "-c", "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')", "{source}"],
    run: &["{tool}", "-B", "{flags}", "{source}"],
    warm: Some(Warm {
        files: &[
            ("main.py", include_str!("warm/python/main.py")),
            ("stress_imports.py", include_str!("warm/python/stress_imports.py")),
            ("stress_script.py", include_str!("warm/python/stress_script.py")),
            ("stress_server.py", include_str!("warm/python/stress_server.py")),
            ("stress_state.py", include_str!("warm/python/stress_state.py")),
            ("stress_streams.py", include_str!("warm/python/stress_streams.py")),
            ("stress_tripwires.py", include_str!("warm/python/stress_tripwires.py")),
            ("stress_wire.py", include_str!("warm/python/stress_wire.py")),
        ],
        compile: &["{tool}", "-m", "compileall", "-q", "{support}"],
        serve: &["{tool}", "-B", "{flags}", "{support}/main.py", "{start}", "{pipes}", "{source}"],
        starts: &[Start::Warm, Start::Reused],
        portable_starts: &[Start::Reused],
        shares_memory: false,
        seeded_by: &[""],
    }),
    time_allowance: (3, 2),
    memory_allowance: (2, 32),
    out_of_memory: "MemoryError",
    cost: (15_000, 1_000, 600),
    ..EXECUTABLE
};

#[rustfmt::skip]
const JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: Some(Grammar::Java),
    tool: JAVA_COMPILER,
    flags_variable: "JAVACFLAGS",
    variables: &["JAVA", "JAVAFLAGS", "JAVA_TOOL_OPTIONS"],
    copy_as: Some(jvm::java_file_name),
    compile: &["{tool}", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-Xmaxerrs", "5000", "-encoding", "UTF-8", "-cp", "{out}", "{flags}", "-d", "{out}/classes", "{source}"],
    run: &["{java}", "{judge}", "{jvm}", "-Xmx{megabytes}m", "-cp", "{out}/classes", "{main}"],
    warm: jvm_server(&["{java}", "{judge}", "{jvm}", "-Xmx{half}m", OPEN_IO, "-cp", "{support}", "StressHost", "{pipes}", "{out}/classes", "{main}"]),
    time_allowance: (2, 1),
    memory_allowance: (2, 16),
    out_of_memory: "java.lang.OutOfMemoryError",
    cost: (60_000, 1_000, 200),
    ..EXECUTABLE
};

/// What `{jvm}` stands for, before the user's `JAVAFLAGS`. No judge writes a decimal comma.
pub const JVM_FLAGS: Words = &[
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

#[rustfmt::skip]
pub const LANGUAGES: &[Language] = &[
    C,
    Language {
        name: "c++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        grammar: Some(Grammar::Cpp),
        tool: Tool { variable: "CXX", names: &["g++", "c++", "clang++"], package: "g++" },
        flags_variable: "CXXFLAGS",
        // Code from a Windows judge may have a `link` or a `pipe`, which glibc's headers declare unasked.
        dialects: &["-std=gnu++17", "-std=gnu++20", "-std=gnu++2b", "-std=gnu++14", "-std=gnu++17 -D_UNISTD_H"],
        prelude: Some(("#include<bits/stdc++.h>", &[
            "{tool}", "{dialect}", "{mode}", "{system}", "{judge}", "-x", "c++-header", "{source}",
            "-o", "{out}/bits/stdc++.h.gch", "{flags}",
        ])),
        ..C
    },
    Language {
        name: "rust",
        extensions: &["rs"],
        tool: Tool { variable: "RUSTC", names: &["rustc"], package: "Rust" },
        flags_variable: "RUSTFLAGS",
        version: &["--version"],
        compile: &[
            "{tool}", "{dialect}", "{mode}", "--crate-name", "main", "--emit", "link={out}/main{exe},dep-info={out}/deps",
            "--out-dir", "{out}", "{source}", "{static}", "{link}", "{system_link}", "{flags}",
        ],
        dialects: &["--edition=2021", "--edition=2024"],
        judge_mode: &["-Copt-level=3"],
        check_mode: &["-Copt-level=1", "-Cdebug-assertions", "-Coverflow-checks"],
        link: &["-Clink-arg={support}/server.o"],
        static_link: &["-Ctarget-feature=+crt-static"],
        // Its runtime sets signal handlers, which only a fork would undo.
        warm: linked_server(&[Start::Warm], &["cc", "-O2", "-fPIC", "-c", "-o", "{support}/server.o", "{support}/server.c"]),
        memory_allowance: (1, 16),
        out_of_memory: "memory allocation of",
        cost: C.cost,
        ..EXECUTABLE
    },
    PYTHON,
    Language {
        name: "pypy",
        extensions: &["pypy"],
        tool: Tool { variable: "PYPY", names: &["pypy3", "pypy"], package: "pypy3" },
        memory_allowance: (2, 128),
        cost: (50_000, 3_000, 300),
        ..PYTHON
    },
    JAVA,
    Language {
        name: "kotlin",
        extensions: &["kt"],
        grammar: None,
        tool: Tool { variable: "KOTLINC", names: &["kotlinc"], package: "kotlin" },
        flags_variable: "KOTLINCFLAGS",
        copy_as: Some(|_| "Main.kt".to_owned()),
        compile: &["{tool}", "{flags}", "{source}", "-include-runtime", "-d", "{out}/main.jar"],
        run: &["{java}", "{judge}", "{jvm}", "-Xmx{megabytes}m", "-jar", "{out}/main.jar"],
        warm: jvm_server(&["{java}", "{judge}", "{jvm}", "-Xmx{half}m", OPEN_IO, "-cp", "{support}", "StressHost", "{pipes}", "{out}/main.jar", ""]),
        cost: (100_000, 5_000, 300),
        ..JAVA
    },
    Language {
        name: "javascript",
        extensions: &["js", "mjs", "cjs"],
        tool: Tool { variable: "NODE", names: &["node", "nodejs"], package: "nodejs" },
        flags_variable: "NODEFLAGS",
        variables: &["NODE_OPTIONS", "NODE_PATH"],
        locate: &["-p", "process.execPath"],
        compile: &["{tool}", "--check", "{source}"],
        run: &["{tool}", "--stack-size={stack_kb}", "--max-old-space-size={megabytes}", "{flags}", "{source}"],
        time_allowance: (3, 2),
        memory_allowance: (2, 0),
        out_of_memory: "JavaScript heap out of memory",
        cost: (30_000, 30_000, 200),
        ..EXECUTABLE
    },
    Language {
        name: "go",
        extensions: &["go"],
        tool: Tool { variable: "GO", names: &["go"], package: "golang" },
        flags_variable: "GOBUILDFLAGS",
        variables: &["GOFLAGS", "GOARCH", "GOGC", "GODEBUG"],
        version: &["version"],
        copy_as: Some(|_| "main.go".to_owned()),
        compile: &["{tool}", "build", "{flags}", "-o", "{out}/main{exe}", "{source}"],
        time_allowance: (1, 2),
        memory_allowance: (1, 512),
        out_of_memory: "runtime: out of memory",
        ..EXECUTABLE
    },
];

impl Language {
    pub fn is_like_c(&self) -> bool {
        self.grammar.is_some_and(Grammar::is_like_c)
    }

    pub fn has_checked_build(&self) -> bool {
        self.is_like_c() || !self.check_mode.is_empty()
    }

    pub fn is_on_the_jvm(&self) -> bool {
        self.run.contains(&"{java}")
    }

    pub fn sources<'a>(&self, texts: &'a [String]) -> Sources<'a> {
        Sources { texts, grammar: self.grammar, comments: self.comments }
    }
}

pub fn by_extension(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    let having = |extension: &str| {
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    };
    having(extension).or_else(|| having(&extension.to_ascii_lowercase()))
}

pub fn by_name(name: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.name == name)
}

/// By extension, unless the script needs PyPy, or a `#!` line names the tool of a language that is built the same way.
pub fn of_source(path: &Path, source: &[u8]) -> Option<&'static Language> {
    let usual = by_extension(path)?;
    if usual.grammar == Some(Grammar::Python)
        && let Some(pypy) = super::pypy::if_needed(&crate::input::decode(source))
    {
        return Some(pypy);
    }
    let first_line = String::from_utf8_lossy(crate::text::lines(source).next()?).into_owned();
    let named = |language: &&Language| {
        language.compile == usual.compile
            && language.tool.names.iter().any(|name| first_line.ends_with(name))
    };
    LANGUAGES.iter().find(named).filter(|_| first_line.starts_with("#!")).or(Some(usual))
}
