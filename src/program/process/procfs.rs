//! What `/proc` says about running processes. Where there is none, it says nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::sys;

/// Positions in a `stat` file, counted from the field after the name.
const STATE: usize = 0;
const PARENT: usize = 1;
const CPU_TICKS: std::ops::Range<usize> = 11..15;
const RESIDENT_PAGES: usize = 21;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub largest_bytes: u64,
    pub total_bytes: u64,
    /// Whether any thread runs, or waits for a core or a disk.
    pub active: bool,
}

fn listing(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    listing(format!("/proc/{process}/task"))
}

fn stat(folder: &Path) -> Option<Vec<String>> {
    let text = fs::read(folder.join("stat")).ok()?;
    let fields: Vec<String> =
        String::from_utf8_lossy(&text).rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect();
    (fields.len() > RESIDENT_PAGES).then_some(fields)
}

pub fn children(parent: u32) -> Vec<u32> {
    if Path::new("/proc/thread-self/children").exists() {
        let lists: String = threads(parent)
            .filter_map(|thread| fs::read_to_string(thread.join("children")).ok())
            .collect();
        return lists.split_whitespace().filter_map(|child| child.parse().ok()).collect();
    }
    let child = |folder: PathBuf| {
        let id = folder.file_name()?.to_str()?.parse().ok()?;
        (stat(&folder)?[PARENT].parse() == Ok(parent)).then_some(id)
    };
    listing("/proc").filter_map(child).collect()
}

/// `None` if no descendant can be seen.
pub fn usage_below(root: u32) -> Option<Usage> {
    let (tick, page) = sys::tick_and_page();
    let mut usage = None;
    let mut pending = children(root);
    while let Some(process) = pending.pop() {
        let Some(fields) = stat(Path::new(&format!("/proc/{process}"))) else { continue };
        let number = |at: usize| fields[at].parse::<u64>().unwrap_or(0);
        let usage: &mut Usage = usage.get_or_insert_default();
        usage.cpu += tick * CPU_TICKS.map(number).sum::<u64>() as u32;
        usage.largest_bytes = usage.largest_bytes.max(number(RESIDENT_PAGES) * page);
        usage.total_bytes += number(RESIDENT_PAGES) * page;
        let is_active = |fields: Vec<String>| matches!(fields[STATE].as_str(), "R" | "D");
        usage.active =
            usage.active || threads(process).any(|thread| stat(&thread).is_some_and(is_active));
        pending.extend(children(process));
    }
    usage
}
