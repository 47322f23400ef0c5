//! The settings in an ICPC package's YAML files.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::input::parse_file;
use crate::program::Overlay;

/// Its default if there is no such file. Constants are filled in first.
pub fn read<T: DeserializeOwned + Default>(path: &Path, overlay: &Overlay) -> Result<T> {
    if !path.is_file() {
        return Ok(T::default());
    }
    // Otherwise an argument such as n is the truth value "no".
    let options = serde_saphyr::options! { strict_booleans: true };
    let parse = |text: &str| {
        Ok(serde_saphyr::from_str_with_options::<Option<T>>(&overlay.expand(text), options)?)
    };
    Ok(parse_file(path, parse)?.unwrap_or_default())
}

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct About {
    pub problem_format_version: Option<String>,
    #[serde(rename = "type")]
    pub kind: Setting,
    pub validation: Setting,
    pub validator_flags: Setting,
    pub constants: Option<BTreeMap<String, Setting>>,
    pub limits: Option<Limits>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub time_limit: Option<Positive>,
    pub time_multiplier: Option<Positive>,
    pub time_multipliers: Option<Multipliers>,
    pub time_resolution: Option<Positive>,
    pub validation_time: Option<Positive>,
    pub memory: Option<Positive>,
    pub output: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Multipliers {
    pub ac_to_time_limit: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Positive(pub f64);

impl TryFrom<String> for Positive {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let number = text.trim().parse().unwrap_or(0.0);
        ensure!(
            (1e-3..1e7).contains(&number),
            "the limit {text:?} must be a positive number, with no unit"
        );
        Ok(Self(number))
    }
}

/// Of a test, or of a group of them.
#[derive(Clone, Default, Deserialize)]
pub struct TestSettings {
    pub args: Option<Setting>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Setting>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Setting>,
}

impl TestSettings {
    pub fn or(self, outer: Self) -> Self {
        Self {
            args: self.args.or(outer.args),
            input_validator_args: self.input_validator_args.or(outer.input_validator_args),
            output_validator_args: self.output_validator_args.or(outer.output_validator_args),
        }
    }
}

/// A value that packages write in several forms. The items of a list stay as they are written.
#[derive(Clone, PartialEq)]
pub enum Setting {
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, Self>),
}

impl Default for Setting {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Setting {
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.split_whitespace().map(str::to_owned).collect(),
            Self::List(items) => items.clone(),
            Self::Map(_) => Vec::new(),
        }
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Setting;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a text, a number, a list or a map")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Setting, E> {
        Ok(Setting::Text(text.to_owned()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Setting, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Setting, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Setting, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_unit<E: Error>(self) -> Result<Setting, E> {
        Ok(Setting::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Setting, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Setting::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Setting, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Setting::Map)
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        value.deserialize_any(AnyForm)
    }
}
