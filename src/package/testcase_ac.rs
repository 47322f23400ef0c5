//! What a testcase.ac folder has beyond our own.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::Package;
use crate::input::parse_file;
use crate::program::{MEGABYTE, StatedLimits};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Metadata {
    time_limit_ms: Option<NonZeroU32>,
    memory_limit_mb: Option<NonZeroU32>,
    is_special_judge: bool,
}

pub fn complete(package: &mut Package, folder: &Path) -> Result<()> {
    let path = folder.join("metadata.yaml");
    if path.exists() {
        let metadata: Option<Metadata> =
            parse_file(&path, |text| Ok(serde_saphyr::from_str(text)?))?;
        let metadata = metadata.unwrap_or_default();
        let StatedLimits { time, memory, .. } = &mut package.limits;
        *time =
            time.or(metadata.time_limit_ms.map(|time| Duration::from_millis(time.get().into())));
        *memory = memory.or(metadata.memory_limit_mb.map(|size| u64::from(size.get()) * MEGABYTE));
        package.needs_checker = metadata.is_special_judge;
    }
    package.settings.include.extend(shared_headers(folder));
    Ok(())
}

/// Collections of problems keep one `testlib.h` for all of them.
fn shared_headers(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let places =
        folder.ancestors().flat_map(|above| [above.to_owned(), above.join("third_party/testlib")]);
    places.into_iter().find(|place| place.join("testlib.h").is_file())
}
