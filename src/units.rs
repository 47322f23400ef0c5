//! Durations, sizes and tolerances, as flags and `problem.toml` write them.

use std::time::Duration;

use serde::Deserialize;

const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
const LARGEST: f64 = (1u64 << 40) as f64;

pub fn duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text)
        .ok()
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST);
    duration.ok_or_else(|| {
        "expected a time above zero with its unit, such as 1500ms, 30s or 5m".to_owned()
    })
}

/// In bytes. Like judges, it takes a kilobyte to be 1,024 of them.
pub fn size(text: &str) -> Result<u64, String> {
    let parse = || {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = unit.to_ascii_lowercase();
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g"].iter().position(|&known| known == prefix)?;
        let bytes = number.trim().parse::<f64>().ok()? * 1024f64.powi(power as i32);
        (1.0..=LARGEST).contains(&bytes).then_some(bytes as u64)
    };
    parse().ok_or_else(|| "expected a size with its unit, such as 64K, 256M or 1G".to_owned())
}

pub fn show_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(3);
    let unit = ["B", "KiB", "MiB", "GiB"][power as usize];
    format!("{:.2} {unit}", bytes as f64 / 1024f64.powi(power as i32)).replace(".00", "")
}

pub fn memory(text: &str) -> Result<u64, String> {
    match size(text)? {
        ..0x40_0000 => Err("no program runs in less than 4M; give the unit, as in 256M".to_owned()),
        bytes => Ok(bytes),
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Tolerance(pub f64);

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(eps: f64) -> Result<Self, Self::Error> {
        let rule = "a tolerance is a number of at least 0 and below 1; one in a million is 1e-6";
        if (0.0..1.0).contains(&eps) { Ok(Self(eps)) } else { Err(rule) }
    }
}

impl std::str::FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_need_a_unit_and_a_sensible_range() {
        assert_eq!(duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(["256M", "256 MB", "256MiB", "0.25g"].map(size), [const { Ok(256 << 20) }; 4]);
        assert!(
            ["30", "0s", "-1s", "9999999years"].into_iter().all(|text| duration(text).is_err())
        );
        assert!(
            ["256", "0M", "1X", "nanM", "99999999G"].into_iter().all(|text| memory(text).is_err())
        );
        assert!([1e6, -1e-6, f64::NAN].into_iter().all(|eps| Tolerance::try_from(eps).is_err()));
    }
}
