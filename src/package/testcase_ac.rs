//! What a testcase.ac folder has beyond our own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Definition;
use crate::input::parse_file;
use crate::program::{Language, MEGABYTE};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Metadata {
    /// As text, since people quote numbers too.
    time_limit_ms: Option<String>,
    memory_limit_mb: Option<String>,
    is_special_judge: bool,
    output_only: bool,
    /// File names, and the site's names for their languages.
    codes: BTreeMap<String, String>,
}

/// Our name for a language of the site's, and the dialect that it asks for.
fn language(name: &str) -> Option<(&'static Language, Option<&'static str>)> {
    let (name, dialect) = match name {
        "cpp14" => ("c++", Some("-std=gnu++14")),
        "cpp17" => ("c++", None),
        "cpp20" => ("c++", Some("-std=gnu++20")),
        "cpp23" => ("c++", Some("-std=gnu++2b")),
        "c99" => ("c", Some("-std=gnu99")),
        "c11" => ("c", None),
        "python3" => ("python", None),
        "pypy3" => ("pypy", None),
        "nodejs" => ("javascript", None),
        "golang" => ("go", None),
        "rust2021" => ("rust", None),
        same => (same, None),
    };
    Some((crate::program::language::by_name(name)?, dialect))
}

pub fn read(folder: &Path) -> Result<Definition> {
    let (path, mut package) = (folder.join("metadata.yaml"), Definition::default());
    if path.exists() {
        let metadata: Option<Metadata> =
            parse_file(&path, |text| Ok(serde_saphyr::from_str(text)?))?;
        let metadata = metadata.unwrap_or_default();
        let number = |key: &str, text: Option<String>| {
            let number = text.map(|text| text.trim().parse::<u32>()).transpose();
            let number =
                number.with_context(|| format!("{}: {key} is no whole number", path.display()))?;
            // The site takes 0 for a limit that is not stated.
            anyhow::Ok(number.filter(|&number| number > 0).map(u64::from))
        };
        package.limits.time =
            number("timeLimitMs", metadata.time_limit_ms)?.map(Duration::from_millis);
        package.limits.memory =
            number("memoryLimitMb", metadata.memory_limit_mb)?.map(|size| size * MEGABYTE);
        package.is_output_only = metadata.output_only;
        package.needs_checker = metadata.is_special_judge;
        for (file, name) in &metadata.codes {
            if let (Ok(path), Some((language, dialect))) =
                (folder.join(file).canonicalize(), language(name))
            {
                package.languages.push((path, language, dialect));
            }
        }
    }
    package.settings.include.extend(shared_headers(folder));
    Ok(package)
}

/// Collections of problems keep one `testlib.h` for all of them.
fn shared_headers(folder: &Path) -> Option<PathBuf> {
    // GCC cannot add to the kind of path that std gives on Windows.
    let folder = dunce::canonicalize(folder).ok()?;
    let places =
        folder.ancestors().flat_map(|above| [above.to_owned(), above.join("third_party/testlib")]);
    places.into_iter().find(|place| place.join("testlib.h").is_file())
}
